"""What is remembered of a turn. Paths are from the project's root."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..core.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal["turn", "partway", "undo"]

GONE = "gone"  # the stamp of a file that does not exist


class Tree(Record):
    """A fingerprint of everything that git sees."""

    id: str
    heads: dict[str, str]  # a repository's folder -> its HEAD
    stamps: dict[str, str]  # uncommitted path -> its mode and content


class Version(Record):
    """A file as it once was: kept under a stamp, or else as in a commit."""

    stamp: str = ""
    repository: str = ""
    commit: str = ""


class Copy(Record):
    """A file as it was just before a tool call."""

    path: str
    name: str  # where it is kept; none if there was no such file
    mode: int
    modified: float


class Deed(Record):
    """A tool call that may change files."""

    time: float
    wrote: Sequence[str] = ()  # files, and folders with all that is in them
    moved: Sequence[str] = ()
    copies: Sequence[Copy] = ()
    opaque_in: Sequence[str] = ()  # where it runs something that can write anything
    stash_steps: Sequence[str] = ()  # "push" or "pop"
    agent: str = ""  # the subagent that made the call


class Turn(Record):
    id: str
    time: float
    is_open: bool  # until a Stop has finished with it
    tree: str  # at `time`; none where git failed
    reflog: int  # its length then
    stashes: Sequence[str]
    # After an interruption these reach back to the first prompt that no Stop checked.
    origin: str
    origin_time: float
    carried: Mapping[str, Version]
    ignored_secrets: Sequence[
        str
    ] = ()  # the names of those that it found, such as .env


class FileChange(Record):
    before: Version
    after: str  # a stamp
    is_own: bool = True  # whether Codex is known to have made it


class Point(Record):
    """A moment to which `undo` can go back."""

    number: int
    kind: Kind
    time: float
    changes: Mapping[str, FileChange]
