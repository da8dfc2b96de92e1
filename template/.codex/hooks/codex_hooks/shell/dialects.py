"""Tells which shell a command was written for. Codex calls them all "Bash"."""

from __future__ import annotations

from collections.abc import Callable

from ..core.paths import WINDOWS
from ..core.text import first, has_any
from .call import is_cmdlet, unglued
from .parser import Parser
from .syntax import CMD, MARK, POSIX, POWERSHELL, Command

ALIASES = "ri gci iex sls sl del erase rd copy move ren foreach".split()
BLOCKS = ("try", "%", "?", "where", "&", ".")  # followed by { in PowerShell
SHARED_NAMES = ("rm", "rmdir", "ls", "dir")
PARAMETERS = {"-recurse", "-force", "-path", "-literalpath"}
CMD_SWITCHED = "rd rmdir del erase for cd xcopy robocopy".split()
CMD_SWITCHES = {"s", "q", "f", "d", "y", "r", "e", "mir"}
NOT_IN_CMD = ("$", ";")
WORDS_TO_INSPECT = 5


def parse(text: str, tick: Callable[[], None]) -> tuple[list[Command], str]:
    """Return the commands, and the dialect that they were read in."""
    parser = Parser(text, POSIX, tick)
    commands = parser.commands()
    if parser.has_heredoc:
        return commands, POSIX
    signs = {_sign(unglued(command.words)) for command in _everywhere(commands)}
    has_windows_word = any(map(_is_windows_word, parser.bare))
    if not (WINDOWS or any(signs) or has_windows_word or _has_powershell_layout(text)):
        return commands, POSIX
    dialect = _windows_dialect(text, signs)
    return Parser(text, dialect, tick).commands(), dialect


def _has_powershell_layout(text: str) -> bool:
    """A continued line, a block comment or a here-string."""
    if " `\n" in text or text.startswith("<#"):
        return True
    lines = text.replace("\r", "")
    return any(f"@{quote}\n" in lines and f"\n{quote}@" in lines for quote in "'\"")


def _windows_dialect(text: str, signs: set[str]) -> str:
    only_cmd_signs = signs - {""} == {CMD}
    if only_cmd_signs and not has_any(text, NOT_IN_CMD):
        return CMD
    return POWERSHELL


def _everywhere(commands: list[Command]) -> list[Command]:
    found = list(commands)
    for command in found:  # grows as we go
        for group in command.nested:
            found += group
    return found


def _sign(words: list[str]) -> str:
    """Return the dialect that a command can only belong to, or ""."""
    if not words:
        return ""
    name, *args = map(str.lower, words[:WORDS_TO_INSPECT])
    if _has_powershell_syntax(words, name, args):
        return POWERSHELL
    if _has_cmd_syntax(words, name, args):
        return CMD
    if _has_powershell_habit(name, args):
        return POWERSHELL
    return ""


def _has_powershell_habit(name: str, args: list[str]) -> bool:
    if name in SHARED_NAMES:
        return not PARAMETERS.isdisjoint(args)
    if name.startswith(MARK):  # $a = 1
        return first(args) == "=" or f"{MARK}=" in name
    return name in ALIASES


def _has_powershell_syntax(words: list[str], name: str, args: list[str]) -> bool:
    if is_cmdlet(words[0]) or "]::" in name:
        return True
    if name in BLOCKS and "".join(args).startswith("{"):
        return True
    pairs = zip(words, words[1:])
    return any(word == "{" and is_cmdlet(following) for word, following in pairs)


def _has_cmd_syntax(words: list[str], name: str, args: list[str]) -> bool:
    if name in CMD_SWITCHED and len(args) > 1:  # in `cd /d` alone, /d is a path
        switches = (arg[1:].split("/") for arg in args if arg.startswith("/"))
        if any(map(CMD_SWITCHES.issuperset, switches)):
            return True
    if name == "if":
        return "exist" in args[:2]
    if name == "for":
        return "%" in words[-1]
    return name in ("@echo", "rem")


def _is_windows_word(start: str) -> bool:
    """Judge by the unquoted start of a word: $env:, or a path with backslashes."""
    if start.lower().startswith("$env:"):
        return True
    head, slash, rest = start.partition("\\")
    if not slash or rest.startswith(("(", "*")):
        return False
    if head in (".", "..") or head[1:] == ":":
        return True
    return rest[:1].isalnum() and head.startswith((".", "%", "~"))
