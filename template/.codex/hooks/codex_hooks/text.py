"""Puts other people's text into our messages, as data and within a size."""

from __future__ import annotations

import json

MAX_NAME = 200


def quoted(name: str) -> str:
    """Return a name as a one-line JSON string. CJK stays readable; nothing invisible or tag-like is left."""
    text = json.dumps(name[:MAX_NAME] + "..." * (len(name) > MAX_NAME), ensure_ascii=False)
    return "".join(char if char.isprintable() and char not in "<>" else f"\\u{ord(char):04x}" for char in text)


def listed(items: list[str], budget: int, separator: str = "\n", total: int = 0) -> str:
    """Join the items that fit in `budget` bytes, and count the rest of `total`."""
    shown = []
    for item in items:
        budget -= len(item.encode(errors="replace")) + len(separator)
        if budget < 0:
            break
        shown.append(item)
    rest = (total or len(items)) - len(shown)
    return separator.join(shown + [f"and {rest} more"] * (rest > 0))


def names(paths: list[str], budget: int = 400) -> str:
    """Return file names for a sentence."""
    return listed([quoted(path) for path in paths[: budget // 4]], budget, ", ", len(paths))
