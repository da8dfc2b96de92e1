"""A shell's folder and variables, and what they make of a word."""

from __future__ import annotations

import os
import re

from .call import UNKNOWN, Call, locate
from .shell import CMD, MARK, POSIX, POWERSHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CHANGE_FOLDER = ("cd", "chdir", "pushd", "set-location", "sl", "push-location")


class Scope:
    """A variable has a list of values: those that a loop gives it in turn, or the arguments in $@."""

    def __init__(self, dialect: str, cwd: str, outer: Scope | None = None) -> None:
        self.dialect, self.cwd, self.outer = dialect, cwd, outer
        self._variables: dict[str, list[str]] = {}
        self._earlier: list[str] = []  # for `cd -` and popd

    def assign(self, name: str, values: list[str]) -> None:
        self._variables[self._key(name)] = values or [UNKNOWN]

    def value(self, reference: str) -> list[str]:
        name, scope = self._key(reference), self
        while name not in scope._variables and scope.outer:
            scope = scope.outer
        if values := scope._variables.get(name):
            return " ".join(values).split() if reference.endswith("[@]") else values
        if name in ("TMPDIR", "TEMP", "TMP"):
            return [os.environ.get(name) or os.environ.get("TMPDIR") or "/tmp"]
        if name in ("HOME", "USERPROFILE"):
            return [os.path.expanduser("~")]
        if name in ("$", "RANDOM", "UID", "USER", "TRUE", "FALSE"):  # harmless in a path, whatever they are
            return [name.lower().replace("$", "1")]
        return ["sh" if name == "SHELL" else self.cwd if name in ("PWD", "CD") else UNKNOWN]

    def _key(self, reference: str) -> str:
        name = reference.partition(":-")[0].partition(":?")[0].removesuffix("[@]").removesuffix("%/")
        return name if self.dialect == POSIX else name.upper().removeprefix("ENV:")

    def pieces(self, word: str) -> list[str]:
        """Split a word into text and references, which alternate."""
        if "%" in word and self.dialect != POSIX:
            word = re.sub(r"%([A-Za-z_]\w*)%|%~[a-z]*\d", rf"{MARK}\1{MARK}", word)
            word = (
                re.sub(r"%(%?~?[A-Za-z])\b", lambda m: f"{MARK}%{m[1][-1]}{MARK}", word)
                if self.dialect == CMD
                else word
            )
        return word.split(MARK)

    def looped_variable(self, words: list[str]) -> str:
        """Return a variable in the words that takes several values in turn, or ""."""
        names = (reference.lstrip('"') for word in words for reference in self.pieces(word)[1::2])
        return next((name for name in names if "@" not in name and len(self.value(name)) > 1), "")

    def expand(self, word: str, outputs: Callable[[int], list[str]], spend: Callable[[int], None]) -> list[str]:
        """Return the words that one word becomes. `outputs` gives what a nested command prints."""
        first, *rest = self.pieces(word)
        done, parts = [], [first]
        for reference, after in zip(rest[::2], rest[1::2]):
            name = reference.lstrip('"')
            values = outputs(int(name[1:])) if name.startswith("#") else self.value(name)
            spend(sum(map(len, values)) + len(values))
            if self.dialect == POWERSHELL:
                after = after.removeprefix(".FullName").removeprefix(".Path")
            elif self.dialect == POSIX and word == f"{MARK}{name}{MARK}":  # unquoted and alone, so it splits
                return [part for value in values for part in value.split()]
            for value in values[:-1]:
                done.append("".join(parts) + value)
                parts = []
            parts += [*values[-1:], after]
        return [*done, "".join(parts)]

    def follow(self, call: Call, *, may_fail: bool) -> None:
        """Apply a command that changes the shell itself."""
        if call.name in CHANGE_FOLDER:
            target = next((arg for arg in reversed(call.args) if arg == "-" or arg[:1] != "-"), "~")
            folder = (self._earlier or [UNKNOWN])[-1] if target == "-" else locate(target, call)
            # After `cd typo; rm -rf *` the shell is still where it was.
            if not (may_fail and target[:1].isalnum() and ":" not in target and not os.path.isdir(folder)):
                self._earlier.append(self.cwd)
                self.cwd = folder
        elif call.name in ("popd", "pop-location"):
            self.cwd = self._earlier.pop() if self._earlier else UNKNOWN
        elif call.name == "read" and call.args:
            self.assign(call.args[-1], call.stdin().split("\n"))
        elif call.name == "unset":
            for name in call.args:
                self.assign(name, [])
