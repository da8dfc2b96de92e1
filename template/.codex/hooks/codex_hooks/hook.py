"""One hook call from start to finish, and the only handler for unexpected errors."""

from __future__ import annotations

import gc
import os
import sys
import time

from . import log
from .project import Project
from .protocol import Event, Verdict

# Event -> (its module in events/, the guard that must refuse what it cannot judge)
EVENTS = {
    "SessionStart": ("session_start", ""),
    "UserPromptSubmit": ("user_prompt_submit", "secrets"),
    "PreToolUse": ("pre_tool_use", "commands"),
    "PermissionRequest": ("permission_request", "approvals"),
    "PostToolUse": ("post_tool_use", "output"),
    "Stop": ("stop", ""),
    "Doctor": ("ping", ""),
}


def answer(*, background: bool) -> None:
    """Answer the payload on stdin with one JSON object or nothing, and exit 0.

    `background` is the async UserPromptSubmit handler, which gets the same payload as the blocking one.
    """
    gc.disable()  # the process is too short-lived to gain from collection
    started = time.monotonic()
    event = Event(sys.stdin.buffer.read())
    if event.name and event.name not in EVENTS:
        return
    module, guard = ("baseline", "") if background else EVENTS.get(event.name, ("", ""))
    project = Project()
    guarding = False
    try:
        settings = project.settings
        guarding = guard in settings.guards
        if event.error:
            raise ValueError(event.error)
        project.allow(settings.lint_timeout if module in ("stop", "baseline") else settings.hook_timeout)
        verdict: Verdict = __import__(f"events.{module}", globals(), None, ["handle"], 1).handle(event, project)
    except EOFError:
        raise  # see checks.py
    except Exception as error:
        verdict = failure(error, guard if guarding else "")
    if not background:
        if module != "ping":
            log.append(project, event, verdict, time.monotonic() - started)
        sys.stdout.write(event.reply(verdict))
        sys.stdout.flush()
    os._exit(0)  # an orderly shutdown of Python would add a tenth to every tool call


def failure(error: Exception, guard: str) -> Verdict:
    """Refuse on behalf of a guard that could not judge its input; otherwise tell the user and go on."""
    from .guard.secrets import mask

    kind = type(error).__name__  # the only part that is logged, since the message may quote input
    cause = mask(f"{kind}: {error}")[:300]
    advice = "If this keeps happening, run `python3 .codex/hooks/checks.py doctor`."
    if guard:
        reason = f"[cannot-judge] The {guard} guard refused input that it could not judge ({cause})."
        return Verdict(status="blocked", detail=kind, block=f"{reason} Try smaller, simpler steps. {advice}")
    return Verdict(status="warning", detail=kind, user=f"codex-hooks did not run ({cause}). {advice}")
