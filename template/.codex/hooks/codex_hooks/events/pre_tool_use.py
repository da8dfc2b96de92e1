"""PreToolUse: judge a command or patch, and hold the turn's first edit until the baseline is taken."""

from __future__ import annotations

from functools import cache

from ..guard import rules
from ..guard.commands import Judge
from ..project import Project
from ..protocol import Event, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def handle(event: Event, project: Project) -> Verdict:
    @cache
    def clean_at_start() -> Callable[[str], bool]:
        from ..gate import state, turn

        return turn.clean_at_start(state.State(project, event.session))

    def was_clean(path: str) -> bool:  # only a restore needs the turn's record
        return clean_at_start()(path)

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
