"""UserPromptSubmit, async: lint the tree as the turn found it, while the model thinks."""

from __future__ import annotations

from ..gate import checks, judge, turn
from ..gate.state import State
from ..project import Project
from ..protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    state = State(project, event.session)
    with state.baseline_lock() as held:  # first, so that the turn's first edit finds it taken
        tree = turn.snapshot(project) if held else None
        started = turn.load(state)
        if tree and not (started and started.is_open and started.id == event.turn and started.tree != tree):
            judge.take_baseline(state, checks.lint(project), tree)
    return Verdict()
