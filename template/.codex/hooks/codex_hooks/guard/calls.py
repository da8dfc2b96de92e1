"""Follows parsed commands as a shell would, and lists every program call with its arguments and folder."""

from __future__ import annotations

import os
import re

from ..project import Project
from ..protocol import MAX_TEXT, TooLargeError
from . import dialects, wrappers
from .call import UNKNOWN, Call, locate
from .shell import CMD, MARK, MAX_DEPTH, POSIX, POWERSHELL, Command, Parser

KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "!", "{", "}", "coproc"}
CHANGE_FOLDER = {"cd", "chdir", "pushd", "set-location", "sl", "push-location"}
DECLARE = {"export", "local", "declare", "typeset", "readonly", "set"}


class Scope:
    """A shell's folder and variables. A variable has a list of values, as a loop gives it several."""

    def __init__(self, dialect: str, cwd: str, outer: Scope | None = None) -> None:
        self.dialect, self.cwd, self.outer = dialect, cwd, outer
        self.variables: dict[str, list[str]] = {}
        self.earlier: list[str] = []  # for `cd -` and popd

    def key(self, name: str) -> str:
        return name if self.dialect == POSIX else name.upper().removeprefix("ENV:")

    def lookup(self, name: str) -> list[str] | None:
        return self.variables.get(name) or (self.outer.lookup(name) if self.outer else None)


