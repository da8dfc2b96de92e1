"""One hook call from start to finish, and the only handler for unexpected errors."""

from __future__ import annotations

import os
import sys
import time

from .core.limits import Deadline
from .core.project import Project
from .core.protocol import Event, Verdict
from .events import BACKGROUND, HANDLERS, Handler
from .system import claims, log

MAX_CAUSE = 300


def answer(*, background: bool) -> None:
    """Answer the payload on stdin with one JSON object or nothing, and exit 0.

    The background handler gets the same payload as the blocking UserPromptSubmit.
    """
    started = time.monotonic()
    event = Event(sys.stdin.buffer.read())
    name = BACKGROUND if background else event.name
    if name not in HANDLERS:
        return
    handler = HANDLERS[name]
    project = Project()
    verdict = _once(name, handler, event, project)
    if verdict and (handler.logs_success or verdict.status != "passed"):
        log.append(project, name, event, verdict, time.monotonic() - started)
    if verdict and not background:
        sys.stdout.write(event.reply(verdict))
        sys.stdout.flush()
    os._exit(0)  # an orderly shutdown of Python would add a tenth to every tool call


def _once(
    name: str, handler: Handler, event: Event, project: Project
) -> Verdict | None:
    """Return None if another copy of the hooks answers.

    Both copies judge what a guard sees, since only one may have the rule against it.
    """
    key = f"{name} {event.session} {event.turn} {event.call} {event.is_retry}"
    if handler.guard:
        verdict = _verdict(handler, event, project)
        key += f" {verdict.status} {verdict.detail}"
        return verdict if claims.is_ours(project, key) else None
    if handler.needs_turns and not project.has_turns():
        return None
    if handler.logs_success and not claims.is_ours(project, key):
        return None
    return _verdict(handler, event, project)


def _verdict(handler: Handler, event: Event, project: Project) -> Verdict:
    guard = ""
    try:
        settings = project.settings
        if handler.guard in settings.guards and handler.guard not in settings.trial:
            guard = handler.guard
        if event.error:
            raise ValueError(event.error)
        timeout = settings.lint_timeout if handler.lints else settings.hook_timeout
        project.deadline = Deadline(timeout)
        return handler.run(event, project)
    except EOFError:
        raise  # see entry.py
    except Exception as error:
        return _failure(error, guard, project)


def _failure(error: Exception, guard: str, project: Project) -> Verdict:
    """Refuse for a guard that could not judge its input. Otherwise tell the user."""
    from .core.secrets import mask

    kind = type(error).__name__  # only this is logged: the message may quote input
    cause = mask(f"{kind}: {error}")[:MAX_CAUSE]
    advice = f"If this keeps happening, run {project.command('doctor')}."
    if not guard:
        notice = f"codex-hooks did not run ({cause}). {advice}"
        return Verdict(status="warning", detail=kind, user=notice)
    reason = (
        f"[cannot-judge] The {guard} guard refused input that it could not judge "
        f"({cause}). Try smaller, simpler steps. {advice}"
    )
    return Verdict(
        status="blocked", detail=kind, block=reason, tags=["rule:cannot-judge"]
    )
