"""Keeps files' content in the git directory, once for each stamp."""

from __future__ import annotations

import stat
from functools import cached_property

from ..core.paths import read_bytes
from . import keeping
from .memory import Memory

MAX_PACK = 4 * keeping.MEGABYTE  # small files share a pack: 20,000 writes are slow
WORTH_A_SWEEP = 50 * keeping.MEGABYTE


def stamp_of(content: bytes, mode: int) -> str:
    from _blake2 import blake2b  # hashlib's own, without the time to load OpenSSL

    return f"{mode:o}-{blake2b(content, digest_size=16).hexdigest()}"


def mode_of(stamp: str) -> int:
    return int(stamp.partition("-")[0], 8)


def is_link(stamp: str) -> bool:
    return stat.S_ISLNK(mode_of(stamp))


class Vault:
    """Use it under the checkpoints' lock, and call flush() after keep()."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._pending = bytearray()
        self._pending_places: dict[str, list[int]] = {}
        self.added = 0  # bytes
        self.failed = False

    @cached_property
    def _packs(self) -> dict[str, dict[str, list[int]]]:
        packs = self._memory.packs()
        return {
            name: packs[name] for name in packs if self._memory.checkpoints.has(name)
        }

    @cached_property
    def _pack_of(self) -> dict[str, str]:
        return {stamp: name for name, holds in self._packs.items() for stamp in holds}

    def has(self, stamp: str) -> bool:
        return stamp in self._pack_of or stamp in self._pending_places

    def content(self, stamp: str) -> bytes | None:
        if stamp not in self._pack_of:
            return None
        name = self._pack_of[stamp]
        offset, size = self._packs[name][stamp]
        with open(self._memory.checkpoints.path(name), "rb") as file:
            file.seek(offset)
            content = file.read(size)
        return content if len(content) == size else None

    def keep(self, stamp: str, content: bytes) -> None:
        if self.has(stamp):
            return
        if len(self._pending) + len(content) > MAX_PACK:
            self.flush()
        self._pending_places[stamp] = [len(self._pending), len(content)]
        self._pending += content
        self.added += len(content)

    def flush(self) -> None:
        if not self._pending_places:
            return
        name = self._memory.new_pack_name()
        if self._memory.checkpoints.put(name, bytes(self._pending)):
            self._index(name, self._pending_places)
        else:
            self.failed = True
        self._pending = bytearray()
        self._pending_places = {}
        if self.added > WORTH_A_SWEEP:
            self._memory.ask_for_sweep()

    def adopt(self, name: str, mode: int) -> str:
        """Index a copy that was made before a tool call, and return its stamp."""
        if name in self._packs:
            return next(iter(self._packs[name]))
        if not self._memory.checkpoints.has(name):
            return ""
        content = read_bytes(self._memory.checkpoints.path(name))
        stamp = stamp_of(content, mode)
        if not self.has(stamp):
            self._index(name, {stamp: [0, len(content)]})
        return stamp

    def _index(self, name: str, places: dict[str, list[int]]) -> None:
        self._pack_of.update(dict.fromkeys(places, name))
        self._packs[name] = places
        self.failed |= not self._memory.add_pack(name, places)
