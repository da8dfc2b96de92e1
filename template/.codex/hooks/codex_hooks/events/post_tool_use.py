"""PostToolUse: replace a result that holds a credential with the same result, masked."""

from __future__ import annotations

from ..guard import rules, secrets
from ..project import Project
from ..protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    if "output" not in project.settings.guards:
        return Verdict(status="skipped")
    output = event.text()
    verdict = rules.verdict(rules.on_text(project.settings.rules("output"), output))
    if found := secrets.kinds(output):
        verdict.status, verdict.detail = "blocked", f"output: {found}"
        verdict.block = (
            f"[output] The tool ran, so do not repeat it. Its result follows with credentials masked ({found}). "
            f"Use them by variable or file name, without printing them.\n\n{secrets.mask(output)}"
        )
    return verdict
