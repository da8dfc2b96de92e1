"""Follows commands as a shell would, and lists every call with its words and folder."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable

from ..core.access import UNKNOWN
from ..core.limits import MAX_TEXT, Deadline, TooLargeError
from ..core.text import first
from . import dialects
from .bindings import Binder
from .call import SOME, Call, Script, Session
from .parser import Parser
from .scope import Scope
from .syntax import CMD, MAX_DEPTH, POSIX, POWERSHELL, Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .failures import Failures

SAME_SHELL = ("command", "builtin", "time")  # a cd behind one of these still counts
MAX_EXPANDED = 8 * MAX_TEXT  # characters that expansions may produce
CONDITIONS = ("if", "!", "test", "[", "[[")


def _begins_condition(command: Command) -> bool:
    """Other commands need not wait for conditions.py to load."""
    return first(command.words).lower() in CONDITIONS


class Walker:
    """It knows shells only. What a program starts and prints, it is told."""

    def __init__(
        self,
        deadline: Deadline,
        started_by: Callable[[Call], Iterable[Call | Script]],
        predict: Callable[[Call], list[str]],
        *,
        on_bad_day: bool = False,
    ) -> None:
        self._deadline = deadline
        self._started_by = started_by
        self._session = Session(predict)
        self._calls: list[Call] = []
        self._failures: Failures | None = None
        if on_bad_day:
            from . import failures

            self._failures = failures.Failures()
        self._budget = MAX_EXPANDED

    def read(self, text: str, cwd: str) -> list[Call]:
        commands, dialect = dialects.parse(text, self._deadline.check)
        scope = Scope(dialect, cwd)
        if "mktemp" in text:  # a trap that cleans up may come before the assignment
            for name in re.findall(r'\b(\w+)="?\$\(mktemp\b', text):
                scope.assign(name, [f"/tmp/{SOME}"])
        self._commands(commands, scope, 0, None)
        return self._calls

    def _spend(self, words: Iterable[str], depth: int = 0) -> None:
        self._budget -= sum(len(word) + 1 for word in words)
        if depth > MAX_DEPTH:
            raise TooLargeError(f"nested or piped more than {MAX_DEPTH} deep")
        if self._budget < 0:
            raise TooLargeError("too much to follow within the hook's timeout")
        self._deadline.check()

    def _commands(
        self, commands: list[Command], scope: Scope, depth: int, source: Call | None
    ) -> Call | None:
        """Follow commands that read from `source`, and return the last call."""
        if any(map(_begins_condition, commands)):
            from . import conditions

            conditions.mark(commands, scope.dialect, is_outermost=not depth)
        last = None
        stage = 0
        for previous, command in zip([None, *commands], commands):
            if self._failures and self._failures.skips(previous):
                continue
            stage = stage + 1 if command.piped else 0
            feeder = last if command.piped else source
            last = self._each_time(command, scope, depth + stage, feeder) or last
            if command.piped and feeder and feeder is not last:
                feeder.sink = last
        return last

    def _each_time(
        self, command: Command, scope: Scope, depth: int, source: Call | None
    ) -> Call | None:
        """Follow a command once for each value of the loop variables in it."""
        self._spend([], depth)
        targets = [target for _, target in command.redirects]
        name = scope.looped_variable(command.words + targets)
        if not name:
            return self._command(command, scope, depth, source)
        values = scope.value(name)
        cwd = scope.cwd
        last = None
        for value in values:
            scope.assign(name, [value])
            scope.cwd = cwd
            last = self._each_time(command, scope, depth + 1, source)
        scope.assign(name, values)
        return last

    def _command(
        self, command: Command, scope: Scope, depth: int, source: Call | None
    ) -> Call | None:
        call = Call(self._session, scope.cwd, scope.dialect, source)
        call.is_remote = scope.is_remote
        results: list[Call | None] = []  # the last call of each nested group
        expand = self._expander(call, scope, results)
        binder = Binder(call, scope, expand)
        if self._failures:
            self._failures.begin(command)
        for group in command.nested:
            if results and scope.dialect == CMD:
                binder.cmd_loop(command.words)  # its body may be the next group
            results.append(self._group(group, scope, depth + 1, source))
        for operator, target in command.redirects:
            call.redirects.append((operator, " ".join(expand([target]))))
        call.set_words(expand(binder.words_to_run(command.words)))
        if command.absent:
            absent = " ".join(expand([command.absent]))
            call.absent = os.path.normpath(call.locate(absent))
        if not (call.words or call.redirects):
            return results[-1] if results else None
        self._remember_output(call)
        self._run(call, scope, depth)
        self._follow(call, scope)
        if binder.captured:
            scope.assign(binder.captured, call.output())
            call.sink = call.starts([])  # a variable takes the output
        return call

    def _follow(self, call: Call, scope: Scope) -> None:
        while call.name in SAME_SHELL and call.inner:
            call = call.inner
        if self._failures:
            call.has_failed = self._failures.fails(call)
        if not call.has_failed:
            scope.follow(call)

    def _group(
        self, group: list[Command], scope: Scope, depth: int, source: Call | None
    ) -> Call | None:
        if scope.dialect == POSIX:
            scope = Scope(POSIX, scope.cwd, scope)
        elif source and scope.dialect == POWERSHELL:
            scope.assign("_", source.output())
        return self._commands(group, scope, depth, source)

    def _expander(
        self, call: Call, scope: Scope, results: list[Call | None]
    ) -> Callable[[list[str]], list[str]]:
        """Return a function that expands words of the call."""

        def output_of(index: int) -> list[str]:
            result = results[index] if index < len(results) else None
            if not result:
                return [UNKNOWN]
            result.sink = call
            return result.output()

        def look_up(name: str) -> list[str]:
            is_nested = name.startswith("#")
            values = output_of(int(name[1:])) if is_nested else scope.value(name)
            self._spend(values)
            return values

        def expand(words: list[str]) -> list[str]:
            return [value for word in words for value in scope.expand(word, look_up)]

        return expand

    def _remember_output(self, call: Call) -> None:
        """A later call may run the file."""
        for operator, path in call.redirects:
            if operator.startswith(">"):
                self._session.written[call.locate(path)] = call
        self._session.written.pop(UNKNOWN, None)

    def _run(self, call: Call, scope: Scope, depth: int) -> Call:
        """Record the call and all that it starts."""
        self._spend(call.words, depth)
        self._calls.append(call)
        for started in self._started_by(call):
            if isinstance(started, Call):
                call.inner = self._run(started, scope, depth + 1)
            else:
                call.inner = self._script(started, call, scope, depth)
            if call.inner:
                call.inner.sink = call
        return call

    def _script(
        self, script: Script, call: Call, scope: Scope, depth: int
    ) -> Call | None:
        self._spend([script.text])
        if not script.same_shell:
            scope = Scope(script.dialect, call.cwd, scope)
            scope.is_remote = call.is_remote
        if self._failures and script.stops_at_errors:
            self._failures.stops_at_errors = True
        for number, arg in enumerate(script.args):
            scope.assign(str(number), [arg])
        scope.assign("@", list(script.args[1:]))
        parser = Parser(script.text, script.dialect, self._deadline.check, depth)
        return self._commands(parser.commands(), scope, depth + 1, None)
