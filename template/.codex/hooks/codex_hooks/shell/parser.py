"""Splits POSIX shell, PowerShell or cmd text into commands. It expands nothing.

Broken syntax is read as far as it goes, since a shell runs the lines before a mistake.
"""

from __future__ import annotations

from collections.abc import Callable

from ..core.records import Record
from .syntax import CMD, HEREDOC, POSIX, POWERSHELL, Command
from .words import WordReader

BLANKS = {POSIX: " \t\r", POWERSHELL: " \t\r,", CMD: " \t\r;"}
SEPARATORS = {POSIX: ";&|\n)", POWERSHELL: ";&|\n)}", CMD: ";&|\n)"}
REDIRECTS = ("<<<", "<<-", "<<", "<&", ">&", ">>", ">|", ">", "<>", "<")
CMD_COMMENTS = ("::", "rem ", "@rem ")
DIGITS = "0123456789"
MAX_STREAM_DIGITS = 3


class Heredoc(Record):
    command: Command
    delimiter: str
    expands: bool
    strips_tabs: bool


class Parser(WordReader):
    def __init__(
        self, text: str, dialect: str, tick: Callable[[], None], depth: int = 0
    ) -> None:
        super().__init__(text, dialect, tick, depth)
        self.has_heredoc = False
        self._heredocs: list[Heredoc] = []  # their bodies begin on the next line

    def commands(self, closer: str = "") -> list[Command]:
        """Read up to the closing bracket, or to the end."""
        self.deepen(1)
        found = [Command(self.at)]
        while char := self.peek():
            if char == closer:
                self.skip(1)
                break
            if char in BLANKS[self.dialect]:
                self.at += 1
            elif self._comment(char, found[-1]):
                continue
            elif char in "<>&*0123456789" and self._redirect(found[-1]):
                found[-1].end = self.at
            elif char in SEPARATORS[self.dialect]:
                self._separator(found)
            else:
                self._argument(found)
        self.deepen(-1)
        return [command for command in found if not command.is_empty()]

    def _argument(self, found: list[Command]) -> None:
        command = found[-1]
        word = self.word(command)
        command.end = self.at
        if word == "{" and self._defines_function(command):
            if not any(command.nested):
                found.pop()
            found.append(Command(self.at))
        elif word is not None:
            command.words.append(word)

    def _defines_function(self, command: Command) -> bool:
        has_head = bool(command.nested) or command.words[:1] == ["function"]
        return has_head and self.dialect == POSIX and len(command.words) < 3

    def _comment(self, char: str, command: Command) -> bool:
        if self.dialect == POWERSHELL and self.sees("<#"):
            self.until("#>")
            return True
        if self.dialect == CMD:
            start = self.text[self.at : self.at + len("@rem ")].lower()
            begins = not command.words and start.startswith(CMD_COMMENTS)
        else:
            begins = char == "#" and not self.arithmetic
        if begins:
            end = self.text.find("\n", self.at)
            self.at = len(self.text) if end < 0 else end
        return begins

    def _separator(self, found: list[Command]) -> None:
        separator = self.text[self.at : self.at + 2]
        if separator not in ("&&", "||", "|&"):
            separator = separator[0]
        self.skip(len(separator))
        if separator == "\n":
            self._heredoc_bodies()
        if found[-1].is_empty():  # a pipe carries on over a line break
            found[-1].start = self.at
        else:
            found[-1].followed_by = separator
            found.append(Command(self.at, piped=separator in ("|", "|&")))

    def _redirect(self, command: Command) -> bool:
        stream, operator = self._redirect_operator()
        if not operator or self.sees_process_substitution(len(stream)):
            return False
        self.skip(len(stream) + len(operator))
        while self.peek() in (" ", "\t"):
            self.skip(1)
        start = self.at
        target = self.word(command) or ""
        joins_streams = operator.endswith("&") and (target.isdigit() or target == "-")
        if self.arithmetic or joins_streams:
            return True
        if operator in ("<<", "<<-"):
            self.has_heredoc = True
            heredoc = Heredoc(
                command=command,
                delimiter=target,
                expands=self.text[start : self.at] == target,  # it had no quotes
                strips_tabs=operator == "<<-",
            )
            self._heredocs.append(heredoc)
        else:
            command.redirects.append(("2>" if stream[:1] == "2" else operator, target))
        return True

    def _redirect_operator(self) -> tuple[str, str]:
        """Return the stream, such as the 2 of 2>, and the operator, if one follows."""
        start = self.text[self.at : self.at + MAX_STREAM_DIGITS]
        stream = start[: len(start) - len(start.lstrip(DIGITS))]
        if start[0] in "&*":
            stream = start[0]
        for operator in REDIRECTS:
            if self.sees(stream + operator):
                return stream, operator
        return "", ""

    def _heredoc_bodies(self) -> None:
        while self._heredocs:
            heredoc = self._heredocs.pop(0)
            body = self._heredoc_body(heredoc)
            if heredoc.expands:
                body = self.expanded(heredoc.command, body)
            heredoc.command.redirects.append((HEREDOC, body))

    def _heredoc_body(self, heredoc: Heredoc) -> str:
        lines = []
        while self.peek():
            line = self.until("\n").rstrip("\r")
            if heredoc.strips_tabs:
                line = line.lstrip("\t")
            if line == heredoc.delimiter:
                break
            if line.startswith(heredoc.delimiter + ")") and self.depth > 1:
                # bash accepts "EOF)" inside $(...)
                self.at = self.text.rfind(line, 0, self.at) + len(heredoc.delimiter)
                break
            lines.append(line)
        return "\n".join(lines)
