"""Follows a script on a bad day: mktemp fails, and so does a cd to a missing folder."""

from __future__ import annotations

import os
import re

from ..core.access import UNKNOWN
from .call import Call
from .scope import CHANGE_FOLDER, folder_after
from .syntax import Command

MAKE_FOLDER = ("mkdir", "md", "new-item", "ni")
# A script that reaches one of these after a failure has noticed it.
NOTICES = (
    "exit",
    "return",
    "throw",
    "break",
    "continue",
    "test",
    "[",
    "[[",
    "test-path",
)
CONDITIONS = ("if", "elif", "while", "until")


class Failures:
    def __init__(self) -> None:
        self.stops_at_errors = False
        self.has_stopped = False
        self.last_failed = False
        self._any_failed = False
        self._made: list[str] = []

    def skips(self, previous: Command | None) -> bool:
        """Tell whether the command after `previous` is passed over."""
        if not (previous and self.last_failed) or self.has_stopped:
            return self.has_stopped
        if previous.followed_by in ("&&", "||"):
            return previous.followed_by == "&&"
        is_tested = bool(previous.words) and previous.words[0] in CONDITIONS
        self.has_stopped = is_tested or self.stops_at_errors
        return self.has_stopped

    def begin(self, command: Command) -> None:
        """An assignment succeeds unless a substitution in it fails."""
        self.last_failed = False
        name, *args = command.words or [""]
        if name == "set" and any(
            arg == "errexit" or re.match(r"-\w*e", arg) for arg in args
        ):
            self.stops_at_errors = True
        text = "".join(command.words).lower()
        self.stops_at_errors |= "erroractionpreference" in text and text.endswith(
            "stop"
        )

    def fails(self, call: Call) -> bool:
        self.has_stopped |= self._any_failed and call.name in NOTICES
        if call.name in MAKE_FOLDER:
            self._made += [os.path.normpath(call.locate(arg)) for arg in call.args]
        self.last_failed = call.name == "mktemp" or self._cannot_enter(call)
        self._any_failed |= self.last_failed
        self.has_stopped |= self.last_failed and "stop" in map(str.lower, call.args)
        return self.last_failed

    def _cannot_enter(self, call: Call) -> bool:
        if call.name not in CHANGE_FOLDER:
            return False
        folder = os.path.normpath(folder_after(call, call.cwd))
        is_made = any(f"{made}/".startswith(f"{folder}/") for made in self._made)
        return not (is_made or UNKNOWN in folder or os.path.isdir(folder))
