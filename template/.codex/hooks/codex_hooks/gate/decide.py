"""From the facts about one step to the case that they make. See docs/hooks.md."""

from __future__ import annotations

from enum import Enum, auto

from ..core.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    State = Literal["passed", "failed", "crashed", "unknown"]


class Case(Enum):
    PASSED = auto()
    NOT_RUN = auto()
    BROKE_CHECK = auto()  # it ran before the turn, and no longer does
    BROKE = auto()
    NEW = auto()
    NEW_UNSURE = auto()
    HIDDEN_NEW = auto()  # none is listed, but its output shows that there is one
    ELSEWHERE = auto()
    DEBT = auto()


BLOCKING = (Case.BROKE_CHECK, Case.BROKE, Case.NEW, Case.NEW_UNSURE, Case.HIDDEN_NEW)


class Facts(Record):
    now: State  # "unknown" if it did not run to its end
    before: State = "unknown"
    acted: bool = True  # the turn changed a file
    is_certain: bool = False  # the baseline is exact, and nobody else changed a file
    own: bool = False  # some problems are traced to the turn
    others: bool = False  # some are neither that nor known to be old
    is_implicated: bool = False  # a crash points at the turn
    has_grown: bool = False  # its total, exit code or other output says so


def decide(facts: Facts) -> Case:
    if facts.now == "passed":
        return Case.PASSED
    if facts.now == "unknown":
        return Case.NOT_RUN
    if facts.now == "crashed":
        return Case.BROKE_CHECK if _broke_it(facts) else Case.NOT_RUN
    is_sure = facts.acted and facts.is_certain and facts.before != "crashed"
    if is_sure and facts.before == "passed" and not facts.others:
        return Case.BROKE
    if facts.own:
        return Case.NEW if is_sure else Case.NEW_UNSURE
    if facts.others:
        return Case.ELSEWHERE
    return Case.HIDDEN_NEW if is_sure and facts.has_grown else Case.DEBT


def _broke_it(facts: Facts) -> bool:
    if not facts.acted or facts.before == "crashed":
        return False
    return facts.is_implicated or (facts.is_certain and facts.before != "unknown")
