"""PostToolUse: replace a result that holds a credential with a masked one."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    if "output" not in project.settings.guards:
        return Verdict(status="skipped")
    from ..guard import credentials

    return credentials.of_result(event.result(), project)
