"""UserPromptSubmit: screen the prompt, then record where the turn begins."""

from __future__ import annotations

from ..gate import turn
from ..gate.state import State
from ..guard import rules, secrets
from ..project import Project
from ..protocol import Event, Verdict

MARKER = "[allow-secret]"


def handle(event: Event, project: Project) -> Verdict:
    verdict = screen(event.text(), project) if "secrets" in project.settings.guards else Verdict()
    if not verdict.block:  # a blocked prompt starts no turn
        turn.begin(State(project, event.session), event.turn, event.end_of)
    verdict.user = project.settings.complaint()
    return verdict


def screen(prompt: str, project: Project) -> Verdict:
    if MARKER not in prompt and (found := secrets.kinds(prompt)):
        reason = (
            f"[secrets] This prompt was not sent, because it holds a credential ({found}). Refer to an "
            "environment variable or a file instead. Codex's local history (history.jsonl in ~/.codex) may "
            f"still hold it: remove it there, or rotate it. To send it on purpose, add {MARKER} to the prompt."
        )
        return Verdict(status="blocked", detail=f"secrets: {found}", block=reason)
    return rules.verdict(rules.on_text(project.settings.rules("prompt"), prompt))
