"""Turns a change into points for `undo`, and deletes those that are too old."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping

from . import keeping
from .change import Change
from .memory import Memory
from .records import FileChange, Point, Turn, Version
from .tree import Stamper
from .vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Kind

CHANGED_LATER = "unknown"
SWEEP_INTERVAL = 3600
MAX_STATE_AGE = 7 * keeping.DAY
MAX_TREES = 100
GRACE = keeping.DAY  # for a copy that its turn has yet to index


def save(memory: Memory, change: Change) -> int:
    """Return the number of the turn's point, or 0. Hold the checkpoints' lock."""
    if not change.turn.time:
        return 0  # with no checkpoint, its files' earlier state is only a guess
    for layer, changes in enumerate(_partway(memory, change)):
        add(memory, "partway", change.turn.time, changes, layer)
    if not change.files:
        return 0
    changes = dict(change.files)
    for path, each in change.files.items():
        if change.evidence.changed_at(path) > change.evidence.horizon:
            changes[path] = each.but(after=CHANGED_LATER)
    return add(memory, "turn", change.turn.time, changes)


def add(
    memory: Memory,
    kind: Kind,
    moment: float,
    changes: Mapping[str, FileChange],
    layer: int = 0,
) -> int:
    """A turn's later Stops replace its earlier point."""
    number = memory.point_number(f"{kind} {moment} {layer}")
    point = Point(number=number, kind=kind, time=moment, changes=changes)
    return number if memory.save_point(point) else 0


def _partway(memory: Memory, change: Change) -> list[dict[str, FileChange]]:
    """Return the versions between two edits of a file: one may hold someone's save."""
    copies = [copy for deed in change.evidence.deeds for copy in deed.copies]
    copies = [each for each in copies if change.evidence.is_during_turn(each.modified)]
    if not copies:
        return []
    vault = Vault(memory)
    stamper = Stamper(memory)
    layers: list[dict[str, FileChange]] = []
    seen = {(path, each.before.stamp) for path, each in change.files.items()}
    for copy in copies:
        stamp = vault.adopt(copy.name, copy.mode)
        after = stamper.stamp_again(copy.path)
        if stamp in ("", after) or (copy.path, stamp) in seen:
            continue
        seen.add((copy.path, stamp))
        if not layers or copy.path in layers[-1]:
            layers.append({})
        layers[-1][copy.path] = FileChange(before=Version(stamp=stamp), after=after)
    return layers


def sweep(memory: Memory) -> None:
    if not memory.sweep_is_due(SWEEP_INTERVAL):
        return
    with memory.lock_checkpoints() as lock:
        if lock.is_held:
            _sweep_state(memory)
            _sweep_checkpoints(memory)


def _sweep_state(memory: Memory) -> None:
    in_use = {name for turn in _turns(memory) for name in (turn.tree, turn.origin)}
    memory.forget_older_than(MAX_STATE_AGE, trees_in_use=in_use, max_trees=MAX_TREES)


def _turns(memory: Memory) -> Iterator[Turn]:
    return filter(None, (each.turn() for each in memory.conversations()))


def _sweep_checkpoints(memory: Memory) -> None:
    """Keep what turns in progress need, then the newest points that fit."""
    packs = memory.packs()
    pack_of = {stamp: name for name, holds in packs.items() for stamp in holds}
    files = memory.pack_files()
    needed: set[str] = set()
    for turn in _turns(memory):
        tree = memory.tree(turn.tree)
        stamps = [version.stamp for version in turn.carried.values()]
        needed.update(pack_of.get(each, "") for each in stamps)
        needed.update(
            pack_of.get(each, "") for each in (tree.stamps.values() if tree else ())
        )
    for rank, point in enumerate(reversed(memory.points())):
        more = {pack_of.get(each.before.stamp, "") for each in point.changes.values()}
        size = sum(files[name].st_size for name in (needed | more) & files.keys())
        is_over = rank >= keeping.MAX_POINTS or (rank and size > keeping.MAX_TOTAL)
        if is_over or time.time() - point.time > keeping.MAX_AGE:
            memory.drop_point(point)
        else:
            needed |= more
    _keep_only(memory, needed)


def _keep_only(memory: Memory, needed: set[str]) -> None:
    packs = memory.packs()
    for each in memory.conversations():
        needed |= {copy.name for deed in each.deeds() or () for copy in deed.copies}
    for name, info in memory.pack_files().items():
        is_unclaimed = name not in packs and time.time() - info.st_mtime < GRACE
        if name not in needed and not is_unclaimed:
            memory.checkpoints.drop(name)
    memory.save_packs({name: packs[name] for name in packs if name in needed})
