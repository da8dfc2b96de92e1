"""Output -> plain lines, sorted by the workspace package that printed them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import islice

MAX_LINES = 200_000
MAX_LINE = 2_000
ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # colours
    r"|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"  # links
    r"|[\x00-\x08\x0b-\x1f\x7f]"
)
PNPM = r"(\S+) [\w:.-]+(\$|:)(?: |$)"  # packages/a lint$ eslint .
NAMED = r"(@?[\w./-]+)(?::[\w:.-]+| [\w:.-]+)?:(?: |$)"  # Turbo's a:lint: and Bun's
NUMBERED = r"\[(?:\d|[\w:-]+\] \[)\] "  # concurrently's [0]
BANNER = r"> (?:nx run )?(@?[\w./-]+)[@:]"  # npm's > a@1.0.0 lint


def clean(raw: bytes | bytearray) -> str:
    return ESCAPES.sub("", raw.decode(errors="replace"))


def plain_lines(data: bytes | bytearray) -> Iterator[str]:
    for line in islice(re.finditer(rb"[^\r\n]+", data), MAX_LINES):
        if text := clean(line[0][:MAX_LINE]).rstrip():
            yield text


def by_package(
    data: bytes | bytearray, packages: Mapping[str, str]
) -> dict[str, list[str]]:
    """Return each folder's lines without their prefixes. `packages` is by name."""
    found: dict[str, list[str]] = {"": []}
    current = ""
    has_pnpm = b"$ " in data
    for line in plain_lines(data):
        if line.startswith("["):
            line = re.sub(f"^{NUMBERED}", "", line)
        if packages and (banner := re.match(BANNER, line)):
            current = packages.get(banner[1], "")
        folder = current
        pnpm = re.match(PNPM, line) if has_pnpm else None
        named = re.match(NAMED, line) if packages else None
        if pnpm and pnpm[2] == "$":
            found.setdefault(pnpm[1], [])
            continue
        if pnpm and pnpm[1] in found:
            folder = pnpm[1]
            line = line[pnpm.end() :]
        elif named and named[1] in packages:
            folder = packages[named[1]]
            line = line[named.end() :]
        if line:
            found.setdefault(folder, []).append(line)
    return found
