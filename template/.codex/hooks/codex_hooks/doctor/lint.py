"""Checks the gate: its sandbox, what it found to run, and whether that runs."""

from __future__ import annotations

import json
from collections.abc import Iterator

from ..core.limits import Deadline
from ..core.project import TIMEOUT_BY_HAND, Project
from ..gate import detect, plan, wording
from ..gate.check import Check, Obstacle, Outcome
from ..gate.folder import Folder
from ..gate.run import Runner
from ..system.sandbox import Sandbox
from ..turn.memory import Memory
from .finding import Finding, ok, problem, warning


def examine(project: Project, *, run_lint: bool) -> Iterator[Finding]:
    if Sandbox(project).works():
        yield ok("sandbox", "Checks run inside Codex's sandbox.")
    else:
        fix = "Make `codex sandbox -P :workspace -- git --version` work."
        yield warning("sandbox", wording.NO_SANDBOX, fix)
    if not project.is_trusted:
        return
    root = Folder(project, {})
    checks = plan.checks(root)
    if project.settings.lint == "auto" and not any(check.is_lint for check in checks):
        yield warning("lint", wording.NO_LINT_FOUND, wording.NO_LINT_REMEDY)
    for check in checks:
        if check.obstacle:
            yield _cannot_run(wording.title(check), check.obstacle)
    runnable = [check for check in checks if check.is_lint and not check.obstacle]
    if run_lint:
        project.deadline = Deadline(project.settings.lint_timeout)
        outcomes = Runner(Memory(project)).run_all(runnable)
        project.deadline = Deadline(TIMEOUT_BY_HAND)
        yield from (_result(project, outcome) for outcome in outcomes)
    else:
        yield from (
            ok("lint", f"{_found(check)} It was not run.") for check in runnable
        )
    yield from _offers(root, checks)


def _found(check: Check) -> str:
    return f"{wording.title(check)}, because {check.why}."


def _cannot_run(title: str, obstacle: Obstacle) -> Finding:
    message = f"{title} cannot run: {obstacle.cause}."
    return problem("lint", message, obstacle.remedy)


def _result(project: Project, outcome: Outcome) -> Finding:
    for step in outcome.steps:
        if step.obstacle:
            return _cannot_run(wording.title(outcome.check, step), step.obstacle)
    if outcome.passed():
        return ok("lint", f"{_found(outcome.check)} It passes.")
    command = project.command("lint")
    fix = f"The gate blocks only on new problems. See the old with {command}."
    return warning("lint", f"{_found(outcome.check)} It runs, and fails.", fix)


def _offers(root: Folder, checks: list[Check]) -> Iterator[Finding]:
    running = "\n".join(
        f"{check.command} {step.label}" for check in checks for step in check.steps
    )
    for language, linter, folder, setup in detect.offers(root, running):
        inside = "" if folder.path == "." else f"{folder.path}/**/"
        entry = {
            "name": linter.name,
            "run": setup.command,
            "when": [f"{inside}*{ending}" for ending in language.sources.split()],
            "cwd": folder.path,
        }
        where = 'You could add this to "checks" in .codex/checks.json'
        yield ok("offer", f"{where}: {json.dumps(entry)}")
