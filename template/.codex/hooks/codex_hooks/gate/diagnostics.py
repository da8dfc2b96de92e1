"""Reads any linter's or test runner's text output as a list of problems."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from itertools import islice
from types import SimpleNamespace

from ..core.project import Project
from .readers import output
from .readers.lines import plain_lines
from .state import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass

MAX_PROBLEMS = 25_000
MAX_REMARKS = 200
MAX_LINES = 400_000
MAX_LINE = 2_000
MAX_SOURCE = 2_000_000
NEIGHBOURS = 4

NO_NEWS = re.compile(
    r"\s*(?:[✓✔√] |(?:ok|PASS|> |\$ |npm (?:error|warn))|(?:\S+ )?[.sxXFE]+ *(?:\[ *\d+%\])?$|\W*$)"
)
VOLATILE = re.compile(
    r"\[\*\]|\b(?:\d[\dT:_.-]*(?:Z|[mµn]?s)?|0x[\da-f]+|[\da-f]{8,}|tmp\w{6,})\b"
)


class Problem:
    """`marks` identify it without any text: hashes of its message, its source line, the lines before and
    the lines after (nearest first), and then its line number."""

    __slots__ = ("marks", "path", "text")

    def __init__(self, path: str, text: str, marks: list[str]) -> None:
        self.path, self.text, self.marks = path, text, marks


class Report(SimpleNamespace):
    code: int
    problems: list[Problem]
    remarks: list[
        str
    ]  # hashes of the other sentences, which may come from a step that we cannot read
    readable: bool = True  # if not, each line stands for a problem
    total: int = 0  # what the tool's own summary says
    capped: bool = False  # the tool, or we, left problems out
    stopped: bool = False  # the tool gave up at these problems


def read(project: Project, cwd: str, code: int, data: bytearray) -> Report:
    files = _Files(project, cwd)
    reading = output.read(data, lambda package, name: files.find(name, package), {})
    found = [
        (f.path, f.place, f.message)
        for f in reading.found
        if not f.is_vague or files.exists(f.path)
    ]
    news = (line for line in plain_lines(data) if not NO_NEWS.match(line))
    readable = bool(found) or not code
    rows = (
        found if readable else [("", "", line) for line in islice(news, MAX_PROBLEMS)]
    )
    return Report(
        code=code,
        problems=[files.problem(*row) for row in rows],
        remarks=list(map(digest, reading.remarks)),
        readable=readable,
        total=reading.total,
        capped=reading.capped,
        stopped=reading.stopped,
    )


class _Files:
    """The files that output names, and hashes of their lines."""

    def __init__(self, project: Project, cwd: str) -> None:
        self.project, self.cwd = project, cwd
        self.find = lru_cache(4096)(self._find)
        self.source = lru_cache(4)(self._source)
        self.mark = lru_cache(64)(
            lambda line: digest(b"".join(line[:MAX_LINE].split()))[:6]
        )

    def exists(self, path: str) -> bool:
        return os.path.isfile(os.path.join(self.project.root, path))

    def _find(self, name: str, package: str) -> str:
        """Return the name as a path from the root, or "" if it does not look like a file's."""
        path = self.project.relative(
            os.path.join(self.project.root, self.cwd, package, name)
        )
        plausible = (
            re.fullmatch(r"(?:[\w@.+~-]+|[\w@.+~:-]*[/\\][^:|│]*)\.[A-Za-z]\w*", name)
            and "://" not in name
        )
        return path if plausible or self.exists(path) else ""

    def _source(self, path: str) -> list[bytes]:
        try:
            with open(
                os.path.join(self.project.root, path) if self.exists(path) else "", "rb"
            ) as file:
                return file.read(MAX_SOURCE).split(b"\n")
        except OSError:
            return []

    def problem(self, path: str, place: str, message: str) -> Problem:
        number, message = (
            int(place.partition(":")[0][:9] or 0),
            " ".join(message.split()),
        )
        lines = self.source(path) if number else []
        before, after = (
            lines[max(number - 10, 0) : number - 1][::-1],
            lines[number : number + 9],
        )
        marks = [
            digest(VOLATILE.sub("", message.replace(path, "")).replace(" ", "")),
            "".join(map(self.mark, lines[number - 1 : number])),
            *(
                ",".join(
                    [self.mark(line) for line in near if line.strip()][:NEIGHBOURS]
                )
                for near in (before, after)
            ),
            str(number),
        ]
        return Problem(
            path, f"{path}:{place}".rstrip(":") + ": " * bool(path) + message, marks
        )
