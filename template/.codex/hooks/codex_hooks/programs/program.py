"""The one shape in which every program is described."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence

from ..core.access import TOUCH, WRITE
from ..core.reasons import Reason
from ..core.records import Record
from ..shell.call import Call, Script
from ..shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from ..core.access import Effect

    Touched = tuple[Effect, str]  # what happens, and the path as written

    class Checkout(Protocol):
        """What a rule may ask about the repository and the turn. Paths are absolute."""

        def may_restore(self, path: str) -> bool:
            """Tell whether it is known to hold nobody's work but the turn's."""

        def holds_ignored(self, path: str) -> bool:
            """Tell whether it is, or holds, a file that git ignores."""

        def is_untouched_conflict(self, path: str) -> bool:
            """Tell whether the file is in conflict, and still as git wrote it."""

        def holds_work(self, folder: str) -> bool:
            """Tell whether it has uncommitted work that is not the turn's own."""

        def would_lose_commits(self, branch: str, start: str, folder: str) -> bool:
            """Tell whether moving the branch to `start` leaves commits on no ref."""

        def is_disposable_worktree(self, path: str) -> bool:
            """Tell whether it is in the temp directory, or has nothing uncommitted."""

        def is_commit(self, name: str, folder: str) -> bool:
            """Tell whether git, in that folder, takes the name for a commit."""


PATH_PARAMETERS = "--path --literalpath --lp --pspath --filepath"  # PowerShell's
SCREEN = ("/dev/stdout", "/dev/stderr", "/dev/tty")
MAX_PLACES = 20  # uses of {} in one word


class Rule(Record):
    """Refuses a call that meets every condition given."""

    reason: Reason
    example: str  # a command that it refuses, which is also its test
    words: str = ""  # the leading operands, with | between alternatives and * for any
    flags: str = ""  # one of these must be given
    unless: str = ""  # none of these may be
    when: Callable[[Call, Checkout], bool] | None = None


class Program(Record):
    valued: str = ""  # its options that take a value
    read: Callable[[Call], Options] | None = None  # where `valued` is not enough
    depth: int = 1  # how many operands name its subcommand
    starts: Callable[[Call], Iterable[Call | Script]] | None = None
    prints: Callable[[Call], list[str]] | None = None  # where that can be foreseen
    touches: Callable[[Call], Iterable[Touched]] | None = None
    relays: Callable[[Call], bool] | None = None  # whether it prints what it reads
    # Whether it writes only what `touches` and `starts` show, or can write anything
    is_plain: Callable[[Call], bool] | None = None
    stash_step: Callable[[Call], str] | None = None  # "push", "pop" or ""
    rules: Sequence[Rule] = ()

    def options(self, call: Call) -> Options:
        if self.read:
            return self.read(call)
        return Options(call.args, self.valued)


def each(names: str, program: Program) -> dict[str, Program]:
    return dict.fromkeys(names.split(), program)


def always(_call: Call) -> bool:
    return True


def has_inner(call: Call) -> bool:
    """A wrapper hides nothing once we see what it runs."""
    return call.inner is not None


def passed_on(call: Call) -> list[str]:
    """Return the output of a program that prints what it reads."""
    if call.source and not call.redirects:
        return call.source.output()
    return [call.stdin()]


def filled_in(words: list[str], place: str, value: str) -> list[str]:
    return [word.replace(place, value, MAX_PLACES) for word in words]


def saved_as(call: Call, path: str) -> Touched:
    """Making a new file loses nothing."""
    return WRITE if os.path.lexists(call.locate(path)) else TOUCH, path


def in_diff(text: str) -> Iterable[Touched]:
    """Yield the files that a unified diff changes."""
    for line in text.split("\n"):
        if line.startswith(("+++ ", "--- a/")):
            path = line.partition(" ")[2].partition("\t")[0]
            yield WRITE, path.removeprefix("a/").removeprefix("b/")


def plain(programs: dict[str, Program]) -> dict[str, Program]:
    """Mark programs that write nothing but what their rows show."""
    return {name: row.but(is_plain=always) for name, row in programs.items()}
