"""Puts other people's text into our messages, as data and within a size."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

MAX_NAME = 200
BYTES_FOR_NAMES = 400
SHORTEST_NAME = 4  # with its quotes and its comma


def quoted(name: str) -> str:
    """Return a name as a JSON string, with nothing invisible or tag-like left in it."""
    if len(name) > MAX_NAME:
        name = name[:MAX_NAME] + "..."
    return "".join(map(_visible, json.dumps(name, ensure_ascii=False)))


def _visible(char: str) -> str:
    if char.isprintable() and char not in "<>":
        return char
    return f"\\u{ord(char):04x}"


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def listed(
    items: Sequence[str], budget: int, separator: str = "\n", total: int = 0
) -> str:
    """Join the items that fit in `budget` bytes, and count the rest of `total`."""
    shown = []
    for item in items:
        budget -= size(item) + len(separator)
        if budget < 0:
            break
        shown.append(item)
    rest = (total or len(items)) - len(shown)
    if rest > 0:
        shown.append(f"and {rest} more")
    return separator.join(shown)


def names(paths: Sequence[str], budget: int = BYTES_FOR_NAMES) -> str:
    """Return file names for a sentence."""
    most = budget // SHORTEST_NAME
    return listed([quoted(path) for path in paths[:most]], budget, ", ", len(paths))


def has_any(text: str, pieces: Iterable[str]) -> bool:
    return any(piece in text for piece in pieces)


def any_starts(words: Iterable[str], start: str | tuple[str, ...]) -> bool:
    return any(word.startswith(start) for word in words)


def first(words: Sequence[str]) -> str:
    return words[0] if words else ""


def last(words: Sequence[str]) -> str:
    return words[-1] if words else ""
