"""UserPromptSubmit, in the background: take the baselines that the turn will need."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..turn.memory import Memory

PATIENCE = 0.05  # a hook that has waited for the lock holds it for an instant


def handle(event: Event, project: Project) -> Verdict:
    settings = project.settings
    if not project.is_trusted or (settings.lint == "none" and not settings.checks):
        return Verdict()
    memory = Memory(project, event.session)
    with memory.lock_background(PATIENCE) as lock:
        if lock.is_held:
            memory.note_background_start()  # first, so that an edit finds it
            from ..gate import background

            background.take_baselines(memory, event.turn)
            memory.note_background_end()
    return Verdict()
