"""Reads one word: its quotes, escapes and expansions."""

from __future__ import annotations

import re
from collections.abc import Callable

from .cursor import Cursor
from .syntax import CMD, POSIX, POWERSHELL, Command, reference, unescape

ESCAPE = {POSIX: "\\", POWERSHELL: "`", CMD: "^"}
BLANKS = " \t\r\n"
SPECIAL = {
    POSIX: BLANKS + ";&|<>()'\"`$\\",
    POWERSHELL: BLANKS + ";&|<>(){},'\"`$",
    CMD: BLANKS + ';&|<>()"^',
}
VARIABLE = {
    POSIX: r"[A-Za-z_]\w*|[\d@*#?$!-]",
    POWERSHELL: r"(?:[A-Za-z]+:(?=\w))?\w+",
}
EXTENDED_GLOBS = {"!": "*", "*": "*", "+": "*", "?": "*", "@": "?*?"}
SAMPLE_LENGTH = 6  # enough to see $env:


class WordReader(Cursor):
    def __init__(
        self, text: str, dialect: str, tick: Callable[[], None], depth: int = 0
    ) -> None:
        super().__init__(text, dialect, tick, depth)
        # The text with a blank for each special character: quicker than compiling.
        blanks = dict.fromkeys(map(ord, SPECIAL[dialect]), " ")
        self._runs = self.text.translate(blanks) + " "
        self.arithmetic = False  # inside (( )), where << and # hide nothing
        self.bare: list[str] = []  # unquoted starts of words: evidence of the dialect

    def commands(self, closer: str = "") -> list[Command]:
        """Read up to the closing bracket. A word may hold whole commands."""
        raise NotImplementedError

    def word(self, command: Command) -> str | None:
        """Read one word. Return None for a group or block, which is no argument."""
        start = self.at
        parts = [self._run()]
        if self.peek() in ("\\", "$", "`"):
            self.bare.append(self.text[start : self.at + SAMPLE_LENGTH])
        while True:
            char = self.peek()
            if char == ESCAPE[self.dialect]:
                parts.append(self._escaped())
                if parts == ["", ""]:  # only a line continuation
                    return None
            elif char in ("'", '"'):
                self._string(command, parts)
            elif char in ("$", "`"):
                parts.append(self._expansion(command, ""))
            elif self.sees_process_substitution():
                self.skip(1)
                parts.append(self._nest(command, '"'))
            elif char not in ("(", "{"):
                return "".join(parts)
            elif not self._bracket(command, parts, is_first=self.at == start):
                return "".join(parts) or None
            parts.append(self._run())

    def sees_process_substitution(self, ahead: int = 0) -> bool:
        opens = self.text.startswith(("<(", ">("), self.at + ahead)
        return opens and self.dialect == POSIX

    def expanded(self, command: Command, body: str) -> str:
        """Read a heredoc or here-string in which expansions count."""
        return self._inner(body)._quoted(command, "")

    def _inner(self, text: str) -> WordReader:
        return type(self)(text, self.dialect, self.tick, self.depth)

    def _run(self) -> str:
        self.tick()
        start = self.at
        self.at = self._runs.index(" ", start)
        return self.text[start : self.at]

    def _escaped(self) -> str:
        self.skip(1)
        char = self.peek()
        self.skip(2 if self.sees("\r\n") else 1)
        return char.strip("\r\n")

    def _bracket(self, command: Command, parts: list[str], *, is_first: bool) -> bool:
        """Read a bracket in or before a word, and tell whether the word goes on."""
        before = parts[-1][-1:] if self.dialect == POSIX else ""
        is_argument = self.sees("(") and (bool(command.words) or not is_first)
        value = self._nest(command, "")
        if before in EXTENDED_GLOBS:
            command.nested.pop()
            parts[-1] = parts[-1][:-1]
            value = EXTENDED_GLOBS[before]
        elif self.dialect == POWERSHELL and is_argument:
            parts[-1] = parts[-1].removesuffix("@")
        elif before == "=" or (self.dialect == CMD and command.words[-1:] == ["in"]):
            for row in command.nested[-1]:  # an array: its words are values
                row.words.insert(0, "echo")
        else:
            return False
        parts.append(value)
        return True

    def _nest(self, command: Command, quote: str) -> str:
        closer = ")" if self.sees("(") else "}"
        outer = self.arithmetic
        goes_on = outer and self.text[self.at - 1] != "$"
        self.arithmetic = self.dialect == POSIX and (self.sees("((") or goes_on)
        self.skip(1)
        inner = self.commands(closer)
        self.arithmetic = outer
        return command.nest(inner, quote)

    def _string(self, command: Command, parts: list[str]) -> None:
        quote = self.peek()
        is_doubled = len(parts) > 1 and self.text[self.at - 1] == quote
        self.skip(1)
        if self.dialect == POWERSHELL:
            if parts[-1].endswith("@") and self.peek() in "\r\n":
                parts[-1] = parts[-1][:-1]
                parts.append(self._here_string(command, quote))
                return
            if is_doubled:
                parts.append(quote)
        if quote == "'" or self.dialect == CMD:
            parts.append(self.until(quote))
        else:
            parts.append(self._quoted(command, '"'))

    def _here_string(self, command: Command, quote: str) -> str:
        body = self.until(f"\n{quote}@").strip("\r\n")
        return body if quote == "'" else self.expanded(command, body)

    def _quoted(self, command: Command, end: str) -> str:
        """Read the inside of double quotes, or (with no `end`) of a heredoc."""
        special = re.compile(r'["$`\\]').search
        parts = []
        while match := special(self.text, self.at):
            parts.append(self.text[self.at : match.start()])
            self.at = match.start()
            if match[0] == end:
                self.skip(1)
                return "".join(parts)
            parts.append(self._special_in_quotes(command, end))
        parts.append(self.text[self.at :])
        self.at = len(self.text)
        return "".join(parts)

    def _special_in_quotes(self, command: Command, end: str) -> str:
        char = self.peek()
        following = self.peek(1)
        can_be_escaped = self.dialect != POSIX or following in "$`\\\n" + end
        if char == ESCAPE[self.dialect] and following and can_be_escaped:
            self.skip(2)
            return "\n" if following == "n" else following.strip("\n")
        if char == "$" or (char == "`" and self.dialect == POSIX):
            return self._expansion(command, '"')
        self.skip(1)
        return char

    def _expansion(self, command: Command, quote: str) -> str:
        """Read what begins with $ or a backtick."""
        if self.sees("`"):
            text = re.sub(r"\\([`$\\])", r"\1", self.escaped_until("`"))
            return command.nest(self._inner(text).commands(), quote)
        self.skip(1)
        if self.sees("("):
            return self._nest(command, quote)
        if self.sees("{"):
            return reference(self._braced(command), quote)
        if self.sees("'") and not quote and self.dialect == POSIX:
            return unescape(self.escaped_until("'"))
        variable = re.compile(VARIABLE[self.dialect], re.ASCII)
        if name := variable.match(self.text, self.at):
            self.at = name.end()
            return reference(name[0].replace("#", "$"), quote)
        return "" if self.sees('"') and not quote else "$"

    def _braced(self, command: Command) -> str:
        """Read ${...}, in which there may be more expansions."""
        self.deepen(1)
        self.skip(1)
        special = re.compile("[}$`]").search
        parts = []
        while (match := special(self.text, self.at)) and match[0] != "}":
            parts.append(self.text[self.at : match.start()] + "\n")
            self.at = match.start()
            self._expansion(command, '"')
        self.deepen(-1)
        parts.append(self.until("}"))
        return "".join(parts).lstrip('#"')
