"""Untrusted or broken hooks are silent in Codex, so the doctor looks for each cause."""

from __future__ import annotations

import os
import re

from ..core.project import Project
from . import codex, guest, install, lint, machine
from .finding import RESTORE, Finding, problem

SECOND_NAME = ".copier-answers.codex-hooks.yml"


def examine(project: Project, *, run_lint: bool) -> list[Finding]:
    findings = list(install.conflicts(project))
    handlers, wiring = install.wiring(project)
    findings += [wiring, *machine.programs(project), *machine.launch(project, handlers)]
    try:
        findings += install.settings(project, handlers)
    except (OSError, ValueError) as error:
        findings.append(problem("settings", str(error), RESTORE))
    else:
        findings += lint.examine(project, run_lint=run_lint)
    if not project.is_shared:
        findings += [*install.layout(project), *guest.examine(project)]
    findings += [*codex.config(project), *codex.trust(project)]
    findings += install.last_runs(project, handlers)
    if os.path.exists(os.path.join(project.root, SECOND_NAME)):
        return list(map(_naming_our_answers, findings))
    return findings


def _naming_our_answers(finding: Finding) -> Finding:
    """Without -a, Copier would act on the other template."""
    return finding.but(
        fix=re.sub(r"`copier \w+", rf"\g<0> -a {SECOND_NAME}", finding.fix)
    )
