"""One program call, with its folder and what it is piped to."""

from __future__ import annotations

import os

from ..project import up_to_top
from .shell import POSIX

UNKNOWN = "\x01"  # stands in a word for a value that only running the command would give
MAX_PATH = 4096
ECHO = {"echo", "printf", "write-output", "write-host"}
FD = ("fd", "fdfind")
NOUNS = ("item", "childitem", "content", "location", "object", "expression")  # mark a cmdlet in any letter case
GLUED = ("rd", "rmdir", "del", "erase", "cd", "cmd")
SOME = "some-files"  # a name for whatever a filter selects


class Call:
    def __init__(self, words: list[str], cwd: str, dialect: str, source: Call | None) -> None:
        self.cwd, self.dialect = cwd, dialect
        self.source = source  # piped into this call
        self.sink: Call | None = None  # takes this call's output: through a pipe, as an argument, or as its wrapper
        self.inner: Call | None = None  # what a wrapper runs
        self.redirects: list[tuple[str, str]] = []
        self.set_words(words)

    def set_words(self, words: list[str]) -> None:
        words = unglued(words)
        self.words, self.args = words, words[1:]
        self.name = program(words[0]) if words else ""

    def starts(self, words: list[str], cwd: str = "") -> Call:
        """Return a call that this one makes."""
        call = Call(words, locate(cwd, self) if cwd else self.cwd, self.dialect, self.source)
        call.redirects = [redirect for redirect in self.redirects if redirect[0].startswith("<")]
        return call

    def stdin(self) -> str:
        """Return the text that the call reads, as far as it is known."""
        documents = [text for operator, text in self.redirects if operator == "<<<"]
        return documents[-1] if documents else "\n".join(self.source.output()) if self.source else UNKNOWN

    def output(self) -> list[str]:
        from .predict import output

        return output(self)


def unglued(words: list[str]) -> list[str]:
    """Separate the switches that cmd lets touch a name, as in rd/s/q."""
    name, slash, switches = "".join(words[:1]).partition("/")
    glued = name.lower() in GLUED and all(len(letter) == 1 for letter in switches.split("/"))
    return [name, slash + switches, *words[1:]] if glued else words


def is_cmdlet(word: str) -> bool:
    verb, _, noun = word.partition("-")
    return (verb.istitle() and verb.isalpha() and noun[:1].isupper() and noun.isalpha()) or noun.lower() in NOUNS


def program(word: str) -> str:
    """Return a program's name without its folder, letter case or Windows suffix."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().lstrip("@").partition("@")[0]
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat", ".com", ".ps1")) else name


def locate(path: str, call: Call) -> str:
    """Return a path from the call's folder. `..` stays in it, as it may follow a symlink."""
    has_drive = path[1:2] == ":" and path[0].isalpha() and path[2:3] in ("", "/", "\\")
    if call.dialect != POSIX or has_drive:
        path = path.replace("\\", "/")
    if path.startswith("~"):
        head, slash, rest = path.partition("/")
        path = (
            {"~": os.path.expanduser("~"), "~+": call.cwd, "~-": UNKNOWN}.get(head, f"/home/{head[1:]}") + slash + rest
        )
    elif has_drive and os.sep == "/":
        path = f"/{path}"  # somewhere else, on a system that has no drives
    path = path if path.startswith(UNKNOWN) else os.path.join(call.cwd, path)
    return path if len(path) <= MAX_PATH else UNKNOWN


def top_of(folder: str) -> str:
    return "".join(up_to_top(os.path.normpath(folder))[-1:]) or UNKNOWN
