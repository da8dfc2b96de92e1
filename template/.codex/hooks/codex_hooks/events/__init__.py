"""A module for each Codex event: the only place where guard, gate and turn meet."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..core.records import Record

BACKGROUND = "Background"


class Handler(Record):
    module: str  # it has handle(event, project), which returns a Verdict
    guard: str = ""  # the guard that must refuse what it cannot judge
    lints: bool = False  # whether it has the longer timeout
    logs_success: bool = True
    needs_turns: bool = True

    def run(self, event: Event, project: Project) -> Verdict:
        module = __import__(self.module, globals(), None, ["handle"], 1)
        verdict: Verdict = module.handle(event, project)
        return verdict


HANDLERS = {
    "SessionStart": Handler(module="session_start"),
    "UserPromptSubmit": Handler(module="user_prompt_submit", guard="secrets"),
    "PreToolUse": Handler(module="pre_tool_use", guard="commands"),
    "PermissionRequest": Handler(module="permission_request", guard="approvals"),
    "PostToolUse": Handler(module="post_tool_use", guard="output"),
    "Stop": Handler(module="stop", lints=True),
    "SubagentStop": Handler(module="stop", lints=True),
    "Interrupt": Handler(module="interrupt"),
    BACKGROUND: Handler(module="baseline", lints=True, logs_success=False),
    "Doctor": Handler(module="ping", logs_success=False, needs_turns=False),
    "": Handler(module="ping"),  # a payload too broken to have a name
}
