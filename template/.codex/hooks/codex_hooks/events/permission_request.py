"""PermissionRequest: refuse a request or put a note in front of the user. Never approve."""

from __future__ import annotations

from ..guard import approvals, rules
from ..project import Project
from ..protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    if "approvals" not in project.settings.guards or not event.is_shell:
        return Verdict(status="skipped")
    verdict = rules.verdict(approvals.findings(event.text(), event.cwd, project))
    verdict.user, verdict.context = verdict.context, ""  # here it is the user who decides
    return verdict
