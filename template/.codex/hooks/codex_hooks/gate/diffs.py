"""The turn's diff, and whether a problem can be traced to it."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property

from ..core.results import Problem

WORD = r"[A-Za-z_$][\w$]*"
QUOTED = r"""[`'"‘]([\w$.@/-]+)[`'"’]|undefined: (\w+)|^(\w+) (?:declared|imported)"""  # noqa: RUF001
IS_SYNTAX = (
    r"(?i)syntax|pars(?:e|ing) error|unexpected token|indentation|E9\d\d|TS1\d{3}\b"
)
IS_UNUSED = r"(?i)unused|never (?:used|read)|not (?:used|accessed)"
IS_TWIN = r"(?i)redefin|redeclar|already|duplicate|shadow"
KEYWORDS = """
def class import from var let const function func fn type interface use export
""".split()
ASSIGNS = r"^\s*[\w$, ]+(?::[^=]+)?=[^=]"
IN_IMPORT_LIST = r"^\s*[\w$]+(?: as [\w$]+)?,?\s*$"
DEFINES = rf"\b(?:{'|'.join(KEYWORDS)})\b|{ASSIGNS}|{IN_IMPORT_LIST}"
SIMILAR = 0.5
MAX_COMPARED = 200  # lines of one hunk


class FileDiff:
    def __init__(self, before: str, after: str) -> None:
        from difflib import SequenceMatcher

        self.before = before
        self.after = after
        old = before.split("\n")
        new = after.split("\n")
        self._lines = new
        self.removed: list[str] = []
        self.added: dict[int, str] = {}  # by line number
        self.replaced: dict[int, list[str]] = {}  # what stood where an added line is
        for kind, start, end, new_start, new_end in SequenceMatcher(
            None, old, new
        ).get_opcodes():
            if kind == "equal":
                continue
            self.removed += old[start:end]
            for index in range(new_start, new_end):
                self.added[index + 1] = new[index]
                self.replaced[index + 1] = old[start : min(end, start + MAX_COMPARED)]

    def has_doubled(self, line: int) -> bool:
        """Of two equal lines, a diff may call either one the new one."""
        text = self._lines[line - 1 : line]
        neighbours = (self.added.get(line - 1), self.added.get(line + 1))
        return "".join(text) in filter(None, neighbours)

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(re.findall(WORD, self.after))

    @cached_property
    def lost(self) -> set[str]:
        """The words that the file now has fewer of."""
        return set(Counter(re.findall(WORD, self.before)) - self.words)

    @cached_property
    def redefined(self) -> set[str]:
        """The words on definitions that were removed or changed."""
        kept = set(self.added.values())
        lines = [
            line
            for line in self.removed
            if line not in kept and re.search(DEFINES, line)
        ]
        return set(re.findall(WORD, "\n".join(lines)))


class Diffs:
    """`before` has each changed file's earlier text, or None for a new file."""

    def __init__(
        self, before: Mapping[str, str | None], read: Callable[[str], str]
    ) -> None:
        self.before = before
        self.read = read
        self._known: dict[str, FileDiff] = {}

    def of(self, path: str) -> FileDiff:
        if path not in self._known:
            self._known[path] = FileDiff(self.before.get(path) or "", self.read(path))
        return self._known[path]

    @cached_property
    def _moved(self) -> Counter[str]:
        """Lines that the turn took away somewhere, and so may only have moved."""
        existed = [path for path, text in self.before.items() if text]
        return Counter(
            line.strip() for path in existed for line in self.of(path).removed
        )

    def explain(self, problem: Problem) -> bool:
        """Tell whether the turn's edits account for a problem with no baseline."""
        if problem.path not in self.before:
            return self._reach(problem)
        diff = self.of(problem.path)
        if not problem.line:
            return self.before[problem.path] is None and not self._is_rename(diff)
        if _follows_from(problem, diff):
            return True
        if problem.line not in diff.added:
            return diff.has_doubled(problem.line) or self._reach(problem)
        is_moved = problem.source.strip() in self._moved
        return not is_moved and not _is_inherited(problem, diff.replaced[problem.line])

    def _is_rename(self, diff: FileDiff) -> bool:
        moved = [line for line in diff.added.values() if line.strip() in self._moved]
        return len(moved) > SIMILAR * len(diff.added)

    def _reach(self, problem: Problem) -> bool:
        """Tell whether it uses something whose definition changed in another file."""
        words = _subjects(problem) | set(re.findall(WORD, problem.source))
        words -= set(KEYWORDS)
        text = self.read(problem.path)
        return any(
            _module(path) in text and words & self.of(path).redefined
            for path, before in self.before.items()
            if before and path != problem.path and _is_kin(path, problem.path)
        )


def _module(path: str) -> str:
    """Return the name under which other files would import this one."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    is_package = name in ("index", "__init__", "mod") or path.endswith(".go")
    return posixpath.basename(folder) if is_package else name


def _is_kin(one: str, other: str) -> bool:
    return not one.endswith((".md", ".txt", ".rst", ".json")) and "." in other


def _subjects(problem: Problem) -> set[str]:
    quoted = " ".join("".join(groups) for groups in re.findall(QUOTED, problem.message))
    return set(re.findall(WORD, quoted))


def _follows_from(problem: Problem, diff: FileDiff) -> bool:
    """Some edits cause a problem on another line."""
    subjects = _subjects(problem)
    if re.search(IS_SYNTAX, problem.message):
        return not re.search(r"(?m)^<{7} ", diff.before)  # it was in conflict already
    if re.search(IS_UNUSED, problem.message):
        return any(
            diff.words[word] <= problem.source.count(word)
            for word in subjects & diff.lost
        )
    if re.search(IS_TWIN, problem.message):
        added = [line for line in diff.added.values() if line not in diff.removed]
        definitions = "\n".join(line for line in added if re.search(DEFINES, line))
        return bool(subjects & set(re.findall(WORD, definitions)) - diff.redefined)
    return bool(subjects & diff.lost & diff.redefined)


def _is_inherited(problem: Problem, replaced: list[str]) -> bool:
    """Tell whether a line that was edited had the same offending text before."""
    from difflib import get_close_matches

    rest = problem.source[max(problem.column - 1, 0) :].lstrip()
    offending = re.match(r"\w+|[^\w\s]*", rest)
    assert offending
    needed = _subjects(problem) & set(re.findall(WORD, problem.source))
    is_about_length = re.search(r"(?i)too long|length", problem.message)
    for line in get_close_matches(problem.source, replaced, 3, SIMILAR):
        if is_about_length:
            return len(line) >= (problem.column or len(problem.source))
        if offending[0] in line and needed <= set(re.findall(WORD, line)):
            return True
    return False
