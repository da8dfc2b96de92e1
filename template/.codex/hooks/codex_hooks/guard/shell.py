"""Splits POSIX shell, PowerShell or cmd text into commands and words. It expands and runs nothing.

Broken syntax is read as far as it goes, since a shell runs the lines before a mistake.
"""

from __future__ import annotations

import re

from ..protocol import TooLargeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

POSIX, POWERSHELL, CMD = "POSIX shell", "PowerShell", "cmd"
MAX_DEPTH = 50

# An expansion stays in its word as MARK + reference + MARK. The reference is a variable's name, or
# "#2" for the command's nested[2], with a leading " if it was quoted.
MARK = "\0"

ESCAPE = {POSIX: "\\", POWERSHELL: "`", CMD: "^"}
BLANKS = {POSIX: " \t\r", POWERSHELL: " \t\r,", CMD: " \t\r;"}
ORDINARY = {
    POSIX: r"""[^ \t\r\n;&|<>()'"`$\\]*""",
    POWERSHELL: r"""[^ \t\r\n;&|<>(){},'"`$]*""",
    CMD: r"""[^ \t\r\n;&|<>()"^]*""",
}
REDIRECT = r"(?:\d{1,3}|[&*])?(<<<|<<-?|[<>]&|>[>|]?|<>?)"
C_ESCAPE = r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|([0-7]{1,3})|(.))"


class Command:
    def __init__(self, *, piped: bool = False) -> None:
        self.words: list[str] = []
        self.redirects: list[tuple[str, str]] = []  # (operator, target); a heredoc is ("<<<", its text)
        self.nested: list[list[Command]] = []  # groups and substitutions
        self.piped = piped  # reads the output of the command before it
        self.checked = False  # followed by && or ||


