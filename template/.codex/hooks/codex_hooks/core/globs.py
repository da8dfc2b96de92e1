"""The globs of checks.json. As in .gitignore, one with no slash fits at any depth."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .limits import TooLargeError
from .paths import fold

MAX_BRACED = 4096
MAX_CHOICES = 1_000


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Tell whether a pattern matches the path (from the root) or a folder above it."""
    parts = fold(path).split("/")
    choices = (choice for pattern in patterns for choice in without_braces(pattern))
    return any(_match(parts, _split(choice)) for choice in choices)


def without_braces(text: str) -> list[str]:
    """Return a.js and a.py for a.{js,py}."""
    found = []
    pending = [text]
    while pending:
        text = pending.pop()
        may_have_braces = "{" in text and len(text) <= MAX_BRACED
        if may_have_braces and (braces := re.search(r"\{([^{},]*,[^{}]*)\}", text)):
            for choice in braces[1].split(","):
                pending.append(text[: braces.start()] + choice + text[braces.end() :])
        else:
            found.append(text)
        if len(found) + len(pending) > MAX_CHOICES:
            raise TooLargeError(f"braces that stand for more than {MAX_CHOICES} paths")
    return found


def is_wild(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def is_bare(name: str) -> bool:
    """Tell whether a name is a wildcard that narrows nothing: *, .*, *.*, .[!.]*"""
    rest = name.replace("[!.]", "").replace("[^.]", "")
    return "*" in name and not rest.strip("*?.")


def _split(pattern: str) -> list[str]:
    pattern = fold(pattern.replace("\\", "/")).rstrip("/")
    if "/" not in pattern and pattern != ".":
        return ["**", pattern]
    return [part for part in pattern.split("/") if part not in ("", ".")]


def _match(parts: list[str], globs: list[str]) -> bool:
    reached = {0}  # how many parts of the path the globs so far can have used
    for glob in globs:
        if glob == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached.discard(len(parts))
            reached = {used + 1 for used in reached if _fits(parts[used], glob)}
        if not reached:
            return False
    return True


def _fits(name: str, glob: str) -> bool:
    if name == glob or glob == "*":
        return True
    if not is_wild(glob):
        return False
    from fnmatch import fnmatchcase  # it compiles a regex, which is slow

    return fnmatchcase(name, glob)
