"""UserPromptSubmit, in the background: take the baselines that the turn will need."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..turn.memory import Memory

PATIENCE = 0.05  # a tool call holds the lock for an instant, to test it


def handle(event: Event, project: Project) -> Verdict:
    if not project.is_trusted or project.settings.lint == "none":
        return Verdict()
    memory = Memory(project, event.session)
    with memory.lock_background(
        PATIENCE
    ) as lock:  # first, so that an edit finds it taken
        if lock.is_held:
            from ..gate import background

            background.take_baselines(memory, event.turn)
    return Verdict()
