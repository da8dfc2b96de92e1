"""One program call, with its folder and what it is piped to."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from ..core.access import UNKNOWN
from ..core.records import Record
from ..core.text import first
from .syntax import HEREDOC, POSIX

MAX_PATH = 4096
SOME = "some-files"  # a name for whatever a filter selects
WINDOWS_SUFFIXES = (".exe", ".cmd", ".bat", ".com", ".ps1")
# These mark a cmdlet in any letter case.
NOUNS = ("item", "childitem", "content", "location", "object", "expression")
TAKE_GLUED_SWITCHES = ("rd", "rmdir", "del", "erase", "cd", "cmd")


class Script(Record):
    """Text that a shell will run."""

    text: str
    dialect: str = POSIX
    args: Sequence[str] = ()  # $0, $1 and so on
    same_shell: bool = False
    stops_at_errors: bool = False


class Session:
    """What the calls of one command line share."""

    def __init__(self, predict: Callable[[Call], list[str]]) -> None:
        self.predict = predict
        self.written: dict[str, Call] = {}  # file -> the call whose output went there


class Call:
    def __init__(
        self, session: Session, cwd: str, dialect: str, source: Call | None = None
    ) -> None:
        self.session = session
        self.cwd = cwd
        self.dialect = dialect
        self.source = source  # piped into this call
        self.sink: Call | None = None  # takes its output: a pipe, a word or a wrapper
        self.inner: Call | None = None  # what a wrapper runs
        self.redirects: list[tuple[str, str]] = []
        self.is_remote = False  # it runs in a container
        self.has_failed = False
        self.absent = ""  # a file that does not exist if this runs
        self.set_words([])

    def set_words(self, words: list[str]) -> None:
        self.words = unglued(words)
        self.name = program_name(first(self.words))
        self.args = self.words[1:]

    def starts(self, words: list[str], folder: str = "") -> Call:
        """Return a call that this one makes."""
        cwd = self.locate(folder) if folder else self.cwd
        call = Call(self.session, cwd, self.dialect, self.source)
        call.set_words(words)
        call.is_remote = self.is_remote
        call.absent = self.absent
        call.redirects = [pair for pair in self.redirects if pair[0].startswith("<")]
        return call

    def starts_remotely(self, words: list[str]) -> Call:
        call = self.starts(words)
        call.is_remote = True
        return call

    def output(self) -> list[str]:
        """Return what it would print. Files are globs, in which ** means a search."""
        return [""] if self.has_failed else self.session.predict(self)

    def stdin(self) -> str:
        """Return the text that the call reads, as far as it is known."""
        for operator, text in reversed(self.redirects):
            if operator == HEREDOC:
                return text
        return "\n".join(self.source.output()) if self.source else UNKNOWN

    def inputs(self) -> list[str]:
        return [path for operator, path in self.redirects if operator == "<"]

    def outputs(self) -> list[str]:
        return [path for operator, path in self.redirects if ">" in operator]

    def script_at(self, path: str) -> str:
        """Return what an earlier call wrote to a file that is now run, or ""."""
        writer = self.session.written.pop(self.locate(path.removeprefix("./")), None)
        return "\n".join(writer.output()) if writer else ""

    def locate(self, path: str) -> str:
        """Return a path from the call's folder. `..` stays: it may follow a symlink."""
        has_drive = path[:1].isalpha() and path[1:3] in (":", ":/", ":\\")
        if self.dialect != POSIX or has_drive:
            path = path.replace("\\", "/")
        if path.startswith("~"):
            head, slash, rest = path.partition("/")
            path = self._tilde(head) + slash + rest
        elif has_drive and os.sep == "/":
            path = f"/{path}"  # somewhere else, on a system that has no drives
        if not path.startswith(UNKNOWN):
            path = os.path.join(self.cwd, path)
        return path if len(path) <= MAX_PATH else UNKNOWN

    def _tilde(self, head: str) -> str:
        known = {"~": os.path.expanduser("~"), "~+": self.cwd, "~-": UNKNOWN}
        return known.get(head, f"/home/{head[1:]}")


def unglued(words: list[str]) -> list[str]:
    """Separate the switches that cmd lets touch a name, as in rd/s/q."""
    name, slash, switches = first(words).partition("/")
    if name.lower() not in TAKE_GLUED_SWITCHES:
        return words
    if all(len(letter) == 1 for letter in switches.split("/")):
        return [name, slash + switches, *words[1:]]
    return words


def is_cmdlet(word: str) -> bool:
    verb, _, noun = word.partition("-")
    if noun.lower() in NOUNS:
        return True
    return verb.istitle() and noun[:1].isupper() and (verb + noun).isalpha()


def program_name(word: str) -> str:
    """Return a program's name without its folder, case, version or Windows suffix."""
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    name = name.lstrip("@").partition("@")[0]
    return name.rpartition(".")[0] if name.endswith(WINDOWS_SUFFIXES) else name
