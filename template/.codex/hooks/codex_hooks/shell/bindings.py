"""The parts of a command that set variables: loops and assignments."""

from __future__ import annotations

from collections.abc import Callable

from ..core.text import first
from .call import Call
from .scope import Scope
from .syntax import CMD, MARK, POSIX, POWERSHELL

KEYWORDS = "if then elif else while until do ! { } coproc".split()
DECLARE = "export local declare typeset readonly set".split()


class Binder:
    """Takes the bindings off the front of one command's words."""

    def __init__(
        self, call: Call, scope: Scope, expand: Callable[[list[str]], list[str]]
    ) -> None:
        self.call = call
        self.scope = scope
        self.expand = expand
        self.captured = ""  # the variable that takes the command's output

    def words_to_run(self, words: list[str]) -> list[str]:
        dialect = self.scope.dialect
        if dialect == CMD:
            return self._assignments(self.cmd_loop(words))
        while first(words) in KEYWORDS:
            words = words[1:]
        if dialect == POWERSHELL:
            words = self._foreach(self._capture(words))
        elif dialect == POSIX:
            words = self._posix_loop(words)
        return self._assignments(words)

    def cmd_loop(self, words: list[str]) -> list[str]:
        """for [/r] %i in (VALUES) do COMMAND"""
        if first(words).lower() != "for" or "in" not in words[:-1]:
            return words
        at = words.index("in")
        values = " ".join(self.expand([words[at + 1]])).split()
        if "/f" in words[:at]:  # the lines of a file
            values = []
        elif "/r" in words[:at]:
            values = [f"**/{value}" for value in values]
        self.scope.assign("%" + words[at - 1][-1:], values)
        return words[at + 3 :]

    def _posix_loop(self, words: list[str]) -> list[str]:
        head = first(words).lower()
        if head == "case":
            return words[3:]  # after a pattern in brackets, its first command
        if head not in ("for", "select") or len(words) < 2:
            return words
        self.scope.assign(words[1].strip(MARK), self.expand(words[3:]))
        return []

    def _foreach(self, words: list[str]) -> list[str]:
        """$item in VALUES, where those are a list or a command that gives one."""
        if not first(words).startswith(MARK) or first(words[1:]) != "in":
            return words
        values = Call(self.call.session, self.scope.cwd, POWERSHELL)
        values.set_words(self.expand(words[2:]))
        self.scope.assign(words[0].strip(MARK), values.output())
        return []

    def _capture(self, words: list[str]) -> list[str]:
        """$name = COMMAND"""
        if not first(words).startswith(MARK):
            return words
        _, name, glued = words[0].split(MARK, 2)
        rest = [word for word in (glued, *words[1:]) if word]
        if not first(rest).startswith("="):
            return words
        self.captured = name
        return [word for word in (rest[0][1:], *rest[1:]) if word]

    def _assignments(self, words: list[str]) -> list[str]:
        """NAME=value COMMAND"""
        declares = first(words).lower() in DECLARE
        if declares:
            words = words[1:]
        values = {}
        for index, word in enumerate(words):
            name, equals, value = word.partition("=")
            if equals and name.rstrip("+").isidentifier():
                assigned = self._value(value)
                values[name.rstrip("+")] = [] if name.endswith("+") else assigned
            elif declares:
                self.expand([word])  # export $(cat .env) takes the output, unshown
            else:
                return words[index:]  # the values do not reach this command's words
        for name, assigned in values.items():
            self.scope.assign(name, assigned)
        return []

    def _value(self, word: str) -> list[str]:
        start, *more = self.expand([f"={word}"])  # with =, it is not split at blanks
        return [start[1:], *more]
