"""JSON as editors let people write it: with comments, and commas before a bracket."""

from __future__ import annotations

import json
import re
from collections.abc import Callable

from .records import Json

STRING = r'"(?:\\.|[^"\\\n])*"?'
COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
LAST_COMMA = r",(?=\s*[\]}])"


def loads(
    data: bytes, objects: Callable[[list[tuple[str, Json]]], Json] = dict
) -> Json:
    """Given bytes, json copes with a BOM and UTF-16."""
    text = data.decode(json.detect_encoding(data))
    try:
        json.loads(text)  # the usual file needs no regex, which is slow to compile
    except ValueError:
        for extra in (COMMENT, LAST_COMMA):
            text = re.sub(f"({STRING})|{extra}", _blanked, text)
    return json.loads(text, object_pairs_hook=objects)


def _blanked(match: re.Match[str]) -> str:
    """Blanks keep the line and column of a later mistake."""
    return match[1] or re.sub(r"[^\n]", " ", match[0])


def at(document: Json, *keys: str) -> Json:
    """Return the value that the keys lead to, or None."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def table(document: Json, *keys: str) -> dict[str, Json]:
    found = at(document, *keys)
    return found if isinstance(found, dict) else {}
