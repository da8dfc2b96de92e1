"""UserPromptSubmit: screen the prompt, then record where the turn begins."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    verdict = Verdict()
    if "secrets" in project.settings.guards:
        from ..guard import credentials

        verdict = credentials.of_prompt(event.prompt(), project)
    if not verdict.block:  # a blocked prompt starts no turn
        from ..gate import turn
        from ..gate.state import State

        turn.begin(State(project, event.session), event.turn, event.end_of)
    return verdict.telling(project.settings.complaint())
