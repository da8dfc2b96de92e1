"""A function for each shape in which tools report a problem."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...core.records import Record

MAX_WRAPPED_LINES = 8


class Found(Record):
    path: str = ""  # none for a failing test
    place: str = ""  # line:column, or none for the whole file
    message: str
    lines: int = 1  # of output that it took
    is_vague: bool = False  # a file is named, and that is all we know
    is_fix: bool = False  # the check changed this line in a copy


NOTHING = Found(message="")  # the shape fits, but it is no problem


class Page:
    """One package's lines, and where reading has got to.

    `find` turns a name into a path from the root, or "" if it is no file's.
    """

    def __init__(self, lines: list[str], find: Callable[[str], str]) -> None:
        self.lines = lines
        self.find = find
        self.at = 0
        self.header = ""  # the file that was last named on a line of its own

    def line(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.lines[at] if 0 <= at < len(self.lines) else ""


ROW = re.compile(r"\s*(\d+:\d+)\s+(.+)")
LOCATED = re.compile(
    r"(.+?)(?::cell \d+)?(?::(\d+(?::\d+)?)|\((\d+,\d+)\))(?:[:\s\]][:\s-]*(.*)|$)"
)
ARROWS = ("--> ", ",-[", "╭─[", "┌─ ")
ASIDES = ("note:", "in ", "help:")
WHOLE_FILE = re.compile(
    r"(?i)(?:\[(?:warn|error)\] |would reformat:? )(.+)|(.+) \w+ ━"
    r"|error: (?:cannot format )?(\S+?):? (?:imports|cannot parse)|from (.+):$"
)
TEST_FAILURE = re.compile(
    r"\s*(?:FAIL(?:ED)?\b|ERROR:? (?:\S+\.py\b|test)|--- FAIL|not ok\b|[✗✕●] "
    r"|test .* FAILED$|rspec \./)"
)


def row(page: Page) -> Found | None:
    """src/a.js
    1:7  error  'x' is assigned a value but never used
    """
    match = ROW.match(page.line()) if page.header else None
    if not match:
        return None
    return Found(path=page.header, place=match[1], message=match[2])


def _location(page: Page, text: str) -> Found | None:
    match = LOCATED.match(text)
    path = page.find(match[1]) if match else ""
    if not (match and path):
        return None
    place = match[2] or match[3].replace(",", ":")
    return Found(path=path, place=place, message=match[4] or "")


def arrow(page: Page) -> Found | None:
    """F821 Undefined name `x`
    --> app/a.py:3:7
    """
    line = page.line().lstrip()
    if not line.startswith(ARROWS):
        return None
    start = next(sign for sign in ARROWS if line.startswith(sign))
    found = _location(page, line.removeprefix(start))
    if not found or page.line(-1).startswith(ASIDES):
        return NOTHING
    return Found(path=found.path, place=found.place, message=page.line(-1))


def ruled(page: Page) -> Found | None:
    """src/a.js:2:3 lint/suspicious/noDebugger  FIXABLE  ━━━━
    This is an unexpected use of the debugger statement.
    """
    found = _location(page, page.line()) if page.line().endswith("━") else None
    if not found:
        return None
    rule = found.message.rstrip("━ ").replace("FIXABLE", "")
    message = f"{rule} {page.line(1).strip()}"
    return Found(path=found.path, place=found.place, message=message, lines=2)


def shellcheck(page: Page) -> Found | None:
    """In a.sh line 2:
    x=2
    ^-- SC2034 (warning): x appears unused.
    """
    if not page.line().lstrip().startswith("^-"):
        return None
    for back in range(-2, -MAX_WRAPPED_LINES, -1):
        if match := re.fullmatch(r"In (.+) line (\d+):", page.line(back)):
            message = page.line().lstrip(" \t^-")
            return Found(path=page.find(match[1]), place=match[2], message=message)
    return None


def rustfmt(page: Page) -> Found | None:
    """Diff in src/main.rs:3:"""
    if not page.line().startswith("Diff in "):
        return None
    found = _location(page, page.line().removeprefix("Diff in "))
    return Found(path=found.path, message="is not formatted") if found else None


def located(page: Page) -> Found | None:
    """app/a.py:3:7: F821 Undefined name `x`, or src/a.ts(1,26): error TS2304"""
    line = page.line()
    found = _location(page, line.lstrip().removeprefix("vet: "))
    if not found:
        return None
    is_stack_frame = ":" not in found.place and line[0].isspace()
    if is_stack_frame or not found.message or found.message.startswith(ASIDES):
        return NOTHING
    rest = _wrapped(page) if found.message.startswith("error:") else []
    message = " ".join([found.message, *rest])
    return Found(
        path=found.path, place=found.place, message=message, lines=1 + len(rest)
    )


def _wrapped(page: Page) -> list[str]:
    """Return the further lines of a message that mypy wrapped. It ends in a [code]."""
    for ahead in range(MAX_WRAPPED_LINES):
        line = page.line(ahead)
        if ahead and (not line[:1].strip() or _location(page, line)):
            break
        if line.endswith("]") and re.search(r"\[[a-z-]+\]$", line):
            return page.lines[page.at + 1 : page.at + ahead + 1]
    return []


def whole_file(page: Page) -> Found | None:
    """[warn] src/a.js, or Would reformat: a.py"""
    match = WHOLE_FILE.match(page.line())
    name = match[match.lastindex or 0] if match else ""
    path = page.find(name) if name else ""
    if not path:
        return None
    return Found(path=path, message=page.line().rstrip("━ ").replace(name, ""))


def failing_test(page: Page) -> Found | None:
    """FAILED tests/test_a.py::test_x - assert 9 < 5"""
    return Found(message=page.line()) if TEST_FAILURE.match(page.line()) else None


def file_alone(page: Page) -> Found | None:
    """src/a.go, as gofmt -l prints it, or as the head of some rows."""
    line = page.line()
    if line[0].isspace() or "|" in line or "│" in line:  # those are quoted source
        return None
    page.header = page.find(line.rstrip(":"))
    if not page.header:
        return None
    if ROW.match(page.line(1)):
        return NOTHING
    return Found(path=page.header, message="is listed", is_vague=True)


# The first that fits a line counts.
SHAPES = (
    row,
    arrow,
    ruled,
    shellcheck,
    rustfmt,
    located,
    whole_file,
    failing_test,
    file_alone,
)


def mention(page: Page) -> Found | None:
    """a.py: the licence header is missing. This is the last resort."""
    words = page.line().split()
    for word in (words[0], words[-1]):
        if path := page.find(word.strip(":.,'\"`")):
            return Found(path=path, message=page.line(), is_vague=True)
    return None
