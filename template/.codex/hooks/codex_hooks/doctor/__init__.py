"""`checks.py doctor`: untrusted or broken hooks are silent in Codex, so look for each cause. Changes nothing."""

from __future__ import annotations

from ..project import Project
from . import codex, install, machine
from .finding import Finding


def examine(project: Project, *, run_lint: bool) -> list[Finding]:
    findings = [*install.conflicts(project)]
    handlers, finding = install.wiring(project)
    findings += [finding, *machine.programs(project), *machine.launch(project, handlers)]
    try:
        findings += install.settings(project, handlers)
    except (OSError, ValueError, KeyError) as error:
        findings.append(Finding("problem", "settings", str(error), install.RESTORE))
    else:
        findings += machine.gate(project, run_lint=run_lint)
    return [
        *findings,
        *install.layout(project),
        *codex.config(project),
        *codex.trust(project),
        install.last_runs(project, handlers),
    ]
