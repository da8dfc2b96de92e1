"""Reads TOML, which Python 3.9 cannot. Numbers and dates stay as their text."""

from __future__ import annotations

import json
import re

from .records import Json

BLANKS = re.compile(r"(?:\s+|#[^\n]*)*")
BARE_KEY = re.compile(r"[\w-]+")
BARE_VALUE = re.compile(r"[^,\]}#\r\n]+")
STRING = re.compile(
    r'''(?s)"""(?:\r?\n)?(?P<long>(?:\\.|[^\\])*?"{0,2})"""'''
    r"""|'''(?:\r?\n)?(?P<long_raw>.*?'{0,2})'''"""
    r"""|"(?P<short>(?:\\.|[^\\"\n])*)"|'(?P<short_raw>[^'\n]*)'"""
)
ESCAPE = r"\\(?:\s+|u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))"
BOOLEANS = {"true": True, "false": False}


def loads(data: bytes) -> dict[str, Json]:
    """Return the document, or as much of it as comes before a mistake."""
    document: dict[str, Json] = {}
    reader = _Reader(data.decode("utf-8-sig", "replace"))
    try:
        reader.read_into(document)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        pass  # its owner will hear of the mistake from the program that it is for
    return document


def inline(value: Json) -> str:
    """Write a value on one line."""
    if isinstance(value, list):
        return "[" + ",".join(map(inline, value)) + "]"
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    pairs = (f"{inline(key)}={inline(item)}" for key, item in value.items())
    return "{" + ",".join(pairs) + "}"


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self.text, self.at)
        if not found:
            raise ValueError("not TOML")
        self.at = found.end()
        return found

    def sees(self, *signs: str) -> bool:
        self.match(BLANKS)
        return self.text.startswith(signs, self.at)

    def takes(self, sign: str) -> bool:
        found = self.sees(sign)
        if found:
            self.at += len(sign)
        return found

    def read_into(self, document: dict[str, Json]) -> None:
        current = document
        while self.match(BLANKS).end() < len(self.text):
            if self.takes("[["):
                *parents, name = self.keys("]]")
                current = {}
                _descend(document, parents).setdefault(name, []).append(current)
            elif self.takes("["):
                current = _descend(document, self.keys("]"))
            else:
                self.pair(current)

    def keys(self, end: str) -> list[str]:
        found = []
        while not self.takes(end):
            self.takes(".")
            is_quoted = self.sees('"', "'")
            found.append(self.string() if is_quoted else self.match(BARE_KEY)[0])
        return found

    def pair(self, owner: dict[str, Json]) -> None:
        *parents, name = self.keys("=")
        _descend(owner, parents)[name] = self.value()

    def value(self) -> Json:
        if self.sees('"', "'"):
            return self.string()
        if self.takes("["):
            items = []
            while not self.takes("]"):
                items.append(self.value())
                self.takes(",")
            return items
        if self.takes("{"):
            pairs: dict[str, Json] = {}
            while not self.takes("}"):
                self.pair(pairs)
                self.takes(",")
            return pairs
        text = self.match(BARE_VALUE)[0].strip()
        return BOOLEANS.get(text, text)

    def string(self) -> str:
        found = self.match(STRING)
        kind = str(found.lastgroup)
        if kind.endswith("raw") or "\\" not in found[kind]:
            return found[kind]
        return re.sub(ESCAPE, _unescaped, found[kind])


def _unescaped(match: re.Match[str]) -> str:
    short, long, letter = match.groups()
    if letter:
        return str(json.loads(f'"{match[0]}"'))
    return chr(int(short or long, 16)) if short or long else ""


def _descend(owner: Json, keys: list[str]) -> Json:
    for key in keys:
        owner = owner.setdefault(key, {})
        if isinstance(owner, list):
            owner = owner[-1]
    return owner
