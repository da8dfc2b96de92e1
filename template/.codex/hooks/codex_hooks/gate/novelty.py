"""Sorts a step's problems: the turn's own, other people's, and old ones."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container

from ..core.records import Record
from ..core.results import Problem, Report
from .compare import unmatched
from .diffs import Diffs


class History(Record):
    """What stored runs say of a step."""

    earlier: Report | None = None  # finished before the turn changed anything
    is_exact: bool = False  # it saw the files that the turn began with
    is_stale_for: Callable[[str], bool] | None = None  # otherwise, those it did not
    later: Report | None = None  # may have seen some of the turn's edits
    keeps_crashing: bool = False  # it never ran, or has not for several turns


class Situation(Record):
    own: Collection[str]
    foreign: Collection[str]
    gone: Container[str]
    diffs: Diffs


class Sorted(Record):
    own: list[Problem]
    others: list[Problem]


def sort(now: Report, history: History, situation: Situation) -> Sorted:
    baseline = history.earlier
    if baseline and baseline.crashed:
        baseline = None
    old = baseline.problems if baseline else ()
    judge = _Judge(
        situation=situation,
        history=history,
        has_baseline=bool(baseline) and not _may_have_moved_up(baseline, now),
        seen_later=_all_messages(history.later),
    )
    found = Sorted(own=[], others=[])
    for problem in unmatched(old, now.problems, situation.gone):
        if judge.is_own(problem):
            found.own.append(problem)
        else:
            found.others.append(problem)
    return found


def _all_messages(report: Report | None) -> set[str] | None:
    if not report or report.capped:
        return None
    return {problem.anchor.message for problem in report.problems}


def _may_have_moved_up(baseline: Report | None, now: Report) -> bool:
    """Old problems come into view after a capped list, or a mended syntax error."""
    if not baseline:
        return False
    is_unmasked = baseline.stopped and not now.stopped
    return is_unmasked or (baseline.capped and now.total <= baseline.total)


class _Judge(Record):
    situation: Situation
    history: History
    has_baseline: bool
    seen_later: set[str] | None

    def is_own(self, problem: Problem) -> bool:
        """Judge a problem that the baseline, if there is one, does not have."""
        own = self.situation.own
        path = problem.path
        if not own:
            return False
        if not path:  # a test fails far from its cause
            return True
        if path in self.situation.foreign:
            return path in own and self.situation.diffs.explain(problem)
        if self._arose_in_turn(problem) and (path in own or not self.situation.foreign):
            return True
        return self.situation.diffs.explain(problem)

    def _arose_in_turn(self, problem: Problem) -> bool:
        history = self.history
        if self.has_baseline and history.is_exact:
            return True
        if (
            self.seen_later is not None
            and problem.anchor.message not in self.seen_later
        ):
            return True
        if not (self.has_baseline and history.is_stale_for):
            return False
        if history.is_stale_for(problem.path):
            return False
        return problem.path in self.situation.own