class Walker:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.calls: list[Call] = []
        self.written: dict[str, Call] = {}  # file -> the call whose output went there, in case it is then run
        self.budget = 8 * MAX_TEXT  # characters that expansions may produce

    def read(self, text: str, cwd: str) -> list[Call]:
        commands, dialect = dialects.parse(text)
        self._commands(commands, Scope(dialect, cwd), 0, None)
        return self.calls

    def _spend(self, characters: int, depth: int = 0) -> None:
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
            last = self._command(command, scope, depth + stage, feeder) or last
            if command.piped and feeder and feeder is not last:
                feeder.sink = last
        return last

    def _command(self, command: Command, scope: Scope, depth: int, source: Call | None) -> Call | None:
        self._spend(0, depth)
        call = Call([], scope.cwd, scope.dialect, source)
        results: list[Call | None] = []
        for group in command.nested:
            inner = Scope(POSIX, scope.cwd, scope) if scope.dialect == POSIX else scope
            if source and scope.dialect == POWERSHELL:
                scope.variables["_"] = scope.variables["PSITEM"] = source.output_words()
            if scope.dialect == CMD and results and command.words[:1] == ["for"]:
                self._loop(command.words, scope, results, call)
            results.append(self._commands(group, inner, depth + 1, source))
        start = 0
        while start < len(command.words) and command.words[start] in KEYWORDS and scope.dialect != CMD:
            start += 1
        call.redirects = [
            (operator, " ".join(self._expand(target, scope, results, call))) for operator, target in command.redirects
        ]
        words = self._assign(self._loop(command.words[start:], scope, results, call), scope, results, call)
        call.set_words([value for word in words for value in self._expand(word, scope, results, call)])
        if not (call.words or call.redirects):
            return results[-1] if results else None
        self._change_scope(call, scope, checked=command.checked)
        for operator, target in call.redirects:
            if operator in (">", ">>"):
                self.written[locate(target, call)] = call
        return self._run(call, scope, depth)

    def _run(self, call: Call, scope: Scope, depth: int) -> Call:
        """Record the call and all that it starts. Return the call whose output is its output."""
        self._spend(len(call.words), depth)
        self.calls.append(call)
        last = call
        for inner in wrappers.started_by(call, self.written):
            if isinstance(inner, Call):
                last = self._run(inner, scope, depth + 1)
            else:
                self._spend(len(inner.text))
                shell = scope if inner.same_shell else Scope(inner.dialect, call.cwd, scope)
                shell.variables.update({str(n): [arg] for n, arg in enumerate(inner.args)})
                shell.variables["@"] = shell.variables["*"] = inner.args[1:]
                commands = Parser(inner.text, inner.dialect, depth).commands()
                last = self._commands(commands, shell, depth + 1, None) or call
            if last is not call:
                last.sink = call
                call.inner = last
        return call

    def _loop(self, words: list[str], scope: Scope, results: list[Call | None], call: Call) -> list[str]:
        """Bind a loop's variable, and return the words that are left to run."""
        head = words[0].lower() if words else ""
        if scope.dialect == CMD and head == "for" and "in" in words[:-1]:
            at = words.index("in")
            values = self._expand(words[at + 1], scope, results, call)
            known = (
                [UNKNOWN]
                if "/f" in words[:at]
                else [f"**/{value}" for value in values]
                if "/r" in words[:at]
                else values
            )
            scope.variables["%" + words[at - 1].lstrip("%").upper()] = known
            return words[at + 3 :]
        if scope.dialect == POSIX and head in ("for", "select"):
            words = words[1:]
        elif not (scope.dialect == POWERSHELL and head.startswith(MARK) and words[1:2] == ["in"]):
            return words
        if words:
            values = [value for word in words[2:] for value in self._expand(word, scope, results, call)]
            scope.variables[scope.key(words[0].strip(MARK))] = values or [UNKNOWN]
        return []

    def _assign(self, words: list[str], scope: Scope, results: list[Call | None], call: Call) -> list[str]:
        """Note the assignments at the start of a command, and return the words after them."""
        if scope.dialect == POWERSHELL and words and words[0].startswith(MARK):  # $x = value, or $x = command
            _, name, rest = words[0].split(MARK, 2)
            rest, words = (rest, words[1:]) if rest else ("".join(words[1:2]), words[2:] if words[1:] else words)
            if not rest.startswith("="):
                return [f"{MARK}{name}{MARK}", *filter(None, [rest]), *words] if rest else words
            words = [rest[1:], *words] if rest[1:] else words
            is_value = len(words) == 1 and not re.fullmatch(r"[A-Z]\w+-[A-Z]\w+", words[0])
            scope.variables[scope.key(name)] = self._expand(words[0], scope, results, call) if is_value else [UNKNOWN]
            call.sink = Call([], "", "", None)
            return [] if is_value else words
        declares = bool(words) and words[0].lower() in DECLARE
        values, end = {}, int(declares)
        for word in words[end:]:
            name, equals, value = word.partition("=")
            if equals and name.rstrip("+").isidentifier():
                known = not name.endswith("+")
                values[scope.key(name.rstrip("+"))] = (
                    self._expand(value, scope, results, call, split=False) if known else [UNKNOWN]
                )
            elif declares:
                self._expand(word, scope, results, call)  # export $(cat .env) shows nothing
            else:
                break
            end += 1
        if end == len(words):  # otherwise they last for this command only, and do not reach its arguments
            scope.variables.update(values)
        return words[end:]

    def _change_scope(self, call: Call, scope: Scope, *, checked: bool) -> None:
        if call.name in CHANGE_FOLDER:
            target = next((arg for arg in reversed(call.args) if arg == "-" or arg[:1] != "-"), "~")
            folder = (scope.earlier or [UNKNOWN])[-1] if target == "-" else locate(target, call)
            # After `cd typo; rm -rf *` the shell is still where it was.
            fails = not (checked or self.calls or os.path.isabs(target) or target.startswith((".", "~", "-")))
            if not (fails and folder.startswith(scope.cwd) and "*" not in folder and not os.path.isdir(folder)):
                scope.earlier.append(scope.cwd)
                scope.cwd = folder
        elif call.name in ("popd", "pop-location"):
            scope.cwd = scope.earlier.pop() if scope.earlier else UNKNOWN
        elif call.name == "read" and call.args:
            scope.variables[call.args[-1]] = call.source.output_words() if call.source else [UNKNOWN]
        elif call.name == "unset":
            scope.variables.update({name: [UNKNOWN] for name in call.args})

    def _expand(
        self, word: str, scope: Scope, results: list[Call | None], call: Call, *, split: bool = True
    ) -> list[str]:
        """Return the words that one word becomes. What cannot be known becomes UNKNOWN."""
        if "%" in word and scope.dialect != POSIX:
            word = re.sub(r"%([A-Za-z_]\w+)%", rf"{MARK}\1{MARK}", word)
            word = re.sub(r"%{1,2}~?([A-Za-z])\b", rf"{MARK}%\1{MARK}", word) if scope.dialect == CMD else word
        if MARK not in word:
            return [word]
        pieces = word.split(MARK)
        words = [[pieces[0]]]
        for reference, after in zip(pieces[1::2], pieces[2::2]):
            name = reference.lstrip('"')
            if name.startswith("#"):
                result = results[int(name[1:])] if int(name[1:]) < len(results) else None
                values = result.output() if result else [UNKNOWN]
                if result:
                    result.sink = call
            else:
                values = self._variable(name, scope)
                after = after.removeprefix(".FullName").removeprefix(".Path") if scope.dialect == POWERSHELL else after
            if split and name == reference and scope.dialect == POSIX and word == f"{MARK}{name}{MARK}":
                values = [part for value in values for part in value.split()]
            self._spend(len(words) * sum(len(value) + len(after) + 8 for value in values))
            if len(values) == 1:
                for parts in words:
                    parts += (values[0], after)
            else:
                self._spend(len(values) * sum(map(len, words)) * 8)
                words = [[*parts, value, after] for parts in words for value in values]
        self._spend(sum(len(part) for parts in words for part in parts))
        return ["".join(parts) for parts in words]

    def _variable(self, reference: str, scope: Scope) -> list[str]:
        name = scope.key(reference.partition(":-")[0].partition(":?")[0].removesuffix("[@]").removesuffix("%/"))
        if values := scope.lookup(name):
            return " ".join(values).split() if reference.endswith("[@]") else values
        if name in ("TMPDIR", "TEMP", "TMP"):
            return [os.environ.get(name) or os.environ.get("TMPDIR") or "/tmp"]
        if name in ("HOME", "USERPROFILE"):
            return [os.path.expanduser("~")]
        if name in ("$", "RANDOM", "UID", "USER", "TRUE", "FALSE", "NULL"):  # harmless in a path, whatever they are
            return [name.lower().replace("$", "1")]
        return [scope.cwd if name in ("PWD", "CD") else UNKNOWN]
