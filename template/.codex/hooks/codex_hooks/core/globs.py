"""The globs of checks.json. As in .gitignore, one with no slash fits at any depth."""

from __future__ import annotations

from collections.abc import Iterable

from .paths import fold


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Tell whether a pattern matches the path (from the root) or a folder above it."""
    parts = fold(path).split("/")
    return any(_match(parts, _split(pattern)) for pattern in patterns)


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
