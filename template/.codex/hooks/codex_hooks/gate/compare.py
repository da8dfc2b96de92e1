"""Tells new problems from those that were there before."""

from __future__ import annotations

from collections import defaultdict

from .diagnostics import Problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MESSAGE, SOURCE, BEFORE, AFTER, NUMBER = range(5)  # the places in Problem.marks
MAX_CANDIDATES = 50

# Each old problem excuses one present problem with the same file and message, and these marks in common.
# The surest matches go first, so that of two identical lines the added one is named. The last pass is for
# a line that was edited where it stood.
PASSES = ((SOURCE, BEFORE, AFTER), (SOURCE, BEFORE), (SOURCE, AFTER), (SOURCE,), ())


def new_problems(
    old: list[Problem], now: list[Problem], exists: Callable[[str], bool]
) -> list[Problem]:
    """Return what is in `now` and not in `old`. Problems of a file that has gone may reappear in another."""
    for marks in PASSES:
        old, now = _pair_off(old, now, marks, same_file=True)
    gone = {
        path for path in {problem.path for problem in old} if path and not exists(path)
    }
    old = [problem for problem in old if problem.path in gone]
    for marks in PASSES:
        old, now = _pair_off(old, now, marks, same_file=False)
    return now


def _pair_off(
    old: list[Problem], now: list[Problem], marks: tuple[int, ...], *, same_file: bool
) -> tuple[list[Problem], list[Problem]]:
    """Return what is left of both lists."""

    def key(problem: Problem) -> str:
        return " ".join(
            [
                problem.path * same_file,
                problem.marks[MESSAGE],
                *[problem.marks[mark] for mark in marks],
            ]
        )

    if not (old and now):
        return old, now
    waiting = defaultdict(list)
    for problem in reversed(old):
        waiting[key(problem)].append(problem)
    unmatched = []
    for problem in now:
        twins = waiting.get(key(problem), [])
        candidates = range(-1, -1 - min(len(twins), MAX_CANDIDATES), -1)
        if index := next(
            (n for n in candidates if marks or _same_place(twins[n], problem)), 0
        ):
            del twins[index]
        else:
            unmatched.append(problem)
    return [
        problem for twins in waiting.values() for problem in reversed(twins)
    ], unmatched


def _same_place(old: Problem, now: Problem) -> bool:
    """Tell whether both lie between the same unchanged lines, as a diff would see it."""
    old_before, old_after, before, after = (
        problem.marks[side].split(",")
        for problem in (old, now)
        for side in (BEFORE, AFTER)
    )
    if old_before[0] == before[0] != "" or old_after[0] == after[0] != "":
        return True
    stayed = (set(old_before) & set(before) | set(old_after) & set(after)) - {""}
    crossed = (
        (set(old_before) & set(after) | set(old_after) & set(before)) - {""} - stayed
    )
    return not crossed and (bool(stayed) or old.marks[NUMBER] == now.marks[NUMBER])
