"""`checks.py doctor`: untrusted or broken hooks are silent in Codex, so look for each cause. Changes nothing."""

from __future__ import annotations

import re
from pathlib import Path

from ..core.project import Project
from . import codex, install, machine
from .finding import Finding

SECOND_NAME = ".copier-answers.codex-hooks.yml"


def examine(project: Project, *, run_lint: bool) -> list[Finding]:
    findings = [*install.conflicts(project)]
    handlers, finding = install.wiring(project)
    findings += [
        finding,
        *machine.programs(project),
        *machine.launch(project, handlers),
    ]
    try:
        findings += install.settings(project, handlers)
    except (OSError, ValueError, KeyError) as error:
        findings.append(Finding("problem", "settings", str(error), install.RESTORE))
    else:
        findings += machine.gate(project, run_lint=run_lint)
    findings += [
        *install.layout(project),
        *codex.config(project),
        *codex.trust(project),
    ]
    findings.append(install.last_runs(project, handlers))
    if Path(
        project.root, SECOND_NAME
    ).exists():  # without -a, Copier would act on the other template
        findings = [
            f._replace(fix=re.sub(r"`copier \w+", rf"\g<0> -a {SECOND_NAME}", f.fix))
            for f in findings
        ]
    return findings
