"""Marks the commands that run only if some file does not exist yet."""

from __future__ import annotations

from ..core.text import first
from .scope import CHANGE_FOLDER
from .syntax import MARK, Command

TESTS = ("test", "[", "[[")
ASK_IF_THERE = ("-e", "-f", "-s")
AROUND_TEST = ("if", "!", "]", "]]")
END_BLOCK = {"if", "elif", "else", "fi", *CHANGE_FOLDER}
# (the test is negated, what follows it) -> what must not come before it
GUARDS_NEXT = {(True, "&&"): "||", (False, "||"): "&&"}
PATH_PARAMETERS = ("-path", "-literalpath")


def mark(commands: list[Command]) -> None:
    """Set `absent` on each of them."""
    block = ""
    previous = Command()
    for before, command in zip([previous, previous, *commands], commands):
        if _ends_block(command):
            block = ""
        command.absent = command.absent or _after_test(before, previous) or block
        if first(command.words).lower() == "if":
            block = _posix_if(command)
            _mark_cmd_if(command)
            _mark_powershell_if(command)
        previous = command


def _ends_block(command: Command) -> bool:
    return not END_BLOCK.isdisjoint(map(str.lower, command.words[:2]))


def _tested(command: Command) -> str:
    """Return the path of `[ -f PATH ]` and its kin, or ""."""
    words = [word for word in command.words if word not in AROUND_TEST]
    if len(words) == 3 and words[0] in TESTS and words[1] in ASK_IF_THERE:
        return words[2]
    return ""


def _is_negated(command: Command) -> bool:
    return command.words.count("!") == 1


def _after_test(before: Command, test: Command) -> str:
    """In `a && [ -f x ] || b`, b also runs if a fails."""
    spoiler = GUARDS_NEXT.get((_is_negated(test), test.followed_by))
    return "" if spoiler in (None, before.followed_by) else _tested(test)


def _posix_if(command: Command) -> str:
    is_needed = _is_negated(command) and command.followed_by != "||"
    return _tested(command) if is_needed else ""


def _mark_cmd_if(command: Command) -> None:
    """if not exist PATH COMMAND"""
    words = list(map(str.lower, command.words))
    if words[1:3] == ["not", "exist"] and "else" not in words:
        command.absent = first(command.words[3:])


def _mark_powershell_if(command: Command) -> None:
    """if (-not (Test-Path PATH)) { BODY }"""
    if len(command.nested) < 2 or len(command.nested[0]) != 1:
        return
    path = _not_found(command.nested[0][0])
    for inner in command.nested[1]:
        if _ends_block(inner):
            return
        inner.absent = path


def _not_found(condition: Command) -> str:
    shape = "".join(condition.words).lower().replace(MARK, "")
    if shape not in ("-not#0", "!#0") or not any(condition.nested):
        return ""
    test = condition.nested[0][0]
    words = [word for word in test.words if word.lower() not in PATH_PARAMETERS]
    is_test = len(words) == 2 and words[0].lower() == "test-path"
    return words[1] if is_test else ""
