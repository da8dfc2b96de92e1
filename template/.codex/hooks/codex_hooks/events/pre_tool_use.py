"""PreToolUse: judge a command or patch, and hold the turn's first edit until the baseline is taken."""

from __future__ import annotations

from ..guard import rules
from ..guard.commands import Judge
from ..project import Project
from ..protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    def was_clean(path: str) -> bool:
        from ..gate import state, turn

        return turn.was_clean(state.State(project, event.session), path)

    guarding = "commands" in project.settings.guards
    judge = Judge(project, was_clean)
    if event.is_patch:
        judge.patch(event.text(), event.cwd)
    elif event.is_shell and guarding:
        judge.shell(event.text(), event.cwd)
    verdict = rules.verdict(judge.findings if guarding else [])
    if judge.edited and not verdict.block:
        from ..gate.state import State

        State(project, event.session).before_edit(judge.edited)
    return verdict
