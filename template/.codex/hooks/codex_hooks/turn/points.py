"""Turns a change into points for `undo`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .change import Change
from .evidence import Evidence
from .memory import Memory
from .records import Copy, FileChange, Point, Version
from .tree import Stamper
from .vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Kind

CHANGED_LATER = "unknown"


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
    copies = list(_saved_during(change.evidence))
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


def _saved_during(evidence: Evidence) -> Iterator[Copy]:
    for deed in evidence.deeds:
        for copy in deed.copies:
            if evidence.is_during_turn(copy.modified):
                yield copy
