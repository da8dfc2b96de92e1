"""PreToolUse: judge a command or patch, and note what it is about to change."""

from __future__ import annotations

import os

from ..core.access import PRINT, UNKNOWN, Access, access, in_patch
from ..core.paths import within
from ..core.project import Project
from ..core.protocol import Event, Verdict


def handle(event: Event, project: Project) -> Verdict:
    verdict = Verdict()
    accesses: list[Access] = []
    guarding = "commands" in project.settings.guards
    if event.is_patch:
        for effect, path in in_patch(event.command()):
            accesses.append(access(effect, os.path.join(event.cwd, path)))
        if guarding:
            from ..guard import commands, findings

            verdict = findings.verdict(list(commands.of_paths(accesses, project)))
    elif event.is_shell and guarding:
        from ..guard import commands, findings
        from ..programs import reading
        from .checkout import Checkout

        actions = reading.actions(event.command(), event.cwd, project.deadline)
        accesses = [each for action in actions for each in action.accesses]
        found = commands.of_shell(actions, project, Checkout(project, event.session))
        verdict = findings.verdict(list(found))
    edited = [
        project.relative(each.path)
        for each in accesses
        if each.effect != PRINT
        and within(each.path, project.top)
        and UNKNOWN not in each.path
    ]
    if edited and not verdict.block:
        from ..gate.state import State

        State(project, event.session).before_edit(edited)
    return verdict
