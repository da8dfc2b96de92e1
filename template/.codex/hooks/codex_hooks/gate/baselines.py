"""Stored runs: keeping them, and finding those that speak of a turn's start."""

from __future__ import annotations

import time
from collections.abc import Callable
from itertools import takewhile

from ..core.results import Run
from ..system import git
from ..turn import tree as trees
from ..turn.memory import Memory
from ..turn.records import Tree
from . import environment
from .check import Check, Outcome, Step, anything
from .linters import index
from .novelty import History

MAX_AGE = 24 * 3600  # what git does not see can change too


def store(
    memory: Memory, outcome: Outcome, start: Tree, end: Tree | None, origin: str = ""
) -> None:
    """Keep a finished run, even if files changed under it."""
    check = outcome.check
    changed = _gap(memory, check, start, end)
    overtaken = changed is None or bool(changed)
    reports = {}
    for each in outcome.steps:
        if not each.report:
            continue
        is_doubtful = overtaken and each.report.crashed
        if not is_doubtful:
            reports[each.step.key()] = each.report
    if reports:
        run = Run(
            tree=start.id,
            finished=time.time(),
            overtaken=overtaken,
            tools=environment.tools(memory.project, check),
            reports=reports,
            origin=origin,
        )
        memory.save_tree(start)
        memory.save_run(check.key(), run)


def _gap(
    memory: Memory, check: Check, old: Tree | None, new: Tree | None
) -> set[str] | None:
    """Return the files that the check reads and that differ, or None if unknown."""
    if not (old and new):
        return None
    try:
        return set(filter(check.reads, trees.differences(memory.project, old, new)))
    except git.GitError:
        return None


def will_do(memory: Memory, check: Check, now: Tree) -> bool:
    """Tell whether a stored run is good for the tree, as after a mere commit."""
    exact = memory.run_on(check.key(), now.id)
    run = exact or _latest_undisturbed(memory, check)
    if not run:
        return False
    if run.tools != environment.tools(memory.project, check):
        memory.distrust_run(check.key(), run)
        return False
    age = time.time() - run.finished
    if age > MAX_AGE or not _is_whole(run, check):
        return False
    return bool(exact) or _carry_over(memory, check, run, now)


def _latest_undisturbed(memory: Memory, check: Check) -> Run | None:
    for run in memory.runs(check.key()):
        if not run.overtaken:
            return run
    return None


def _is_whole(run: Run, check: Check) -> bool:
    for step in check.steps:
        report = run.reports.get(step.key())
        if not report or report.crashed:
            return False
    return True


def _carry_over(memory: Memory, check: Check, run: Run, now: Tree) -> bool:
    old = memory.tree(run.tree)
    try:
        if not old or any(map(check.reads, trees.changed_since(memory, old, now))):
            return False
    except git.GitError:
        return False
    memory.save_tree(now)
    memory.save_run(check.key(), run.but(tree=now.id))
    return True


class Baselines:
    """What stored runs say of one check, for a turn that began on `origin`."""

    def __init__(
        self, memory: Memory, check: Check, origin: Tree | None, began: float
    ) -> None:
        self._memory = memory
        self._check = check
        self._origin = origin
        self._began = began
        self._exact = memory.run_on(check.key(), origin.id) if origin else None

    def history(self, step: Step) -> History:
        key = step.key()
        if self._exact and key in self._exact.reports:
            return History(earlier=self._exact.reports[key], is_exact=True)
        runs = [
            run for run in self._memory.runs(self._check.key()) if key in run.reports
        ]
        overlapping = next(filter(self._began_with_turn, runs), None)
        later = overlapping.reports[key] if overlapping else None
        earlier = self._before_turn(runs)
        crashes = list(takewhile(lambda run: run.reports[key].crashed, earlier))
        before = next(iter(earlier[len(crashes) :]), None)
        turns = len({run.origin for run in crashes})
        history = History(later=later, keeps_crashing=turns > (1 if before else 0))
        if not before:
            return history
        gap = None if before.overtaken else self._gap_from(before.tree)
        return history.but(
            earlier=before.reports[key],
            is_exact=gap == set(),
            is_stale_for=_stale_for(gap),
        )

    def _gap_from(self, tree: str) -> set[str] | None:
        return _gap(self._memory, self._check, self._memory.tree(tree), self._origin)

    def _before_turn(self, runs: list[Run]) -> list[Run]:
        """Leave out the runs on changes that have since been undone. Newest first."""
        found: list[Run] = []
        is_undone = False
        for run in sorted(runs, key=lambda run: run.finished):
            if run.finished > self._began:
                break
            is_undone = is_undone or self._gap_from(run.origin) == set()
            if not (is_undone and self._gap_from(run.tree)):
                found.insert(0, run)
        return found

    def _began_with_turn(self, run: Run) -> bool:
        is_same_tree = self._origin is not None and run.tree == self._origin.id
        return is_same_tree and run.finished > self._began


def _stale_for(gap: set[str] | None) -> Callable[[str], bool]:
    if gap is None or any(map(index.shapes_lint, gap)):
        return anything
    return gap.__contains__
