"""Stop: runs the checks that a turn calls for, and says who must hear what."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import partial

from ..core.globs import matches
from ..core.project import Project
from ..core.protocol import Verdict
from ..core.secrets import mask
from ..core.text import names
from ..turn import texts
from ..turn.change import Change
from ..turn.memory import Memory
from ..turn.tree import Stamper
from . import background, baselines, facts, hiding, places, plan, wording
from .check import Outcome
from .decide import BLOCKING, Case
from .diffs import Diffs
from .facts import Judgement
from .folder import Folder
from .novelty import History, Situation
from .run import Runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.protocol import Status

BYTES_FOR_NAMES = 200
SHARE_TO_WAIT = 0.1  # of our own run's time, for a baseline that is about to finish
LOG_WORDS = {Case.PASSED: "passed", Case.NOT_RUN: "could not run"}


def review(memory: Memory, change: Change, *, may_block: bool) -> Verdict:
    project = memory.project
    before = texts.then(memory, change.earlier_versions())
    root = Folder(project, before)
    checks = plan.checks(root)
    paths = change.paths()
    due = [check for check in checks if any(map(check.is_due_for, paths))]
    outcomes = Runner(memory).run_all(due)
    situation = situation_of(project, before, change.own, change.foreign)
    judgements = _judge(memory, change, outcomes, situation)
    _remember(memory, change, outcomes)
    verdict = _verdict(memory, change, judgements, may_block=may_block)
    if hidden := hiding.report(situation.diffs, root):
        verdict = _with_hidden(
            verdict, hidden, is_news=memory.first_time(f"{change.turn.time} {hidden}")
        )
    if not all(outcome.sandboxed for outcome in outcomes):
        verdict = verdict.telling(_once(memory, wording.NO_SANDBOX))
    if project.settings.lint == "auto" and not checks:
        verdict = verdict.telling(
            wording.NO_LINT if memory.first_time_here("no lint") else ""
        )
    return verdict.telling(project.settings.complaint())


def situation_of(
    project: Project,
    before: Mapping[str, str | None],
    own: Mapping[str, object],
    foreign: set[str],
) -> Situation:
    gone = {
        path
        for path in foreign.union(own)
        if not os.path.lexists(project.absolute(path))
    }
    diffs = Diffs(before, partial(texts.now, project))
    return Situation(own=own.keys(), foreign=foreign, gone=gone, diffs=diffs)


def _judge(
    memory: Memory, change: Change, outcomes: Sequence[Outcome], situation: Situation
) -> list[Judgement]:
    if failing := [outcome for outcome in outcomes if not outcome.passed()]:
        patience = SHARE_TO_WAIT * max(outcome.seconds for outcome in failing)
        memory.lock_background(min(patience, memory.project.deadline.left())).release()
    found = []
    for outcome in outcomes:
        stored = None
        if not outcome.passed():
            stored = baselines.Baselines(
                memory, outcome.check, change.origin, change.turn.origin_time
            )
        for each in outcome.steps:
            history = stored.history(each.step) if stored else History()
            found.append(facts.judge(outcome.check, each, history, situation))
    return found


def _remember(memory: Memory, change: Change, outcomes: Sequence[Outcome]) -> None:
    """These runs are the next turn's baselines."""
    if not (change.now and outcomes):
        return
    end = Stamper(memory).snapshot()
    for outcome in outcomes:
        baselines.store(memory, outcome, change.now, end, change.turn.origin)
    background.note_speed(memory, [outcome.check for outcome in outcomes])


def _verdict(
    memory: Memory, change: Change, judgements: list[Judgement], *, may_block: bool
) -> Verdict:
    project = memory.project
    blocking = [each for each in judgements if each.case in BLOCKING]
    tried = [each for each in blocking if _part(each) in project.settings.trial]
    failures = wording.failures([each for each in blocking if each not in tried])
    reminders = _reminders(project, sorted(change.own)) if may_block else []
    trial = list(filter(None, [wording.failures(tried)]))
    if "checks" in project.settings.trial:
        trial += reminders
        reminders = []
    verdict = Verdict(
        status=_status(judgements),
        detail=_detail(judgements, [failures, *reminders]),
        tags=_tags(judgements),
    ).telling(*dict.fromkeys(_notice(memory, each) for each in judgements))
    if trial:
        parts = sorted(set(map(_part, tried)))
        verdict = verdict.on_trial("\n\n".join(trial), parts or ["checks"])
    if not may_block:
        return _left_to_the_user(verdict, failures)
    if failures:
        return _sent_back(verdict, [failures, wording.INSTRUCTION, *reminders])
    remarks = [*_not_checked(memory, judgements), *reminders]
    if remarks:
        return _sent_back(verdict, remarks, tag="reminded")
    return verdict


