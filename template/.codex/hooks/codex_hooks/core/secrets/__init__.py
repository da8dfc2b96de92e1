"""Finds credentials, offline and in linear time."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..text import has_any
from . import formats, named

Span = tuple[int, int, str]  # start, end and kind
# A signed link carries a key's name and a token, but lets its holder do only one thing.
SIGNATURE = r"(?i)[?&;](?:x-amz-signature|x-goog-signature|signature|sig)="
LOOK_BACK = 24


def kinds(text: str) -> str:
    """Name the kinds of credential in the text; "" if it holds none."""
    return ", ".join(dict.fromkeys(kind for _, _, kind in find(text)))


def mask(text: str) -> str:
    parts = []
    done = 0
    for start, end, kind in find(text):
        if start >= done:
            parts += [text[done:start], f"[masked {kind}]"]
        done = max(done, end)
    return "".join(parts) + text[done:]


def find(text: str) -> list[Span]:
    """Return each credential, in order. A known format wins over a mere name."""
    known = sorted([*_prefixed(text), *_patterned(text)])
    found = sorted([*known, *_outside(list(named.find(text)), known)])
    return _outside(found, _signed_links(text)) if found else found


def _outside(spans: list[Span], others: list[Span]) -> list[Span]:
    """Return the spans that touch none of the others, which are in order."""
    if not (spans and others):
        return spans
    from bisect import bisect_left

    starts = [start for start, _, _ in others]
    kept = []
    for span in spans:
        before = bisect_left(starts, span[1]) - 1
        if before < 0 or others[before][1] <= span[0]:
            kept.append(span)
    return kept


def _signed_links(text: str) -> list[Span]:
    links = re.finditer(r"https?://[^\s\"'<>]+", text) if "://" in text else ()
    return [(*link.span(), "") for link in links if re.search(SIGNATURE, link[0])]


def _prefixed(text: str) -> Iterator[Span]:
    for kind, prefixes, body in formats.PREFIXED:
        for prefix in prefixes.split():
            if prefix in text:
                yield from _after(text, prefix, body, kind)


def _after(text: str, prefix: str, body: str, kind: str) -> Iterator[Span]:
    start = text.find(prefix)
    while start >= 0:
        end = start + len(prefix)
        if _begins_word(text, start) and (
            match := re.compile(body, re.ASCII).match(text, end)
        ):
            from .samples import is_sample

            end = match.end()
            if not is_sample(match[0]):
                yield start, end, kind
        start = text.find(prefix, end)


def _begins_word(text: str, at: int) -> bool:
    """Tell sk- from task-. CJK text, \\n, %3D and a colour code all end a word."""
    before = text[max(at - LOOK_BACK, 0) : at]
    if not (before[-1:].isascii() and before[-1:].isalnum()):
        return True
    if before.endswith(("\\n", "\\r", "\\t")):
        return True
    if before[-3:-2] == "%" or before[-6:-4] == "\\u":
        return True
    return before[-1] in "mK" and before[:-1].rstrip("0123456789;").endswith("[")


def _patterned(text: str) -> Iterator[Span]:
    for kind, signs, pattern in formats.OTHERS:
        if not has_any(text, signs):
            continue
        for match in re.finditer(pattern, text, re.ASCII):
            from .samples import is_real

            if is_real(kind, match):
                start, end = match.span(match.re.groups)
                yield start, end, kind
