"""The secrets and output guards: credentials in a prompt, and in a tool's result."""

from __future__ import annotations

from ..core import secrets
from ..core.project import Project
from ..core.protocol import Verdict
from . import findings

MARKER = "[allow-secret]"


def of_prompt(prompt: str, project: Project) -> Verdict:
    if MARKER not in prompt and (found := secrets.kinds(prompt)):
        reason = (
            f"[secrets] This prompt was not sent, because it holds a credential "
            f"({found}). Refer to an environment variable or a file instead. Codex's "
            "local history (history.jsonl in ~/.codex) may still hold it: remove it "
            f"there, or rotate it. To send it on purpose, add {MARKER} to the prompt."
        )
        return Verdict(status="blocked", detail=f"secrets: {found}", block=reason)
    rules = project.settings.rules_on("prompt")
    return findings.verdict(findings.on_text(rules, prompt))


def of_result(output: str, project: Project) -> Verdict:
    rules = project.settings.rules_on("output")
    notes = findings.verdict(findings.on_text(rules, output))
    found = secrets.kinds(output)
    if not found:
        return notes
    masked = (
        "[output] The tool ran, so do not repeat it. Its result follows with "
        f"credentials masked ({found}). Use them by variable or file name, without "
        f"printing them.\n\n{secrets.mask(output)}"
    )
    return Verdict(
        status="blocked", detail=f"output: {found}", block=masked, context=notes.context
    )
