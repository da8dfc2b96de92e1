"""The secrets and output guards: credentials in a prompt, and in a tool's result."""

from __future__ import annotations

import re

from ..core import secrets
from ..core.project import Project
from ..core.protocol import Verdict
from . import findings
from .findings import Finding

MARKER = "[allow-secret]"
# In our own refusal, pasted back with the prompt, the marker allows nothing.
MARKER_IN_REFUSAL = (
    r"purpose,\W+add\W+allow-secret\]|\[allow-secret\]\W+to\W+the\W+prompt"
)


def of_prompt(prompt: str, project: Project) -> Verdict:
    found = findings.on_text(project.settings.rules_on("prompt"), prompt)
    if not _is_allowed(prompt) and (kinds := secrets.kinds(prompt)):
        text = (
            f"This prompt was not sent, because it holds a credential ({kinds}). Refer "
            "to an environment variable or a file instead. Codex's local history "
            "(history.jsonl in ~/.codex) may still hold it: remove it there, or rotate "
            f"it. To send it on purpose, add {MARKER} to the prompt."
        )
        found.insert(0, _finding("secrets", kinds, text))
    return findings.verdict(found, project.settings)


def _is_allowed(prompt: str) -> bool:
    return MARKER in prompt and MARKER in re.sub(MARKER_IN_REFUSAL, "", prompt)


def of_result(output: str, project: Project) -> Verdict:
    found = findings.on_text(project.settings.rules_on("output"), output)
    if kinds := secrets.kinds(output):
        text = (
            "The tool ran, so do not repeat it. Its result follows with credentials "
            f"masked ({kinds}). Use them by variable or file name, without printing "
            f"them.\n\n{secrets.mask(output)}"
        )
        found.append(_finding("output", kinds, text))
    return findings.verdict(found, project.settings)


def _finding(guard: str, kinds: str, text: str) -> Finding:
    return Finding(do="deny", rule=guard, part=guard, text=text, kinds=kinds)
