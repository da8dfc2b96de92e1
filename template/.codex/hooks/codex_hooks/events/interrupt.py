"""Interrupt: note what the turn has done, so that later changes are not its."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..turn import change, lifecycle, points
from ..turn.memory import Memory


def handle(event: Event, project: Project) -> Verdict:
    memory = Memory(project, event.session)
    turn = memory.turn()
    if not (turn and turn.is_open and turn.id == event.turn):
        return Verdict(status="skipped")
    with memory.lock_checkpoints():
        found = change.measure(memory)
        points.save(memory, found)
        lifecycle.interrupt(memory, found)
    return Verdict()
