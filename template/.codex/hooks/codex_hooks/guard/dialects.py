"""Tells which shell a command was written for. Codex calls them all "Bash"."""

from __future__ import annotations

from ..project import WINDOWS
from .call import is_cmdlet, unglued
from .shell import CMD, POSIX, POWERSHELL, Command, Parser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ALIASES = ("ri", "gci", "iex", "sls", "sl", "del", "erase", "rd", "copy", "move", "ren", "foreach")
BLOCKS = ("try", "%", "?", "where", "&", ".")  # followed by { in PowerShell
CMD_SWITCHED = ("rd", "rmdir", "del", "erase", "for", "cd", "xcopy", "robocopy")
CMD_SWITCHES = {"s", "q", "f", "d", "y", "r", "e", "mir"}


def parse(text: str, tick: Callable[[], None]) -> tuple[list[Command], str]:
    """Return the commands, and the dialect that they were read in."""
    parser = Parser(text, POSIX, tick)
    commands = parser.commands()
    signs = {_sign(unglued(command.words)) for command in _everywhere(commands)}
    if parser.has_heredoc or not (WINDOWS or any(signs) or " `\n" in text or any(map(_is_windows_word, parser.bare))):
        return commands, POSIX
    dialect = CMD if CMD in signs and POWERSHELL not in signs and "$" not in text and ";" not in text else POWERSHELL
    return Parser(text, dialect, tick).commands(), dialect


def _everywhere(commands: list[Command]) -> list[Command]:
    found = list(commands)
    for command in found:  # grows as we go
        found += [inner for group in command.nested for inner in group]
    return found


def _sign(words: list[str]) -> str:
    """Return the dialect that a command can only belong to, or ""."""
    if not words:
        return ""
    name, args = words[0].lower(), [word.lower() for word in words[1:5]]
    if is_cmdlet(words[0]) or "]::" in name or (name in BLOCKS and "".join(args).startswith("{")):
        return POWERSHELL
    if any(word == "{" and is_cmdlet(following) for word, following in zip(words, words[1:])):
        return POWERSHELL
    switches = (set(arg[1:].split("/")) for arg in args if arg[:1] == "/")
    if name in CMD_SWITCHED and args[1:] and any(map(CMD_SWITCHES.issuperset, switches)):  # cd /d is a path
        return CMD
    if name in ("@echo", "rem") or (name == "if" and "exist" in args[:2]) or (name == "for" and "%" in words[-1]):
        return CMD
    if name in ("rm", "rmdir", "ls", "dir") and {"-recurse", "-force", "-path", "-literalpath"} & set(args):
        return POWERSHELL
    if name.startswith("\0") and (args[:1] == ["="] or "\0=" in name):  # $x = ...
        return POWERSHELL
    return POWERSHELL if name in ALIASES else ""


def _is_windows_word(start: str) -> bool:
    """Judge by the unquoted start of a word: $env:, or a path with backslashes."""
    head, slash, rest = start.partition("\\")
    is_path = head in (".", "..") or head[1:] == ":" or (rest[:1].isalnum() and head[:1] in (".", "%", "~"))
    return start.lower().startswith("$env:") or bool(slash and is_path and rest[:1] not in ("(", "*"))
