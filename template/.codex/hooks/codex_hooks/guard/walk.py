"""Follows parsed commands as a shell would, and lists every program call with its arguments and folder."""

from __future__ import annotations

import re

from ..project import Project
from ..protocol import MAX_TEXT, TooLargeError
from . import dialects, wrappers
from .call import SOME, UNKNOWN, Call, locate
from .scope import Scope
from .shell import CMD, MARK, MAX_DEPTH, POSIX, POWERSHELL, Command, Parser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Expand = Callable[[list[str]], list[str]]

KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "!", "{", "}", "coproc"}
DECLARE = {"export", "local", "declare", "typeset", "readonly", "set"}


class Walker:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.calls: list[Call] = []
        self.written: dict[str, Call] = {}  # file -> the call whose output went there, in case it is then run
        self.acted = False  # whether an earlier call may have made a folder
        self.budget = 8 * MAX_TEXT  # characters that expansions may produce

    def read(self, text: str, cwd: str) -> list[Call]:
        commands, dialect = dialects.parse(text, self._spend)
        scope = Scope(dialect, cwd)
        if "mktemp" in text:  # a trap or function that cleans up may come before the assignment
            for name in re.findall(r'\b(\w+)="?\$\(mktemp\b', text):
                scope.assign(name, [f"/tmp/{SOME}"])
        self._commands(commands, scope, 0, None)
        return self.calls

    def _spend(self, characters: int = 0, depth: int = 0) -> None:
        self.budget -= characters
        if depth > MAX_DEPTH:
            raise TooLargeError(f"nested or piped more than {MAX_DEPTH} deep")
        if self.budget < 0 or not self.project.time_left():
            raise TooLargeError("too much to follow within the hook's timeout")

    def _commands(self, commands: list[Command], scope: Scope, depth: int, source: Call | None) -> Call | None:
        """Follow a list of commands that reads from `source`, and return its last call."""
        last, stage = None, 0
        for command in commands:
            stage = stage + 1 if command.piped else 0
            feeder = last if command.piped else source
            last = self._each_time(command, scope, depth + stage, feeder) or last
            if command.piped and feeder and feeder is not last:
                feeder.sink = last
        return last

    def _each_time(self, command: Command, scope: Scope, depth: int, source: Call | None) -> Call | None:
        """Follow a command once for each value of the loop variables in it."""
        self._spend(0, depth)
        name = scope.looped_variable(command.words + [target for _, target in command.redirects])
        if not name:
            return self._command(command, scope, depth, source)
        values, cwd, last = scope.value(name), scope.cwd, None
        for value in values:
            scope.assign(name, [value])
            scope.cwd = cwd
            last = self._each_time(command, scope, depth + 1, source)
        scope.assign(name, values)
        return last

    def _command(self, command: Command, scope: Scope, depth: int, source: Call | None) -> Call | None:
        call = Call([], scope.cwd, scope.dialect, source)
        results: list[Call | None] = []

        def output_of(index: int) -> list[str]:
            result = results[index] if index < len(results) else None
            if result:
                result.sink = call
            return result.output() if result else [UNKNOWN]

        def expand(words: list[str]) -> list[str]:
            return [value for word in words for value in scope.expand(word, output_of, self._spend)]

        for group in command.nested:
            if source and scope.dialect == POWERSHELL:
                scope.assign("_", source.output())
            if results and scope.dialect == CMD:
                _loop(command.words, scope, expand)  # its body may be the next group
            inner = Scope(POSIX, scope.cwd, scope) if scope.dialect == POSIX else scope
            results.append(self._commands(group, inner, depth + 1, source))
        words = command.words
        if scope.dialect != CMD:
            words = words[next((n for n, word in enumerate(words) if word not in KEYWORDS), len(words)) :]
        captured, words = _captured(words) if scope.dialect == POWERSHELL else ("", words)
        call.redirects = [(operator, " ".join(expand([target]))) for operator, target in command.redirects]
        call.set_words(expand(_assignments(_loop(words, scope, expand), scope, expand)))
        if not (call.words or call.redirects):
            return results[-1] if results else None
        scope.follow(call, may_fail=not (command.checked or self.acted))
        self.acted |= call.name not in ("echo", "pwd", "ls")
        self.written.update({locate(path, call): call for operator, path in call.redirects if operator[0] == ">"})
        self.written.pop(UNKNOWN, None)
        self._run(call, scope, depth)
        if captured:
            scope.assign(captured, call.output())
            call.sink = Call([], "", "", None)
        return call

    def _run(self, call: Call, scope: Scope, depth: int) -> Call:
        """Record the call and all that it starts."""
        self._spend(sum(map(len, call.words)), depth)
        self.calls.append(call)
        for started in wrappers.started_by(call, self.written):
            if isinstance(started, Call):
                call.inner = self._run(started, scope, depth + 1)
            else:
                self._spend(len(started.text))
                shell = scope if started.same_shell else Scope(started.dialect, call.cwd, scope)
                for number, arg in enumerate(started.args):
                    shell.assign(str(number), [arg])
                shell.assign("@", started.args[1:])
                commands = Parser(started.text, started.dialect, self._spend, depth).commands()
                call.inner = self._commands(commands, shell, depth + 1, None)
            if call.inner:
                call.inner.sink = call
        return call


def _loop(words: list[str], scope: Scope, expand: Expand) -> list[str]:
    """Bind a loop's variable, and return the words that are left to run."""
    head = words[0].lower() if words else ""
    if scope.dialect == CMD and head == "for" and "in" in words[:-1]:
        at = words.index("in")
        values = [] if "/f" in words[:at] else " ".join(expand([words[at + 1]])).split()
        scope.assign("%" + words[at - 1][-1:], [f"**/{value}" for value in values] if "/r" in words[:at] else values)
        return words[at + 3 :]
    if scope.dialect == POSIX and head == "case":
        return words[3:]  # after a pattern in brackets, its first command
    if scope.dialect == POSIX and head in ("for", "select") and words[1:]:
        words = words[1:]
    elif not (scope.dialect == POWERSHELL and head.startswith(MARK) and words[1:2] == ["in"]):
        return words
    values = expand(words[2:])
    if scope.dialect == POWERSHELL:  # a list, or a command that gives one
        values = Call(values, scope.cwd, POWERSHELL, None).output()
    scope.assign(words[0].strip(MARK), values)
    return []


def _captured(words: list[str]) -> tuple[str, list[str]]:
    """Split PowerShell's `$name = COMMAND`."""
    if words and words[0].startswith(MARK):
        _, name, rest = words[0].split(MARK, 2)
        following = [rest, *words[1:]] if rest else words[1:]
        if following and following[0].startswith("="):
            return name, [word for word in (following[0][1:], *following[1:]) if word]
    return "", words


def _assignments(words: list[str], scope: Scope, expand: Expand) -> list[str]:
    """Apply the NAME=value words at the start of a command, and return the words after them."""
    declares = bool(words) and words[0].lower() in DECLARE
    values, end = {}, int(declares)
    for word in words[end:]:
        name, equals, value = word.partition("=")
        if equals and name.rstrip("+").isidentifier():
            first, *more = expand([f"={value}"])  # with the =, the value is not split at blanks
            values[name.rstrip("+")] = [] if name.endswith("+") else [first[1:], *more]
        elif declares:
            expand([word])  # export $(cat .env) takes the output, and so shows nothing
        else:
            break
        end += 1
    if end == len(words):  # otherwise they last for this command only, and do not reach its arguments
        for name, value_list in values.items():
            scope.assign(name, value_list)
    return words[end:]
