"""A step's output -> its report, with each problem anchored in the source."""

from __future__ import annotations

import os
import posixpath
import re
from functools import cached_property, lru_cache
from itertools import dropwhile

from ..core.digest import digest
from ..core.globs import matches
from ..core.paths import read_bytes, within
from ..core.project import Project
from ..core.results import Anchor, Problem, Report
from ..core.secrets import mask
from ..system.sandbox import Result
from . import environment
from .check import Check, Obstacle, Step, StepOutcome
from .linters import index
from .readers import lines, output, patches
from .readers.shapes import Found

MAX_EXCERPT = 64_000
MAX_SOURCE = 2_000_000
MAX_CAUSE = 500
ERROR = r"(?i)error\b|\b(?:fatal|panic)\b"
NEIGHBOURS = 4
REACH = 9  # lines in which to look for them
NO_PROGRAM = (126, 127, 9009)
CRASH_CODE = 2  # and above; linters exit with 1 for problems
OURS = (
    "/.codex/hooks/codex_hooks",
    "/.codex/hooks/checks.py",
    "/.codex/hooks/checks.schema.json",
    "/.codex/hooks/organisation.json",
    "/.codex/hooks/settings.json",
    "/.codex/hooks/README*.md",
    "/.codex/hooks/.*",
    "/.codex/hooks.json",
    "/.codex/biome.jsonc",
    "/.codex/.*",
    "/.copier-answers*.yml",
)
DEPENDENCIES = {
    "node_modules",
    ".venv",
    "venv",
    ".tox",
    ".nox",
    "site-packages",
    ".yarn",
}
VOLATILE = re.compile(
    r"\[\*\]|\b(?:\d[\dT:_.-]*(?:Z|[mµn]?s)?|0x[\da-f]+|[\da-f]{8,}|tmp\w{6,})\b"
)
QUOTED_CODE = re.compile(r"""([`'"])(?:[\w.@/-]*\1|(.*?)\1)""")


def read(
    project: Project, check: Check, step: Step, result: Result, copy: str
) -> StepOutcome:
    data = _without_secrets(result.output.data)
    files = _Files(project, check, step, copy)
    packages = {
        name: posixpath.relpath(path, step.folder)
        for name, path in check.packages.items()
    }
    reading = output.read(data, files.find, packages)
    fixes = patches.Fixes(result.changes, files.from_top)
    found = [*map(fixes.unshifted, reading.found), *fixes.found]
    theirs = [each for each in found if not _is_ours(each.path)]
    excerpt = (
        files.shortened(mask(lines.clean(data[-MAX_EXCERPT:]))).strip("\n").rstrip()
    )
    code = _code(step, result, excerpt, has_fixes=bool(fixes.found))
    crashed = bool(code) and _is_crash(code, found)
    if (found and not theirs) or (crashed and step.is_optional):
        code = 0
    report = Report(
        code=code,
        crashed=crashed and bool(code),
        problems=[files.problem(each) for each in theirs if code or not each.is_vague],
        remarks=list(map(digest, reading.remarks)),
        total=reading.total,
        capped=reading.capped or result.output.cut,
        stopped=reading.stopped,
    )
    return StepOutcome(
        step=step,
        report=report,
        obstacle=_crash(code, excerpt) if report.crashed else None,
        excerpt=excerpt,
        flags_our_files=len(theirs) < len(found),
    )


def _without_secrets(data: bytes) -> bytes:
    if b"PRIVATE KEY" in data:  # mask it while it is whole, not line by line
        data = mask(data.decode("latin-1")).encode("latin-1")
    return environment.without_secret_values(data)


def _is_ours(path: str) -> bool:
    return path.startswith((".codex/", ".copier-")) and matches(path, OURS)


def _code(step: Step, result: Result, excerpt: str, *, has_fixes: bool) -> int:
    says_so = bool(step.fails_if and re.search(step.fails_if, excerpt))
    return result.output.code or int(has_fixes or says_so)


def _is_crash(code: int, found: list[Found]) -> bool:
    """A failure that names no problem in the project is not a lint result."""
    for each in found:
        if code in NO_PROGRAM and each.is_vague:
            continue
        may_be_setup = each.is_vague or code >= CRASH_CODE
        if not (may_be_setup and each.path and index.shapes_lint(each.path)):
            return False
    return True


