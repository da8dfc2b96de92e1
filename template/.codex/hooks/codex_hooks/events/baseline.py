"""UserPromptSubmit, async: lint the tree as the turn found it, while the model thinks."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..gate import checks, judge, turn
from ..gate.state import State


def handle(event: Event, project: Project) -> Verdict:
    state = State(project, event.session)
    if (
        state.take_baseline_lock()
    ):  # first, so that the turn's first edit finds it taken
        tree, started = turn.snapshot(project), turn.load(state)
        mid_turn = (
            started
            and started.is_open
            and started.id == event.turn
            and started.tree != tree
        )
        if tree and not mid_turn:
            judge.take_baseline(state, checks.lint(project), tree)
    return Verdict()
