"""Why a guard refuses something."""

from __future__ import annotations

from .records import Record

ASK = "ask the user to do it"


class Reason(Record):
    """It repeats nothing of the input."""

    id: str
    why: str
    instead: str
    guard: str = "commands"


DISK = Reason(
    id="disk",
    why="This overwrites a disk.",
    instead=f"Write to an image file, or {ASK}.",
)
