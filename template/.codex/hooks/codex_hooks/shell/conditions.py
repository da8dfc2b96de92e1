"""Marks the commands that run only if some file does not exist yet."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from ..core.text import first
from .scope import CHANGE_FOLDER
from .syntax import CMD, MARK, POSIX, Command

TESTS = ("test", "[")
ASK_IF_THERE = ("-e", "-f", "-s")
AROUND_TEST = ("if", "!", "]", "]]")
END_BLOCK = {"if", "elif", "else", "fi", *CHANGE_FOLDER}
IN_CHAIN = ("&&", "|")
IN_BLOCK = (*IN_CHAIN, ";", "\n")
PATH_PARAMETERS = ("-path", "-literalpath")
MAX_GUARDED = 20  # commands after one test


def mark(commands: list[Command], dialect: str, *, is_outermost: bool) -> None:
    """Set `absent` on each of them. An inner shell may be one that lacks [[."""
    if dialect == POSIX:
        _mark_posix(commands, (*TESTS, "[[") if is_outermost else TESTS)
        return
    for command in commands:
        if first(command.words).lower() != "if":
            continue
        if dialect == CMD:
            _mark_cmd(command)
        else:
            _mark_powershell(command)


def _stays_in_block(command: Command) -> bool:
    return END_BLOCK.isdisjoint(map(str.lower, command.words[:2]))


def _mark_posix(commands: list[Command], tests: tuple[str, ...]) -> None:
    before = ""
    for after, test in enumerate(commands, 1):
        if path := _tested(test, tests):
            following = commands[after : after + MAX_GUARDED]
            for command in _guarded(before, test, following):
                command.absent = command.absent or path
        before = test.followed_by


def _tested(command: Command, tests: tuple[str, ...]) -> str:
    """Return the path of `[ -f PATH ]` and its kin, or ""."""
    words = [word for word in command.words if word not in AROUND_TEST]
    if len(words) != 3:
        return ""
    name, flag, path = words
    is_plain = not path.startswith("~")  # in quotes, that would not be the home folder
    return path if name in tests and flag in ASK_IF_THERE and is_plain else ""


def _guarded(before: str, test: Command, following: list[Command]) -> Iterator[Command]:
    """In `a && [ -f x ] || b` and `a || [ ! -f x ] && b`, b does not depend on x."""
    if test.words.count("!") != 1:
        if test.followed_by == "||" and before != "&&":
            yield from following[:1]
        return
    if before == "||":
        return
    joiners = IN_BLOCK if first(test.words) == "if" else IN_CHAIN
    for previous, command in zip([test, *following], following):
        if previous.followed_by not in joiners or not _stays_in_block(command):
            return
        yield command


def _mark_cmd(command: Command) -> None:
    """if not exist PATH COMMAND"""
    words = list(map(str.lower, command.words))
    if words[1:3] == ["not", "exist"] and "else" not in words:
        command.absent = first(command.words[3:])


def _mark_powershell(command: Command) -> None:
    """if (-not (Test-Path PATH)) { BODY }"""
    if len(command.nested) < 2 or len(command.nested[0]) != 1:
        return
    path = _not_found(command.nested[0][0])
    for inner in takewhile(_stays_in_block, command.nested[1]):
        inner.absent = path


def _not_found(condition: Command) -> str:
    shape = "".join(condition.words).lower().replace(MARK, "")
    if shape not in ("-not#0", "!#0") or not any(condition.nested[:1]):
        return ""
    test = condition.nested[0][0]
    words = [word for word in test.words if word.lower() not in PATH_PARAMETERS]
    is_test = len(words) == 2 and words[0].lower() == "test-path"
    return words[1] if is_test else ""
