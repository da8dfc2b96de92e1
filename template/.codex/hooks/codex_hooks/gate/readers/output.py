"""Applies the shapes to a whole output, and notes what its other lines say."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice

from ...core.records import Record
from . import lines, shapes
from .shapes import Found, Page

MAX_PROBLEMS = 25_000
MAX_REMARKS = 200
NAMES_TO_CACHE = 4096

BLANK_OR_BANNER = r"> |\$ |\W*$"
NO_NEWS = (
    rf"\s*(?:[✓✔√] |ok|PASS|npm (?:error|warn)|g?make\b|{BLANK_OR_BANNER}"
    r"|(?:\S+ )?[.sxXFE]+ *(?:\[ *\d+%\])?$)"  # pytest's progress
)
# A count would make it a summary.
REMARK = r"(?!help:|note:|[Ww]arning|error|Checking |cache )[A-Za-z][^\d ]* \D*"
TOTAL = (
    r"(?<![\d.])(\d{1,9}) (?:error|problem|issue|violation|fail)"
    r"|not shown: (\d{1,9})"
)
GAVE_UP = (
    "RUN_FIRST_FAIL",
    "stopping after ",
    "prevented further checking",
    "during collection",
    "error TS1005",
    "error TS1109",
    "error TS1128",
)


class Reading(Record):
    found: list[Found]
    remarks: list[str]  # other sentences, perhaps from a step that we cannot read
    total: int  # what the tool's own summary says
    capped: bool  # the tool, or we, left problems out
    stopped: bool  # the tool gave up at these problems


def read(
    data: bytes | bytearray,
    find: Callable[[str, str], str],
    packages: Mapping[str, str],
) -> Reading:
    """`find` turns a package's folder and a name into a path from the root, or ""."""
    pages = [
        Page(text, lru_cache(NAMES_TO_CACHE)(partial(find, folder)))
        for folder, text in lines.by_package(data, packages).items()
    ]
    rest: list[str] = []
    found = list(islice(_scan(pages, rest), MAX_PROBLEMS))
    summary = [line for line in rest if "|" not in line and "│" not in line]
    text = "\n".join(summary)
    too_long = sum(len(page.lines) for page in pages) >= lines.MAX_LINES
    return Reading(
        found=found or list(islice(_mentions(pages), MAX_PROBLEMS)),
        remarks=list(islice(filter(_is_remark, summary), MAX_REMARKS)),
        total=sum(int(shown or hidden) for shown, hidden in re.findall(TOTAL, text)),
        capped=too_long or len(found) == MAX_PROBLEMS or "not shown: " in text,
        stopped=any(sign.encode() in data for sign in GAVE_UP),
    )


def _scan(pages: list[Page], rest: list[str]) -> Iterator[Found]:
    for page in pages:
        while page.line():
            found = _first_fit(page)
            if found is None:
                rest.append(page.line())
            elif found is not shapes.NOTHING:
                yield found
            page.at += found.lines if found else 1


def _first_fit(page: Page) -> Found | None:
    for shape in shapes.SHAPES:
        if found := shape(page):
            return found
    return None


def _mentions(pages: list[Page]) -> Iterator[Found]:
    for page in pages:
        for page.at, line in enumerate(page.lines):  # noqa: B020
            if not re.match(NO_NEWS, line) and (found := shapes.mention(page)):
                yield found


def _is_remark(line: str) -> bool:
    return bool(re.fullmatch(REMARK, line)) and not re.match(NO_NEWS, line)
