"""Tells new problems from those that were there before."""

from __future__ import annotations

from collections import defaultdict

from .diagnostics import Problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# A problem's marks: hashes of its message, of its source line and of that line's neighbours; its line number.
MESSAGE, SOURCE, BEFORE, AFTER, NUMBER = range(5)

# Each old problem excuses one present problem with the same file and message. The surest matches go first.
PASSES = (
    (SOURCE, BEFORE, AFTER),
    (SOURCE, BEFORE),
    (SOURCE, AFTER),
    (SOURCE,),  # the line has moved
    (BEFORE,),  # the line was edited where it stood
    (AFTER,),
    (NUMBER,),
)


def new_problems(old: list[Problem], now: list[Problem], exists: Callable[[str], bool]) -> list[Problem]:
    """Return what is in `now` and not in `old`. Problems of a file that has gone may reappear in another."""
    gone = {path for path in {problem.path for problem in old} if path and not exists(path)}
    for same_file in (True, False):
        old = old if same_file else [problem for problem in old if problem.path in gone]
        for marks in PASSES if same_file else PASSES[:4]:
            if not (old and now):
                break
            waiting = defaultdict(list)
            for problem in reversed(old):
                waiting[_key(problem, marks, same_file)].append(problem)
            unmatched = []
            for problem in now:
                if twins := waiting.get(_key(problem, marks, same_file)):
                    twins.pop()
                else:
                    unmatched.append(problem)
            old, now = [problem for twins in waiting.values() for problem in reversed(twins)], unmatched
    return now


def _key(problem: Problem, marks: tuple[int, ...], same_file: bool) -> str:
    return "".join([problem.path * same_file, problem.marks[MESSAGE], *[problem.marks[mark] for mark in marks]])
