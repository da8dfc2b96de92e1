"""PermissionRequest: refuse, or put a note in front of the user. Never approve."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    if "approvals" not in project.settings.guards or not event.is_shell:
        return Verdict(status="skipped")
    from ..guard import approvals, findings

    found = list(approvals.of_request(event.command(), event.cwd, project))
    verdict = findings.verdict(found, project.settings)
    return verdict.telling(verdict.context).but(context="")  # here the user decides
