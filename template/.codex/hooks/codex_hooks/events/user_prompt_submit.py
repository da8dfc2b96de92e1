"""UserPromptSubmit: screen the prompt, then take the turn's checkpoint."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..system import filters


def handle(event: Event, project: Project) -> Verdict:
    if project.has_turns():
        filters.prepare(project)
    verdict = Verdict()
    if "secrets" in project.settings.guards:
        from ..guard import credentials

        verdict = credentials.of_prompt(event.prompt(), project)
    if project.has_turns() and not verdict.block:  # a blocked prompt starts no turn
        from ..turn import lifecycle
        from ..turn.memory import Memory

        memory = Memory(project, event.session)
        verdict = verdict.telling(lifecycle.begin(memory, event.turn))
    return verdict.telling(project.settings.complaint())
