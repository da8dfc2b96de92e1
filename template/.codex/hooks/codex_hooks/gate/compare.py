"""Tells which problems an earlier run did not have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Sequence

from ..core.records import Record
from ..core.results import Anchor, Problem

MAX_CANDIDATES = 50


class Pass(Record):
    key: Callable[[Anchor], Hashable]  # what two problems must have in common
    by_place: bool = False  # and whether they must lie between the same lines


# Each old problem excuses one present problem. The surest matches go first, so that
# of two identical lines the added one is named. The last two are for a line that was
# edited where it stood.
PASSES = (
    Pass(key=lambda at: (at.message, at.source, *at.before, "", *at.after)),
    Pass(key=lambda at: (at.message, at.source, *at.before)),
    Pass(key=lambda at: (at.message, at.source, *at.after)),
    Pass(key=lambda at: (at.message, at.source)),
    Pass(key=lambda at: at.message, by_place=True),
    Pass(key=lambda at: at.gist, by_place=True),
)


def unmatched(
    old: Sequence[Problem], now: Sequence[Problem], gone: Container[str]
) -> list[Problem]:
    """Return what `now` has and `old` lacks. A lost file may have been renamed."""
    for each in PASSES:
        old, now = _pair_off(old, now, each, same_file=True)
    old = [problem for problem in old if problem.path in gone]
    for each in PASSES:
        old, now = _pair_off(old, now, each, same_file=False)
    return list(now)


def _pair_off(
    old: Sequence[Problem], now: Sequence[Problem], how: Pass, *, same_file: bool
) -> tuple[Sequence[Problem], Sequence[Problem]]:
    """Return what is left of both lists."""
    if not (old and now):
        return old, now

    def key(problem: Problem) -> Hashable:
        return (problem.path if same_file else "", how.key(problem.anchor))

    waiting = defaultdict(list)
    for problem in reversed(old):
        waiting[key(problem)].append(problem)
    left = [each for each in now if not _take(waiting.get(key(each), []), each, how)]
    return [each for twins in waiting.values() for each in reversed(twins)], left


def _take(twins: list[Problem], problem: Problem, how: Pass) -> bool:
    for back in range(1, min(len(twins), MAX_CANDIDATES) + 1):
        if not how.by_place or _same_place(twins[-back], problem):
            del twins[-back]
            return True
    return False


def _same_place(old: Problem, now: Problem) -> bool:
    """Tell whether both lie between the same unchanged lines of a diff."""
    was = old.anchor
    at = now.anchor
    if _same_neighbour(was.before, at.before) or _same_neighbour(was.after, at.after):
        return True
    stayed = set(was.before) & set(at.before) | set(was.after) & set(at.after)
    crossed = set(was.before) & set(at.after) | set(was.after) & set(at.before)
    return crossed <= stayed and (bool(stayed) or old.line == now.line)


def _same_neighbour(old: Sequence[str], now: Sequence[str]) -> bool:
    return bool(old and now) and old[0] == now[0]
