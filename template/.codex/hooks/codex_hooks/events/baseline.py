"""UserPromptSubmit, async: lint the tree as the turn found it, while the model thinks."""

from __future__ import annotations

from ..gate import checks, judge, turn
from ..gate.state import State
from ..project import Project
from ..protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    state = State(project, event.session)
    if state.take_baseline_lock():  # first, so that the turn's first edit finds it taken
        tree, started = turn.snapshot(project), turn.load(state)
        mid_turn = started and started.is_open and started.id == event.turn and started.tree != tree
        if tree and not mid_turn:
            judge.take_baseline(state, checks.lint(project), tree)
    return Verdict()
