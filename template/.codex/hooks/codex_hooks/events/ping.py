"""Doctor: not a Codex event.

The doctor sends it through the launch command, to see which script starts.
"""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict


def handle(_event: Event, project: Project) -> Verdict:
    return Verdict(user=project.root)
