"""Stop and SubagentStop: check what the turn changed, and send Codex back once."""

from __future__ import annotations

from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..turn import change as changes
from ..turn import lifecycle, points, sweeping
from ..turn.change import Change
from ..turn.memory import Memory


def handle(event: Event, project: Project) -> Verdict:
    memory = Memory(project, event.session)
    if event.agent and not _has_outlived_its_parent(memory, event.agent):
        return Verdict(status="skipped", detail="its parent's Stop checks it")
    change = changes.measure(memory)
    notices = _keep(memory, change)  # before lint, which Codex may cut short
    verdict = Verdict(status="skipped", detail="the turn changed nothing")
    if change.paths() and project.is_trusted:
        from ..gate.review import review

        verdict = review(memory, change, may_block=not event.is_retry)
    elif change.paths():
        verdict = _not_trusted(memory)
    if not verdict.block:
        lifecycle.close(memory, change)
        sweeping.sweep(memory)
    if any(notices) and verdict.status in ("passed", "skipped"):
        verdict = verdict.but(status="warning")
    return verdict.telling(*notices)


def _has_outlived_its_parent(memory: Memory, agent: str) -> bool:
    turn = memory.turn()
    has_acted = any(deed.agent == agent for deed in memory.deeds() or ())
    return has_acted and not (turn and turn.is_open and turn.id)


def _keep(memory: Memory, change: Change) -> list[str]:
    if not (change.files or change.evidence.deeds):
        return []
    from ..turn import losses, visits

    with memory.lock_checkpoints():
        point = points.save(memory, change)
    return [
        losses.about_lost_work(memory, change, point),
        visits.about_other_worktrees(memory, change),
    ]


def _not_trusted(memory: Memory) -> Verdict:
    notice = "This folder is not trusted in Codex, so its lint was not run."
    verdict = Verdict(status="skipped", detail="the folder is not trusted")
    return verdict.telling(notice if memory.first_time(notice) else "")
