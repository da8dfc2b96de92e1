"""A shell's folder and variables, and what they make of a word."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from ..core.access import UNKNOWN
from ..core.paths import TEMP_VARIABLES, temp_folders
from ..core.text import has_any, last
from .call import Call
from .options import WindowsOptions, is_option
from .syntax import CMD, MARK, POSIX, POWERSHELL, reference

CHANGE_FOLDER = ("cd", "chdir", "pushd", "set-location", "sl", "push-location")
IF_EMPTY = (":?", ":-")
# Variables that are harmless in a path, whatever they are.
STAND_INS = {
    "$": "1",
    "RANDOM": "random",
    "UID": "uid",
    "USER": "user",
    "TRUE": "true",
    "FALSE": "false",
    "SHELL": "sh",
    "PID": "1",
}
# PowerShell refuses to assign these, or sets them again by itself, and goes on.
AUTOMATIC = """
HOME PID HOST PSHOME PWD TRUE FALSE NULL ERROR INPUT ARGS MATCHES PROFILE SHELLID
PSCULTURE PSUICULTURE PSEDITION PSVERSIONTABLE PSSCRIPTROOT EXECUTIONCONTEXT ISWINDOWS
ISLINUX ISMACOS ISCORECLR
""".split()


class Scope:
    """A variable has a list of values: those of a loop, or the arguments in $@."""

    def __init__(self, dialect: str, cwd: str, outer: Scope | None = None) -> None:
        self.dialect = dialect
        self.cwd = cwd
        self.is_remote: bool = bool(outer and outer.is_remote)
        self._outer = outer
        self._variables: dict[str, list[str]] = {}
        self._earlier: list[str] = []  # for `cd -` and popd

    def assign(self, name: str, values: list[str]) -> None:
        key = self._key(name)
        if self.dialect == POWERSHELL and key in AUTOMATIC:
            values = [self._inherited(key)] if key == "HOME" else []
        self._variables[key] = values or [UNKNOWN]

    def value(self, name: str) -> list[str]:
        key = self._key(name)
        scope = self
        while key not in scope._variables and scope._outer:
            scope = scope._outer
        values = scope._variables.get(key)
        if not values:
            return [self._inherited(key)]
        provides_for_empty = has_any(name, IF_EMPTY)
        if values == [""] and provides_for_empty:
            return [UNKNOWN]
        if name.endswith("[@]"):
            return " ".join(values).split()
        return values

    def _inherited(self, name: str) -> str:
        if name in TEMP_VARIABLES:
            return os.environ.get(name) or temp_folders()[0]
        if name in ("HOME", "USERPROFILE"):
            return os.path.expanduser("~")
        if name in ("PWD", "CD"):
            return self.cwd
        return STAND_INS.get(name, UNKNOWN)

    def _key(self, name: str) -> str:
        name = name.partition(":-")[0].partition(":?")[0]
        name = name.removesuffix("[@]").removesuffix("%/")
        if self.dialect == POSIX:
            return name
        return name.upper().removeprefix("ENV:")

    def pieces(self, word: str) -> list[str]:
        """Split a word into text and references, which alternate."""
        if "%" in word and self.dialect != POSIX:
            word = re.sub(r"%([A-Za-z_]\w*)%|%~[a-z]*\d", reference(r"\1"), word)
        if "%" in word and self.dialect == CMD:  # a loop's variable
            word = re.sub(r"%%?~?([A-Za-z])\b", reference(r"%\1"), word)
        return word.split(MARK)

    def looped_variable(self, words: list[str]) -> str:
        """Return a variable in the words that takes several values in turn, or ""."""
        for word in words:
            for piece in self.pieces(word)[1::2]:
                name = piece.lstrip('"')
                if "@" not in name and len(self.value(name)) > 1:
                    return name
        return ""

    def expand(self, word: str, look_up: Callable[[str], list[str]]) -> list[str]:
        """Return the words that one word becomes, given each reference's values."""
        start, *rest = self.pieces(word)
        done = []
        parts = [start]
        for piece, after in zip(rest[::2], rest[1::2]):
            name = piece.lstrip('"')
            values = look_up(name)
            if self.dialect == POWERSHELL:
                after = after.removeprefix(".FullName").removeprefix(".Path")
            elif self.dialect == POSIX and word == reference(name):
                return " ".join(values).split()  # unquoted and alone, so it splits
            for value in values[:-1]:
                done.append("".join(parts) + value)
                parts = []
            parts += [*values[-1:], after]
        return [*done, "".join(parts)]

    def follow(self, call: Call) -> None:
        """Apply a command that changes the shell itself."""
        if call.name in CHANGE_FOLDER:
            previous = last(self._earlier) or UNKNOWN
            self._earlier.append(self.cwd)
            self.cwd = folder_after(call, previous)
        elif call.name in ("popd", "pop-location"):
            self.cwd = self._earlier.pop() if self._earlier else UNKNOWN
        elif call.name == "read" and call.args:
            self.assign(call.args[-1], call.stdin().split("\n"))
        elif call.name == "unset":
            for name in call.args:
                self.assign(name, [])


def folder_after(call: Call, previous: str) -> str:
    """Return where a cd leads. `cd ""` stays, and `cd` alone goes home."""
    if call.dialect == POWERSHELL and call.args != ["-"]:
        options = WindowsOptions(call.args)
        targets = options.values("--path --literalpath") + options.operands
    else:
        targets = [arg for arg in call.args if not is_option(arg)]
    target = targets[-1] if targets else "~"
    if target == "-":
        return previous
    return call.locate(target)
