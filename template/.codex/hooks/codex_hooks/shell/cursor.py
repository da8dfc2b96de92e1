"""A position in shell text."""

from __future__ import annotations

from collections.abc import Callable

from ..core.limits import TooLargeError
from .syntax import MARK, MAX_DEPTH


class Cursor:
    """`tick` is called for each word, and raises when time has run out."""

    def __init__(
        self, text: str, dialect: str, tick: Callable[[], None], depth: int = 0
    ) -> None:
        self.text = text.replace(MARK, "")
        self.dialect = dialect
        self.tick = tick
        self.depth = depth
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        return self.text[self.at + ahead : self.at + ahead + 1]

    def sees(self, start: str) -> bool:
        return self.text.startswith(start, self.at)

    def skip(self, characters: int) -> None:
        self.at = min(self.at + characters, len(self.text))

    def until(self, end: str) -> str:
        """Return the text up to `end`, and move past it."""
        stop = self.text.find(end, self.at)
        if stop < 0:
            stop = len(self.text)
        found = self.text[self.at : stop]
        self.skip(len(found) + len(end))
        return found

    def escaped_until(self, end: str) -> str:
        """Read from an opening quote to the closing one that has no backslash."""
        self.skip(1)
        start = self.at
        while self.peek() not in ("", end):
            self.skip(2 if self.peek() == "\\" else 1)
        inner = self.text[start : self.at]
        self.skip(1)
        return inner

    def deepen(self, step: int) -> None:
        self.depth += step
        if self.depth > MAX_DEPTH:
            raise TooLargeError(f"nested more than {MAX_DEPTH} deep")