class Parser:
    """`tick` is called for each word, and raises when time has run out."""

    def __init__(self, text: str, dialect: str, tick: Callable[[], None], depth: int = 0) -> None:
        self.tick = tick
        self.text, self.at, self.dialect, self.depth = text.replace(MARK, ""), 0, dialect, depth
        self.ordinary = re.compile(ORDINARY[dialect]).match
        self.heredocs: list[tuple[Command, str, bool, bool]] = []
        self.arithmetic = False
        self.bare: list[str] = []  # the unquoted start of each word that has one: evidence of the dialect
        self.has_heredoc = False

    def commands(self, closer: str = "") -> list[Command]:
        """Read up to the closing bracket, or to the end."""
        self._deepen(1)
        text, found = self.text, [Command()]
        while self.at < len(text):
            command, char = found[-1], text[self.at]
            if char in BLANKS[self.dialect]:
                self.at += 1
            elif char == closer:
                self.at += 1
                break
            elif self._comment(char, command) or (char in "<>&*0123456789" and self._redirect(command)):
                continue
            elif char in ";&|\n)" or (char == "}" and self.dialect == POWERSHELL):
                self._separator(found)
            elif (word := self._word(command)) is not None:
                opens_body = word == "{" and (command.nested or command.words[:1] == ["function"])
                if opens_body and self.dialect == POSIX and len(command.words) < 3:
                    found[-1:] = [Command()] if not any(command.nested) else [command, Command()]
                else:
                    command.words.append(word)
        self._deepen(-1)
        return [command for command in found if command.words or command.redirects or command.nested]

    def _deepen(self, step: int) -> None:
        self.depth += step
        if self.depth > MAX_DEPTH:
            raise TooLargeError(f"nested more than {MAX_DEPTH} deep")

    def _until(self, end: str, skip: int = 0) -> str:
        """Return the text up to `end`, and move past it."""
        start = self.at + skip
        stop = self.text.find(end, start)
        self.at = len(self.text) if stop < 0 else stop + len(end)
        return self.text[start : len(self.text) if stop < 0 else stop]

    def _comment(self, char: str, command: Command) -> bool:
        if self.dialect == POWERSHELL and self.text.startswith("<#", self.at):
            self._until("#>")
            return True
        if self.dialect == CMD:
            begins = not command.words and self.text[self.at : self.at + 5].lower().startswith(("::", "rem ", "@rem "))
        else:
            begins = char == "#" and not self.arithmetic
        if begins:
            end = self.text.find("\n", self.at)
            self.at = len(self.text) if end < 0 else end
        return begins

    def _separator(self, found: list[Command]) -> None:
        pair, last = self.text[self.at : self.at + 2], found[-1]
        last.checked |= pair in ("&&", "||")
        self.at += 2 if pair in ("&&", "||", "|&") else 1
        if pair[0] == "\n":
            self._heredoc_bodies()
        if last.words or last.redirects or last.nested:  # otherwise a pipe carries on over the line break
            found.append(Command(piped=pair[0] == "|" and pair != "||"))

    def _redirect(self, command: Command) -> bool:
        if "<" not in (ahead := self.text[self.at : self.at + 4]) and ">" not in ahead:
            return False
        match = re.compile(REDIRECT).match(self.text, self.at)
        if not match or (self.dialect == POSIX and self.text.startswith(("<(", ">("), match.start(1))):
            return False
        self.at = match.end()
        while self.text[self.at : self.at + 1] in (" ", "\t"):
            self.at += 1
        start, operator = self.at, match[1]
        target = self._word(command) or ""
        if self.arithmetic:
            return True
        if operator in ("<<", "<<-"):
            self.has_heredoc = True
            self.heredocs.append((command, target, self.text[start : self.at] == target, operator == "<<-"))
        elif not (operator.endswith("&") and (target.isdigit() or target == "-")):
            command.redirects.append(("2>" if match[0][0] == "2" else operator, target))
        return True

    def _heredoc_bodies(self) -> None:
        pending, self.heredocs = self.heredocs, []
        for command, delimiter, expands, strips_tabs in pending:
            lines = []
            while self.at < len(self.text):
                line = self._until("\n").rstrip("\r")
                line = line.lstrip("\t") if strips_tabs else line
                if line == delimiter:
                    break
                if line.startswith(delimiter + ")") and self.depth > 1:  # bash accepts "EOF)" in $(...)
                    self.at = self.text.rfind(line, 0, self.at) + len(delimiter)
                    break
                lines.append(line)
            body = "\n".join(lines)
            if expands:
                body = Parser(body, self.dialect, self.tick, self.depth)._quoted(command, "")
            command.redirects.append(("<<<", body))

    def _word(self, command: Command) -> str | None:
        """Read one word. Return None for a group or block, which is no argument."""
        text, posix, start = self.text, self.dialect == POSIX, self.at
        parts: list[str] = []
        while True:
            self.tick()
            run = self.ordinary(text, self.at)
            assert run
            parts.append(run[0])
            self.at = run.end()
            char, following = text[self.at : self.at + 1], text[self.at + 1 : self.at + 2]
            if len(parts) == 1 and char in ("\\", "$", "`"):
                self.bare.append(text[start : self.at + 6])
            if char == ESCAPE[self.dialect]:
                self.at += 3 if text.startswith("\r\n", self.at + 1) else 2
                if following not in ("\n", "\r"):
                    parts.append(following)
                elif len(parts) == 1 and not parts[0]:
                    return None
            elif char in ("'", '"'):
                parts.append(self._string(command, parts))
            elif char in ("$", "`"):
                parts.append(self._expansion(command, ""))
            elif posix and char in ("<", ">") and following == "(":
                self.at += 1
                parts.append(self._nest(command, ")", '"'))
            elif char in ("(", "{"):
                if not self._bracket(command, parts, is_first=self.at == start):
                    return "".join(parts) or None
            else:
                return "".join(parts)
            self.at = min(self.at, len(text))

    def _bracket(self, command: Command, parts: list[str], *, is_first: bool) -> bool:
        """Read a bracket in or before a word, and tell whether the word goes on."""
        before, char = parts[-1][-1:], self.text[self.at]
        reference = self._nest(command, ")" if char == "(" else "}", "")
        if self.dialect == POSIX and before == "=":  # an array: its words are values
            for row in command.nested[-1]:
                row.words.insert(0, "echo")
        elif self.dialect == POSIX and before and before in "!@*+?":  # an extended glob
            command.nested.pop()
            parts[-1], reference = parts[-1][:-1], "*" if before != "@" else "?*?"
        elif self.dialect == POWERSHELL and char == "(" and (command.words or not is_first):
            parts[-1] = parts[-1].removesuffix("@")
        elif self.dialect == CMD and command.words[-1:] == ["in"]:
            for row in command.nested[-1]:
                row.words.insert(0, "echo")
        else:
            return False
        parts.append(reference)
        return True

    def _nest(self, command: Command, closer: str, quote: str) -> str:
        outer, self.arithmetic = self.arithmetic, self.dialect == POSIX and self._is_arithmetic()
        self.at += 1
        command.nested.append(self.commands(closer))
        self.arithmetic = outer
        return f"{MARK}{quote}#{len(command.nested) - 1}{MARK}"

    def _is_arithmetic(self) -> bool:
        """In (( )), << shifts and # gives a base: neither hides the text after it."""
        return self.text.startswith("((", self.at) or (self.arithmetic and self.text[self.at - 1] != "$")

    def _string(self, command: Command, parts: list[str]) -> str:
        quote = self.text[self.at]
        if self.dialect == POWERSHELL and parts[-1].endswith("@") and self.text[self.at + 1 : self.at + 2] in "\r\n":
            parts[-1] = parts[-1][:-1]  # a here-string
            body = self._until(f"\n{quote}@", 1).strip("\r\n")
            return body if quote == "'" else Parser(body, self.dialect, self.tick, self.depth)._quoted(command, "")
        doubled = self.dialect == POWERSHELL and len(parts) > 1 and self.text[self.at - 1] == quote
        if quote == "'" or self.dialect == CMD:
            return quote * doubled + self._until(quote, 1)
        self.at += 1
        return quote * doubled + self._quoted(command, '"')

    def _quoted(self, command: Command, end: str) -> str:
        """Read the inside of double quotes, or (with no `end`) of a heredoc."""
        special, escape, parts = re.compile(r'["$`\\]').search, ESCAPE[self.dialect], []
        while match := special(self.text, self.at):
            parts.append(self.text[self.at : match.start()])
            char, following, self.at = match[0], self.text[match.end() : match.end() + 1], match.start()
            if char == end:
                self.at += 1
                return "".join(parts)
            if char == escape and following and (self.dialect != POSIX or following in "$`\\\n" + end):
                parts.append("\n" if following == "n" else following.strip("\n"))
                self.at += 2
            elif char == "$" or (char == "`" and self.dialect == POSIX):
                parts.append(self._expansion(command, '"'))
            else:
                parts.append(char)
                self.at += 1
        rest, self.at = self.text[self.at :], len(self.text)
        return "".join(parts) + rest

    def _expansion(self, command: Command, quote: str) -> str:
        """Read what begins with $ or a backtick."""
        if self.text[self.at] == "`":
            inner = re.sub(r"\\([`$\\])", r"\1", self._escaped_until("`"))
            command.nested.append(Parser(inner, POSIX, self.tick, self.depth).commands())
            return f"{MARK}{quote}#{len(command.nested) - 1}{MARK}"
        self.at += 1
        char = self.text[self.at : self.at + 1]
        if char == "(":
            return self._nest(command, ")", quote)
        if char == "{":
            return f"{MARK}{quote}{self._braced(command)}{MARK}"
        if char == "'" and not quote and self.dialect == POSIX:
            return unescape(self._escaped_until("'"))
        pattern = r"[A-Za-z_]\w*|[\d@*#?$!-]" if self.dialect == POSIX else r"(?:[A-Za-z]+:(?=\w))?\w+"
        name = re.compile(pattern, re.ASCII).match(self.text, self.at)
        if not name:
            return "" if char == '"' and not quote else "$"
        self.at = name.end()
        return f"{MARK}{quote}{name[0].replace('#', '$')}{MARK}"

    def _braced(self, command: Command) -> str:
        """Read ${...}, in which there may be more expansions."""
        self._deepen(1)
        parts, self.at = [], self.at + 1
        while (match := re.compile("[}$`]").search(self.text, self.at)) and match[0] != "}":
            parts.append(self.text[self.at : match.start()] + "\n")
            self.at = match.start()
            self._expansion(command, '"')
        self._deepen(-1)
        return ("".join(parts) + self._until("}")).lstrip('#"')

    def _escaped_until(self, end: str) -> str:
        start = self.at = self.at + 1
        while self.at < len(self.text) and self.text[self.at] != end:
            self.at += 2 if self.text[self.at] == "\\" else 1
        inner, self.at = self.text[start : self.at], min(self.at + 1, len(self.text))
        return inner


def unescape(text: str) -> str:
    """Resolve the backslash escapes of $'...', printf and most languages' strings."""

    def character(match: re.Match[str]) -> str:
        if match[4]:
            return {"n": "\n", "t": "\t", "r": "\r"}.get(match[4], match[4] if match[4] in "\\'\"" else match[0])
        return chr(int(match[3], 8) if match[3] else int(match[1] or match[2], 16)).strip(MARK)

    return re.sub(C_ESCAPE, character, text) if "\\" in text else text
