"""`checks.py doctor`"""

from __future__ import annotations

import json
from argparse import Namespace
from contextlib import suppress

from .. import doctor
from ..core import overview
from ..core.project import Project
from ..core.records import Json


def run(project: Project, arguments: Namespace) -> bool:
    findings = doctor.examine(project, run_lint=not arguments.no_lint)
    is_healthy = all(finding.status != "problem" for finding in findings)
    if arguments.json:
        rows = [{"fix": "", **vars(finding)} for finding in findings]
        report = {"root": project.root, "ok": is_healthy, **_about(project)}
        print(json.dumps({**report, "findings": rows}))
        return is_healthy
    for finding in findings:
        print(f"{finding.status:<8} {finding.check:<12} {finding.message}")
        if finding.fix:
            print(f"{'':<21} Fix: {finding.fix}")
    return is_healthy


def _about(project: Project) -> dict[str, Json]:
    with suppress(OSError, ValueError):  # a finding says why
        found = overview.of(project)
        return {**vars(found), "exempt": list(map(vars, found.exempt))}
    return {"version": overview.version(project)}
