"""Gathers what is known about one step's outcome, for the decision and its wording."""

from __future__ import annotations

import posixpath

from ..core.records import Record
from ..core.results import Problem, Report
from . import novelty
from .check import Check, StepOutcome
from .decide import Case, Facts, decide
from .linters import index
from .novelty import History, Situation
from .problems import NO_PROGRAM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .decide import State


class Judgement(Record):
    check: Check
    outcome: StepOutcome
    case: Case
    own: list[Problem]
    others: list[Problem]
    growth: str  # what shows that it has got worse
    had_problems: bool  # or warnings, which a whole excerpt would show again


def judge(
    check: Check, outcome: StepOutcome, history: History, situation: Situation
) -> Judgement:
    now = outcome.report
    before = history.earlier
    foreign = [path for path in situation.foreign if check.reads(path)]
    found = novelty.Sorted(own=[], others=[])
    if now and _state(now) == "failed":
        found = novelty.sort(now, history, situation.but(foreign=set(foreign)))
    growth = _growth(check, before, now) if before and now else ""
    facts = Facts(
        now=_state(now),
        before=_state(before),
        acted=any(map(check.reads, situation.own)),
        is_certain=history.is_exact and not foreign,
        own=bool(found.own),
        others=bool(found.others),
        is_implicated=_is_implicated(check, outcome, history, situation),
        has_grown=bool(growth),
    )
    return Judgement(
        check=check,
        outcome=outcome,
        case=decide(facts),
        own=found.own,
        others=found.others,
        growth=growth,
        had_problems=bool(before and before.problems),
    )


def _state(report: Report | None) -> State:
    if report is None:
        return "unknown"
    if report.crashed:
        return "crashed"
    return "failed" if report.code else "passed"


def _is_implicated(
    check: Check, outcome: StepOutcome, history: History, situation: Situation
) -> bool:
    report = outcome.report
    if not (report and report.crashed) or report.code in NO_PROGRAM:
        return False
    if history.later:
        return True
    if not check.is_lint:  # a script of the team's may say anything
        return not history.keeps_crashing
    names_own_file = any(
        posixpath.basename(path) in outcome.excerpt for path in situation.own
    )
    return names_own_file or any(map(index.is_configuration, situation.own))


def _growth(check: Check, before: Report, now: Report) -> str:
    """Say what shows a new failure although none is listed, or return ""."""
    if now.total > before.total and (
        now.capped or len(now.problems) >= len(before.problems)
    ):
        return f"the count in its summary rose from {before.total} to {now.total}"
    if len(now.problems) < len(before.problems):  # a fix can explain the rest
        return ""
    if now.code != before.code:
        return f"its exit code changed from {before.code} to {now.code}"
    has_new_remarks = set(now.remarks) - set(before.remarks)
    if check.is_lint and has_new_remarks and len(now.remarks) > len(before.remarks):
        return "its output has new lines that cannot be read as diagnostics"
    return ""
