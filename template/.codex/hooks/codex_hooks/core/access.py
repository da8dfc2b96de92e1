"""What a command or a patch does to a file."""

from __future__ import annotations

import os
from collections.abc import Iterator

from .records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final, Literal

    Effect = Literal["print", "touch", "write", "move", "delete", "wipe"]

PRINT: Final = "print"
TOUCH: Final = "touch"  # creates a file or changes its attributes; loses no content
WRITE: Final = "write"
MOVE: Final = "move"
DELETE: Final = "delete"
WIPE: Final = "wipe"  # deletes recursively

UNKNOWN = "\x01"  # stands in a word for a value that only running the command gives

PATCH_HEADERS: dict[str, Effect] = {
    "*** Add File": WRITE,
    "*** Update File": WRITE,
    "*** Move to": WRITE,
    "*** Delete File": DELETE,
}


class Access(Record):
    effect: Effect
    written: str  # absolute, but otherwise as the command has it
    path: str  # with .. and symlinks resolved


def access(effect: Effect, written: str) -> Access:
    return Access(effect=effect, written=written, path=resolve(written, effect))


def resolve(path: str, effect: Effect) -> str:
    """Resolve .. and symlinks. Deleting a link removes just it, unless / follows."""
    if path.startswith("//") and os.sep == "/":
        return os.path.normpath(path[1:])
    if path.startswith((UNKNOWN, "//", "\\\\")):  # a share's name needs the network
        return os.path.normpath(path)
    folder, name = os.path.split(path)
    if effect in (MOVE, DELETE, WIPE) and name not in ("", ".", ".."):
        return os.path.join(os.path.realpath(folder), name)
    return os.path.realpath(path)


def in_patch(text: str) -> Iterator[tuple[Effect, str]]:
    """Yield what a patch in Codex's format does, with each path as written."""
    for line in text.split("\n"):
        if "*** " not in line:
            continue
        header, colon, path = line.strip().partition(":")
        if colon and header in PATCH_HEADERS:
            yield PATCH_HEADERS[header], path.strip()
