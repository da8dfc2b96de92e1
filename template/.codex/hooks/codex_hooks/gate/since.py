"""The gate's judgement of everything since a commit, for CI."""

from __future__ import annotations

from ..core.limits import Deadline
from ..core.records import Record
from ..system import git
from ..turn import texts
from ..turn import tree as trees
from ..turn.memory import Memory
from ..turn.records import Tree
from . import facts, hiding, plan
from .facts import Judgement
from .folder import Folder
from .novelty import History
from .review import situation_of
from .run import Runner


class Comparison(Record):
    judgements: list[Judgement]
    hidden: str


def compare(memory: Memory, ref: str) -> Comparison:
    project = memory.project
    commit = git.commit_of(project, ref)
    now = trees.Stamper(memory).snapshot()
    if not (commit and now):
        raise ValueError(f"git finds no commit {ref} here. A shallow clone may lack it")
    heads = {**now.heads, project.relative(project.top): commit}
    then = Tree(id="", heads=heads, stamps={})
    changed = trees.differences(project, then, now)
    versions = {path: trees.version_in(project, then, path) for path in changed}
    before = texts.then(memory, versions)
    root = Folder(project, before)
    due = [check for check in plan.checks(root) if any(map(check.is_due_for, changed))]
    outcomes = Runner(memory).run_all(due)
    project.deadline = Deadline(project.settings.lint_timeout)
    failing = [outcome.check for outcome in outcomes if not outcome.passed()]
    histories = {
        (outcome.check.key(), each.step.key()): History(
            earlier=each.report, is_exact=True
        )
        for outcome in Runner(memory, commit).run_all(failing)
        for each in outcome.steps
        if each.report
    }
    situation = situation_of(project, before, versions, set())
    judgements = []
    for outcome in outcomes:
        for each in outcome.steps:
            history = histories.get((outcome.check.key(), each.step.key()), History())
            judgements.append(facts.judge(outcome.check, each, history, situation))
    hidden = hiding.report(situation.diffs, root, subject="This branch")
    return Comparison(judgements=judgements, hidden=hidden)
