"""Deletes state and checkpoints that are too old, or too many."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator

from . import keeping
from .memory import Memory
from .records import Point, Turn

SWEEP_INTERVAL = 3600
MAX_STATE_AGE = 7 * keeping.DAY
MAX_TREES = 100
GRACE = keeping.DAY  # for a copy that its turn has yet to index


class Packs:
    """The files that hold the copies."""

    def __init__(self, memory: Memory) -> None:
        self._files = memory.pack_files()
        self._pack_of: dict[str, str] = {}
        for name, stamps in memory.packs().items():
            self._pack_of.update(dict.fromkeys(stamps, name))

    def holding(self, stamps: Iterable[str]) -> set[str]:
        return {self._pack_of.get(stamp, "") for stamp in stamps}

    def size_of(self, names: set[str]) -> int:
        present = names & self._files.keys()
        return sum(self._files[name].st_size for name in present)


def sweep(memory: Memory) -> None:
    if not memory.sweep_is_due(SWEEP_INTERVAL):
        return
    with memory.lock_checkpoints() as lock:
        if lock.is_held:
            _sweep_state(memory)
            _sweep_checkpoints(memory)


def _sweep_state(memory: Memory) -> None:
    in_use: set[str] = set()
    for turn in _turns(memory):
        in_use.add(turn.tree)
        in_use.add(turn.origin)
    memory.forget_older_than(MAX_STATE_AGE, trees_in_use=in_use, max_trees=MAX_TREES)


def _turns(memory: Memory) -> Iterator[Turn]:
    return filter(None, map(Memory.turn, memory.conversations()))


def _stamps_in_use(memory: Memory) -> Iterator[str]:
    for turn in _turns(memory):
        for version in turn.carried.values():
            yield version.stamp
        tree = memory.tree(turn.tree)
        if tree:
            yield from tree.stamps.values()


def _sweep_checkpoints(memory: Memory) -> None:
    """Keep what turns in progress need, then the newest points that fit."""
    packs = Packs(memory)
    needed = packs.holding(_stamps_in_use(memory))
    for rank, point in enumerate(reversed(memory.points())):
        more = packs.holding(each.before.stamp for each in point.changes.values())
        if _may_stay(point, rank, packs.size_of(needed | more)):
            needed |= more
        else:
            memory.drop_point(point)
    _keep_only(memory, needed | _copies_in_journals(memory))


def _may_stay(point: Point, rank: int, total_size: int) -> bool:
    age = time.time() - point.time
    if age > keeping.MAX_AGE or rank >= keeping.MAX_POINTS:
        return False
    is_newest = rank == 0
    return is_newest or total_size <= keeping.MAX_TOTAL


def _copies_in_journals(memory: Memory) -> set[str]:
    names: set[str] = set()
    for conversation in memory.conversations():
        for deed in conversation.deeds() or ():
            names.update(copy.name for copy in deed.copies)
    return names


def _keep_only(memory: Memory, needed: set[str]) -> None:
    packs = memory.packs()
    for name, info in memory.pack_files().items():
        is_unclaimed = name not in packs and time.time() - info.st_mtime < GRACE
        if name not in needed and not is_unclaimed:
            memory.checkpoints.drop(name)
    memory.save_packs({name: packs[name] for name in packs if name in needed})