def _detail(judgements: list[Judgement], texts: list[str]) -> str:
    summary = "; ".join(dict.fromkeys(map(_summary, judgements)))
    detail = "\n".join(filter(None, [summary, *texts]))
    return mask(detail) or "no check reads what changed"


def _left_to_the_user(verdict: Verdict, failures: str) -> Verdict:
    if not failures:
        return verdict
    heading = "Still failing after Codex's one retry, so it is left to you."
    return verdict.telling(f"{heading}\n{failures}").tagged("unfixed")


def _sent_back(verdict: Verdict, texts: list[str], tag: str = "sent-back") -> Verdict:
    return verdict.but(status="blocked", block="\n\n".join(texts)).tagged(tag)


def _part(judgement: Judgement) -> str:
    return "lint" if judgement.check.is_lint else "checks"


def _status(judgements: list[Judgement]) -> Status:
    if not judgements:
        return "skipped"
    cases = {each.case for each in judgements}
    if cases == {Case.PASSED}:
        return "passed"
    return "warning"


def _tags(judgements: list[Judgement]) -> list[str]:
    tags = [
        "not-run" if each.case is Case.NOT_RUN else "checked" for each in judgements
    ]
    return sorted(set(tags))


def _summary(judgement: Judgement) -> str:
    summary = f"{judgement.check.name} {LOG_WORDS.get(judgement.case, 'failed')}"
    obstacle = judgement.outcome.obstacle
    return (
        f"{summary}: {obstacle.cause}"
        if obstacle and judgement.case is Case.NOT_RUN
        else summary
    )


def _notice(memory: Memory, judgement: Judgement) -> str:
    """Return what the user should hear about a step."""
    debt = f"debt {judgement.check.key()} {judgement.outcome.step.key()}"
    if judgement.case is Case.PASSED:
        memory.forget_telling(debt)
    elif judgement.case is Case.NOT_RUN:
        return wording.could_not_run(judgement.check, judgement.outcome)
    elif judgement.others:
        memory.first_time(debt)  # this tells of the debt too
        return _once(memory, wording.elsewhere(judgement))
    elif judgement.case is Case.DEBT and memory.first_time(debt):
        return wording.debt(judgement, memory.project.command("lint"))
    return ""


def _once(memory: Memory, notice: str) -> str:
    return notice if memory.first_time(notice) else ""


def _not_checked(memory: Memory, judgements: list[Judgement]) -> list[str]:
    """The Codex app makes a worktree for each conversation, with nothing installed."""
    project = memory.project
    is_stuck = any(
        each.case is Case.NOT_RUN and each.check.is_lint for each in judgements
    )
    if (
        not is_stuck
        or not places.main_checkout(project)
        or "lint" in project.settings.trial
    ):
        return []
    return list(filter(None, [_once(memory, wording.NOT_CHECKED)]))


def _with_hidden(verdict: Verdict, hidden: str, *, is_news: bool) -> Verdict:
    status = "warning" if verdict.status in ("passed", "skipped") else verdict.status
    verdict = verdict.but(status=status, detail=f"{hidden}\n{verdict.detail}")
    return verdict.telling(hidden if is_news else "").tagged("hidden")


def _reminders(project: Project, paths: list[str]) -> list[str]:
    found = []
    for rule in project.settings.reminders:
        changed = [path for path in paths if matches(path, rule.changed)]
        if changed and not any(matches(path, rule.expected) for path in paths):
            found.append(
                f"This turn changed {names(changed, BYTES_FOR_NAMES)} and nothing in "
                f"{names(rule.expected, BYTES_FOR_NAMES)}. {rule.say} "
                "If nothing is needed, say why."
            )
    return found
