"""Short checksums, for names and for noticing change. hashlib is slow to import."""

from __future__ import annotations

import zlib


def digest(data: bytes | str) -> str:
    if isinstance(data, str):
        data = data.encode(errors="backslashreplace")
    return f"{zlib.crc32(data):08x}"


def long_digest(text: str) -> str:
    data = text.encode(errors="backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
