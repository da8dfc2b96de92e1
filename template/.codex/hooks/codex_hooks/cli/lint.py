"""`checks.py lint`: the gate's checks, by hand or in CI."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence

from ..core.limits import Deadline
from ..core.project import Project
from ..gate import plan, wording
from ..gate.check import Outcome, StepOutcome
from ..gate.folder import Folder
from ..gate.run import Runner
from ..turn.memory import Memory

MAX_BYTES = 1_000_000


def run(project: Project, arguments: Namespace) -> bool:
    settings = project.settings
    if not project.is_trusted:
        raise ValueError("this folder is not trusted in Codex, so its lint is not run")
    project.deadline = Deadline(settings.lint_timeout)
    is_fine = (
        _since(project, arguments.since) if arguments.since else _everything(project)
    )
    if settings.errors:
        print(settings.complaint())
    return is_fine and not settings.errors


def _everything(project: Project) -> bool:
    outcomes = Runner(Memory(project)).run_all(plan.checks(Folder(project, {})))
    for outcome in outcomes:
        if project.settings.lint == "auto" and outcome.check.why:
            print(f"Found {wording.title(outcome.check)}: {outcome.check.why}.")
        for step in outcome.steps:
            print(_describe(outcome, step))
    _add_remarks(project, outcomes)
    return all(outcome.passed() for outcome in outcomes)


def _describe(outcome: Outcome, step: StepOutcome) -> str:
    title = wording.title(outcome.check, step)
    if step.obstacle or not step.report:
        return wording.could_not_run(outcome.check, step)
    if step.passed():
        return f"{title} passed."
    fixes = [problem for problem in step.report.problems if problem.is_fix]
    parts = [step.excerpt, wording.problems(fixes, MAX_BYTES) if fixes else ""]
    return "\n".join([*filter(None, parts), f"{title} failed."])


def _add_remarks(project: Project, outcomes: Sequence[Outcome]) -> None:
    if not outcomes and project.settings.lint == "auto":
        print(wording.NO_LINT)
    if not all(outcome.sandboxed for outcome in outcomes):
        print(wording.NO_SANDBOX)


def _since(project: Project, ref: str) -> bool:
    from ..gate import since
    from ..gate.decide import BLOCKING, Case

    found = since.compare(Memory(project), ref)
    for judgement in found.judgements:
        title = wording.title(judgement.check, judgement.outcome)
        if judgement.case is Case.NOT_RUN:
            print(wording.could_not_run(judgement.check, judgement.outcome))
        elif judgement.case in BLOCKING:
            print(wording.since(judgement, ref, MAX_BYTES))
        elif judgement.case is Case.PASSED:
            print(f"{title} passed.")
        else:
            print(f"{title} fails, with nothing new since {ref}.")
    if not found.judgements:
        print(f"No check reads anything that has changed since {ref}.")
    if found.hidden:
        print(found.hidden)
    return not any(each.case in (*BLOCKING, Case.NOT_RUN) for each in found.judgements)
