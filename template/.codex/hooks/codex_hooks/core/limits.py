"""How much input, and how much time, one hook call may take."""

from __future__ import annotations

import time

MAX_TEXT = 4_000_000  # characters of a prompt, command, patch or tool result
MAX_RESERVE = 5  # seconds


class TooLargeError(ValueError):
    """Input past one of the limits in docs/guards.md."""


class Deadline:
    """Ends before Codex's timeout, to leave time for our start and our answer."""

    def __init__(self, timeout: float) -> None:
        reserve = min(timeout / 4, MAX_RESERVE)
        self._end = time.monotonic() + timeout - reserve

    def left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise TooLargeError("too much to follow within the hook's timeout")
