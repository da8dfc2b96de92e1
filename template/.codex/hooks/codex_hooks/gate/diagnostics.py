"""Reads any linter's or test runner's text output as a list of problems."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from itertools import islice
from types import SimpleNamespace

from ..project import Project
from .state import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_PROBLEMS = 25_000
MAX_REMARKS = 200
MAX_LINES = 400_000
MAX_LINE = 2_000
MAX_SOURCE = 2_000_000
NEIGHBOURS = 4

ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x00-\x08\x0b-\x1f\x7f]")
PNPM_PREFIX = re.compile(r"(\S+) [\w:.-]+(\$|:)(?: |$)")  # packages/a lint: ...
ARROW = re.compile(r"\s*(?:--> |,-\[|╭─\[|┌─ )")  # the message is on the line above
LOCATED = re.compile(r"(.+?)(?::cell \d+)?(?::(\d+(?::\d+)?)|\((\d+,\d+)\))(?:[:\s\]][:\s-]*(.*)|$)")
ROW = re.compile(r"\s+(\d+:\d+)\s+(.+)")  # the file is on a line above
WHOLE_FILE = re.compile(r"(?i)(?:\[(?:warn|error)\] |would reformat:? )(.+)|(.+) \w+ ━")
FAILURE = re.compile(r"\s*(?:FAIL(?:ED)?\b|ERROR\b|--- FAIL|not ok\b|[✗✕●] |[eE]rror(?:\[\w+\])?: )")
NO_NEWS = re.compile(r"\s*(?:[✓✔√] |(?:ok|PASS|> |\$ |npm (?:error|warn))|(?:\S+ )?[.sxXFE]+ *(?:\[ *\d+%\])?$|\W*$)")
REMARK = re.compile(r"(?!help:|note:|[Ww]arning:|Checking )[A-Za-z][^\d ]* \D*")  # a count would make it a summary
TOTAL = re.compile(r"(?<![\d.])(\d{1,9}) (?:error|problem|issue|violation|fail)|not shown: (\d{1,9})")
VOLATILE = re.compile(r"\[\*\]|\b(?:\d[\dT:_.-]*(?:Z|[mµn]?s)?|0x[\da-f]+|[\da-f]{8,}|tmp\w{6,})\b")
STOPS_EARLY = re.compile(
    r"RUN_FIRST_FAIL|stopping after \d+ fail|prevented further checking|during collection|error TS1(?:005|109|128)"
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
    remarks: list[str]  # hashes of the other sentences, which may come from a step that we cannot read
    readable: bool = True  # if not, each line stands for a problem
    total: int = 0  # what the tool's own summary says
    capped: bool = False  # the tool, or we, left problems out
    stopped: bool = False  # the tool gave up at these problems


def clean(raw: bytes | bytearray) -> str:
    return ESCAPES.sub("", raw.decode(errors="replace"))


def read(project: Project, cwd: str, code: int, data: bytearray) -> Report:
    report, files = Report(code=code, problems=[], remarks=[]), _Files(project, cwd)
    report.problems = [
        files.problem(*found) for found in islice(_scan(_lines(data, report), files, report), MAX_PROBLEMS)
    ]
    if code and not report.problems:
        report.readable = False
        news = (line for line in _lines(data, report) if not NO_NEWS.match(line))
        report.problems = [files.problem("", "", line) for line in islice(news, MAX_PROBLEMS)]
    report.capped |= len(report.problems) == MAX_PROBLEMS
    return report


def _lines(data: bytearray, report: Report) -> Iterator[str]:
    for count, line in enumerate(re.finditer(rb"[^\r\n]+", data)):
        if count == MAX_LINES:
            report.capped = True
            return
        if text := clean(line[0][:MAX_LINE]).rstrip():
            yield text


def _scan(lines: Iterator[str], files: _Files, report: Report) -> Iterator[tuple[str, str, str]]:
    """Yield (path, "line:column", message). Either of the first two may be missing."""
    above: dict[str, str] = {}  # by package, since pnpm interleaves them
    header: dict[str, str] = {}
    bare_files: dict[str, None] = {}  # named on a line alone, with no rows below
    pending = None
    for whole in lines:
        line, package = whole, ""
        if (prefix := PNPM_PREFIX.match(line)) and (prefix[2] == "$" or prefix[1] in above):
            line, package = line[prefix.end() :] if prefix[2] == ":" else "", prefix[1]
        previous = above.setdefault(package, "")
        if not line:
            continue
        above[package] = line
        if pending:  # Biome names the rule first, and the problem on the next line
            yield pending[0], pending[1], f"{pending[2]} {line.strip()}"
            pending = None
            continue
        report.stopped |= bool(STOPS_EARLY.search(line))
        arrow = ARROW.match(line)
        located = LOCATED.match(line[arrow.end() :] if arrow else line.lstrip())
        if (row := ROW.match(line)) and header.get(package):
            bare_files.pop(header[package], None)
            yield header[package], row[1], row[2]
        elif located and (path := files.find(located[1], package)):
            place, message = located[2] or located[3].replace(",", ":"), previous if arrow else located[4] or ""
            if message.endswith("━"):
                pending = (path, place, message.rstrip("━ ").replace("FIXABLE", ""))
            elif message and not message.startswith(("note:", "in ")) and (":" in place or not line[0].isspace()):
                yield path, place, message
        elif (named := WHOLE_FILE.match(line)) and (path := files.find(named[1] or named[2], package)):
            yield path, "", line.rstrip("━ ").replace(named[1] or named[2], "")
        elif FAILURE.match(line) and "ERR_PNPM" not in line:
            yield "", "", line
        elif "|" not in line and "│" not in line:  # those are quoted source
            report.total += sum(int(count or hidden) for count, hidden in TOTAL.findall(line))
            report.capped |= "not shown: " in line
            if not line[0].isspace():
                header[package] = files.find(line.rstrip(":"), package)
                if header[package] and files.exists(header[package]):
                    bare_files[header[package]] = None
                elif len(report.remarks) < MAX_REMARKS and REMARK.fullmatch(line) and not NO_NEWS.match(line):
                    report.remarks.append(digest(line))
    for path in bare_files:
        yield path, "", "is listed"


class _Files:
    """The files that output names, and hashes of their lines."""

    def __init__(self, project: Project, cwd: str) -> None:
        self.project, self.cwd = project, cwd
        self.find = lru_cache(4096)(self._find)
        self.source = lru_cache(4)(self._source)
        self.mark = lru_cache(64)(lambda line: digest(b"".join(line[:MAX_LINE].split()))[:6])

    def exists(self, path: str) -> bool:
        return os.path.isfile(os.path.join(self.project.root, path))

    def _find(self, name: str, package: str) -> str:
        """Return the name as a path from the root, or "" if it does not look like a file's."""
        path = self.project.relative(os.path.join(self.project.root, self.cwd, package, name))
        plausible = re.fullmatch(r"(?:[\w@.+~-]+|[\w@.+~:-]*[/\\][^:|│]*)\.[A-Za-z]\w*", name) and "://" not in name
        return path if plausible or self.exists(path) else ""

    def _source(self, path: str) -> list[bytes]:
        try:
            with open(os.path.join(self.project.root, path) if self.exists(path) else "", "rb") as file:
                return file.read(MAX_SOURCE).split(b"\n")
        except OSError:
            return []

    def problem(self, path: str, place: str, message: str) -> Problem:
        number, message = int(place.partition(":")[0][:9] or 0), " ".join(message.split())
        lines = self.source(path) if number else []
        before, after = lines[max(number - 10, 0) : number - 1][::-1], lines[number : number + 9]
        marks = [
            digest(VOLATILE.sub("", message.replace(path, "")).replace(" ", "")),
            "".join(map(self.mark, lines[number - 1 : number])),
            *(",".join([self.mark(line) for line in near if line.strip()][:NEIGHBOURS]) for near in (before, after)),
            str(number),
        ]
        return Problem(path, f"{path}:{place}".rstrip(":") + ": " * bool(path) + message, marks)