def _crash(code: int, excerpt: str) -> Obstacle:
    noise = rf"\s+at |npm (?:warn|error A comp)|{output.BLANK_OR_BANNER}"
    said = [line.strip() for line in excerpt.split("\n") if not re.match(noise, line)]
    is_traceback = "Traceback (most recent" in excerpt
    cause = " ".join(said[-1:] if is_traceback else _from_error_on(said))[:MAX_CAUSE]
    if code in NO_PROGRAM or re.search(r"python[\d.exe]*: No module named", cause):
        remedy = "Install it in the project's .venv or node_modules, or on PATH."
        return Obstacle(cause=f"a program is missing ({cause})", remedy=remedy)
    return Obstacle(
        cause=(
            f"it exited with {code} and named no problem in the project "
            f"({cause or 'it printed nothing'})"
        ),
        remedy="Make that command work in your own shell first.",
    )


def _from_error_on(said: list[str]) -> list[str]:
    """Where not all of it fits, leave out what led up to the first error."""
    if len(" ".join(said)) <= MAX_CAUSE:
        return said
    rest = dropwhile(lambda line: not re.search(ERROR, line), said)
    return list(rest) or said


class _Files:
    """The files that output names, and checksums of their lines."""

    def __init__(self, project: Project, check: Check, step: Step, copy: str) -> None:
        self._project = project
        self._folder = project.absolute(step.folder)
        self._packages = list(dict.fromkeys(check.packages.values()))
        self._copy = copy
        self._source = lru_cache(4)(self._read_source)
        self._mark = lru_cache(256)(_mark)

    def from_top(self, name: str) -> str:
        return self._project.relative(os.path.join(self._project.top, name))

    def shortened(self, text: str) -> str:
        """Leave out the root, but only where a folder's name ends."""
        if self._copy:
            text = text.replace(self._copy, self._project.top)
        root = self._project.root
        if root not in text:
            return text
        text = re.sub(rf"(?<![\w.-]){re.escape(root)}[/\\]", "", text)
        return re.sub(rf"(?<![\w.-]){re.escape(root)}(?![\w-]|\.\w)", ".", text)

    def find(self, package: str, name: str) -> str:
        """Return the name as a path from the root, or "" if it is no file of ours."""
        name = name.removeprefix("file://")
        if len(name) > MAX_CAUSE or "\0" in name:
            return ""
        if self._copy and within(name, self._copy):
            name = self._project.top + name[len(self._copy) :]
        for folder in (os.path.join(self._folder, package), self._project.root):
            if path := self._in_project(folder, name):
                return path
        if not re.fullmatch(r"[\w@+~./\\-]+\.[A-Za-z]\w*", name):
            return ""
        # A script may have changed folder without our knowing.
        elsewhere = {self._in_project(folder, name) for folder in self._nearby} - {""}
        return min(elsewhere, default="")

    def _in_project(self, folder: str, name: str) -> str:
        path = os.path.normpath(os.path.join(folder, name))
        if not (os.path.isfile(path) and within(path, self._project.top)):
            return ""
        relative = self._project.relative(path)
        return relative if DEPENDENCIES.isdisjoint(relative.split("/")) else ""

    @cached_property
    def _nearby(self) -> list[str]:
        children = [os.path.join(self._folder, name) for name in _names(self._folder)]
        return [
            *filter(os.path.isdir, children),
            *map(self._project.absolute, self._packages),
        ]

    def _read_source(self, path: str) -> list[str]:
        text = read_bytes(self._project.absolute(path), MAX_SOURCE)
        return text.decode("utf-8-sig", "replace").split("\n")

    def problem(self, found: Found) -> Problem:
        number, _, column = found.place.partition(":")
        line = int(number[:9] or 0)
        source = self._source(found.path) if line else []
        text = "".join(source[line - 1 : line]).rstrip("\r")
        message = self.shortened(" ".join(found.message.split()))
        identity = VOLATILE.sub(
            "", "" if found.is_fix else message.replace(found.path, "")
        )
        anchor = Anchor(
            message=_mark(identity),
            gist=_mark(QUOTED_CODE.sub(_unless_code, identity)),
            source=self._mark(text),
            before=self._marks(source[max(line - 1 - REACH, 0) : line - 1][::-1]),
            after=self._marks(source[line : line + REACH]),
        )
        return Problem(
            path=found.path,
            line=line,
            anchor=anchor,
            column=int(column[:9] or 0),
            message=message,
            source=text,
            is_vague=found.is_vague,
            is_fix=found.is_fix,
        )

    def _marks(self, near: list[str]) -> list[str]:
        filled = [line for line in near if line.strip()]
        return list(map(self._mark, filled[:NEIGHBOURS]))


def _names(folder: str) -> list[str]:
    return sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else []


def _mark(text: str) -> str:
    return digest("".join(text[: lines.MAX_LINE].split()))


def _unless_code(quote: re.Match[str]) -> str:
    """A quoted name says which problem it is. Quoted code only repeats the line."""
    return "" if quote[2] else quote[0]
