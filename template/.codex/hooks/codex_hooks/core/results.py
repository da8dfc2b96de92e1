"""What a check found, in the form in which it is compared and remembered."""

from __future__ import annotations

from collections.abc import Sequence

from .records import Record


class Anchor(Record):
    """Identifies a problem by checksums, so that no source text is stored."""

    message: str
    gist: str  # of the message without the code that it quotes
    source: str  # of its line
    before: Sequence[str]  # of the lines around it, nearest first
    after: Sequence[str]


class Problem(Record):
    path: str  # none for a failing test
    line: int  # 0 for the whole file
    anchor: Anchor
    # The rest is known only for a fresh run.
    column: int = 0
    message: str = ""
    source: str = ""
    is_vague: bool = False
    is_fix: bool = False  # the check changed this line in a copy


class Report(Record):
    """The result of one step of a check."""

    code: int
    crashed: bool = False  # it failed, and named no problem in the project
    problems: Sequence[Problem] = ()
    remarks: Sequence[str] = ()  # checksums of the output's other sentences
    total: int = 0  # what the tool's own summary says
    capped: bool = False  # the tool, or we, left problems out
    stopped: bool = False  # the tool gave up at these problems


class Run(Record):
    tree: str  # the id of the tree on which it started
    finished: float
    overtaken: bool  # files that it reads changed while it ran
    tools: str  # a checksum of the installed tools
    reports: dict[str, Report]  # by step
    origin: str = ""  # for a run at Stop, the id of the tree on which the turn began


class Habits(Record):
    """What earlier runs have shown of a check."""

    seconds: float = 0  # how long it took; 0 if unknown
    timed_out_at: int = 0  # the timeout that it did not finish within
    needs_copy: bool = False
