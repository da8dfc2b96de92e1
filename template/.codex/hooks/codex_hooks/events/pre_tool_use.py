"""PreToolUse: judge a command or patch, and note what it may change."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..core.access import PRINT, Access, access, in_patch
from ..core.project import Project
from ..core.protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    if event.is_patch:
        return _patch(event, project)
    if event.is_shell:
        return _shell(event, project)
    if not event.only_reads():
        _record(event, project, [], opaque_in=[event.cwd])
    return Verdict()


def _is_guarding(project: Project) -> bool:
    return not {"commands", "infrastructure"}.isdisjoint(project.settings.guards)


def _patch(event: Event, project: Project) -> Verdict:
    accesses = [
        access(effect, os.path.join(event.cwd, path))
        for effect, path in in_patch(event.command())
    ]
    verdict = Verdict()
    if "commands" in project.settings.guards:
        from ..guard import commands, findings

        found = list(commands.of_patch(accesses, project))
        verdict = findings.verdict(found, project.settings)
    if not verdict.block:
        _record(event, project, accesses)
    return verdict


def _shell(event: Event, project: Project) -> Verdict:
    from ..programs import reading

    try:
        line = reading.read(event.command(), event.cwd, project.deadline)
    except ValueError:
        if _is_guarding(project) and "commands" not in project.settings.trial:
            raise
        _record(event, project, [], opaque_in=[event.cwd])
        return Verdict()
    verdict = Verdict()
    if _is_guarding(project):
        from ..guard import commands, findings
        from .checkout import Checkout

        checkout = Checkout(
            project, event.session, unstashes="pop" in line.stash_steps()
        )
        found = list(commands.of_shell(line, project, checkout))
        verdict = findings.verdict(found, project.settings)
    if not verdict.block:
        _record(event, project, line.accesses(), line.opaque_in(), line.stash_steps())
    return verdict


def _record(
    event: Event,
    project: Project,
    accesses: Sequence[Access],
    opaque_in: Sequence[str] = (),
    stash_steps: Sequence[str] = (),
) -> None:
    writes = [
        each for each in accesses if each.effect != PRINT and each.path != os.devnull
    ]
    if project.has_turns() and (writes or opaque_in):
        from ..turn import journal
        from ..turn.memory import Memory

        memory = Memory(project, event.session)
        journal.record(memory, writes, opaque_in, stash_steps, event.agent)
