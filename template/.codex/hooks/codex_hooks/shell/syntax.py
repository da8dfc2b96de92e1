"""What the parser produces."""

from __future__ import annotations

import re

POSIX = "POSIX shell"
POWERSHELL = "PowerShell"
CMD = "cmd"
MAX_DEPTH = 50

# An expansion stays in its word as MARK + reference + MARK. The reference is a
# variable's name, or "#2" for the command's nested[2], with a leading " if quoted.
MARK = "\0"
HEREDOC = "<<<"  # the operator of a redirect that holds the text itself

C_ESCAPE = r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|([0-7]{1,3})|(.))"
ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class Command:
    def __init__(self, start: int = 0, *, piped: bool = False) -> None:
        self.words: list[str] = []
        self.redirects: list[tuple[str, str]] = []  # (operator, target)
        self.nested: list[list[Command]] = []  # groups and substitutions
        self.piped = piped  # reads the output of the command before it
        self.start = start  # where it is in the text
        self.end = start
        self.followed_by = ""  # such as && or ;
        self.absent = ""  # a word for a file that does not exist if this runs

    def is_empty(self) -> bool:
        return not (self.words or self.redirects or self.nested)

    def nest(self, commands: list[Command], quote: str) -> str:
        """Add a substitution, and return what stands for it in a word."""
        self.nested.append(commands)
        return reference(f"#{len(self.nested) - 1}", quote)


def reference(name: str, quote: str = "") -> str:
    return f"{MARK}{quote}{name}{MARK}"


def unescape(text: str) -> str:
    """Resolve the backslash escapes of $'...', printf and most languages' strings."""
    if "\\" not in text:
        return text
    return re.sub(C_ESCAPE, _character, text)


def _character(match: re.Match[str]) -> str:
    byte, wide, octal, letter = match.groups()
    if letter:
        return ESCAPED.get(letter, match[0])
    code = int(octal, 8) if octal else int(byte or wide, 16)
    return chr(code).strip(MARK)
