"""The globs of checks.json. They follow .gitignore: one without a slash matches at any depth."""

from __future__ import annotations

from fnmatch import fnmatchcase

from .project import fold


def matches(path: str, patterns: list[str]) -> bool:
    """Tell whether a pattern matches the path (relative to the root) or a folder above it."""
    parts = fold(path).split("/")
    return any(_match(parts, fold(pattern.replace("\\", "/")).rstrip("/")) for pattern in patterns)


def _match(parts: list[str], pattern: str) -> bool:
    wanted = [part for part in pattern.split("/") if part not in ("", ".")]
    reached = {0}  # how many parts of the path the pattern so far can have used
    for glob in wanted if "/" in pattern or pattern == "." else ["**", pattern]:
        if glob == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            wild = "*" in glob or "?" in glob or "[" in glob  # fnmatch compiles a regex, which is slow
            reached = {
                n + 1
                for n in reached
                if n < len(parts) and (parts[n] == glob or (wild and fnmatchcase(parts[n], glob)))
            }
        if not reached:
            return False
    return True
