"""Stop: check what the turn changed, and send Codex back at most once."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..gate import turn
from ..gate.state import State


def handle(event: Event, project: Project) -> Verdict:
    state = State(project, event.session)
    change = turn.Change(state)
    if change.certain and not change.paths:
        verdict = Verdict(status="skipped", detail="the turn changed nothing")
    else:
        from ..gate import judge

        verdict = judge.turn(state, change, may_block=not event.is_retry)
    if not verdict.block:
        turn.close(state, event.turn, change.now)
    return verdict
