"""Lints the tree as the turn found it, while the model thinks."""

from __future__ import annotations

from ..turn.journal import FIRST_EDIT_PATIENCE
from ..turn.memory import Memory
from ..turn.tree import Stamper
from . import baselines, plan
from .check import Check, Outcome
from .folder import Folder


def take_baselines(memory: Memory, turn_id: str) -> None:
    """Hold the background lock."""
    tree = Stamper(memory).snapshot()
    turn = memory.turn()
    is_mid_turn = turn and turn.id == turn_id and tree and turn.tree != tree.id
    if not tree or is_mid_turn:
        return
    root = Folder(memory.project, {})
    for check in plan.team(root):  # never run here, but a result can outlast a commit
        baselines.will_do(memory, check, tree)
    due = [
        check
        for check in plan.lint(root)
        if _can_finish(memory, check) and not baselines.will_do(memory, check, tree)
    ]
    if not due:
        return
    from ..system import process
    from .run import Runner

    def keep(outcome: Outcome) -> None:
        baselines.store(memory, outcome, tree, Stamper(memory).snapshot())

    note_speed(memory, due)
    process.lower_priority()
    Runner(memory).run_all(due, keep)
    note_speed(memory, due)


def note_speed(memory: Memory, checks: list[Check]) -> None:
    """The first edit does not wait for a lint that is known to be slow."""
    seconds = [memory.habits(check.key()).seconds for check in checks if check.is_lint]
    if seconds:
        memory.note_lint_speed(is_slow=max(seconds) > FIRST_EDIT_PATIENCE)


def _can_finish(memory: Memory, check: Check) -> bool:
    timed_out_at = memory.habits(check.key()).timed_out_at
    return not check.obstacle and timed_out_at != memory.project.settings.lint_timeout
