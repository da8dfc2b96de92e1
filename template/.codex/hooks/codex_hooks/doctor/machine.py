"""Checks that this machine can start the hooks and run the gate."""

from __future__ import annotations

import json
import os
import platform
import subprocess
import time
from collections.abc import Iterator

from ..core.limits import Deadline
from ..core.paths import WINDOWS, find_program
from ..core.project import Project
from ..gate import blame, checks, result, sandbox
from ..system import git
from .finding import Finding
from .install import CHANGE_ANSWER, RESTORE, Handlers

SLOW_START = 1.5 if WINDOWS else 0.25  # seconds


def programs(project: Project) -> Iterator[Finding]:
    yield Finding("ok", "python", f"Python {platform.python_version()}.")
    try:
        git.run(project, "rev-parse", "--git-dir")
        yield Finding("ok", "git", git.run(project, "--version").strip() + ".")
    except git.GitError as error:
        yield Finding(
            "problem",
            "git",
            f"Git fails here: {error}",
            "Install git, and make `git status` work here.",
        )


def launch(project: Project, handlers: Handlers) -> Iterator[Finding]:
    """Run the launch command as Codex would, and see our script answer."""
    if not handlers:
        return
    handler, path = handlers["SessionStart"], os.get_exec_path()
    if WINDOWS and "commandWindows" not in handler:
        yield Finding(
            "problem",
            "launch",
            "There is no command for Windows.",
            f"Run `{CHANGE_ANSWER} 'codex_os=[linux, macos, windows]'`.",
        )
        return
    line = handler["commandWindows" if WINDOWS else "command"]
    powershell = WINDOWS and (
        find_program("pwsh", path) or find_program("powershell", path)
    )
    started = time.monotonic()
    try:
        done = subprocess.run(
            [powershell, "-NoProfile", "-Command", line] if powershell else line,
            shell=not powershell,
            cwd=project.root,
            input=b'{"hook_event_name": "Doctor"}',
            capture_output=True,
            timeout=handler.get("timeout"),
            check=False,
        )
        answer, why = (
            done.stdout,
            (done.stderr or done.stdout)
            .decode(errors="replace")
            .strip()
            .rpartition("\n")[2],
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        answer, why = b"", type(error).__name__
    seconds = time.monotonic() - started
    if answer.strip() != json.dumps({"systemMessage": project.root}).encode():
        fix = f"Put Python 3.9 or newer on PATH as {'py or python' if WINDOWS else 'python3'}. If it is: {RESTORE}"
        yield Finding(
            "problem",
            "launch",
            f"The launch command does not start this script: {why[:200]}",
            fix,
        )
        return
    python = find_program("python3", path)
    if is_shim(python) or seconds > SLOW_START:
        cause = (
            f"{python} is a version manager's shim, and"
            if is_shim(python)
            else "Python starts slowly, and"
        )
        fix = "Put a real Python's folder first on the PATH that Codex starts with."
        yield Finding(
            "warning",
            "launch",
            f"{cause} each hook takes {seconds * 1000:.0f} ms.",
            fix,
        )
    else:
        yield Finding(
            "ok",
            "launch",
            f"The launch command starts this script in {seconds * 1000:.0f} ms.",
        )


def is_shim(program: str) -> bool:
    if not program:
        return False
    with open(program, "rb") as file:
        return (
            file.read(2) == b"#!"
            or os.path.basename(os.path.dirname(program)) == "shims"
        )


def gate(project: Project, *, run_lint: bool) -> Iterator[Finding]:
    if sandbox.works(project):
        yield Finding("ok", "sandbox", "Checks run inside Codex's sandbox.")
    else:
        yield Finding(
            "warning",
            "sandbox",
            sandbox.NO_SANDBOX,
            "Make `codex sandbox -P :workspace -- git --version` work.",
        )
    lint = checks.lint(project)
    project.deadline = Deadline(project.settings.lint_timeout)
    outcome = (
        result.execute(project, lint)
        if run_lint
        else result.Result(obstacle=lint.obstacle)
    )
    for check, obstacle in [
        (lint, outcome.obstacle),
        *((check, check.obstacle) for check in checks.team(project)),
    ]:
        if obstacle:
            cause, _, remedy = obstacle.partition(". ")
            yield Finding(
                "problem", "lint", f"{blame.title(check)} cannot run: {cause}.", remedy
            )
    if outcome.report and outcome.report.code:
        fix = "The gate blocks only on new problems. See the old ones with `python3 .codex/hooks/checks.py lint`."
        yield Finding("warning", "lint", f"{blame.title(lint)} runs, and fails.", fix)
    elif not outcome.obstacle:
        yield Finding(
            "ok",
            "lint",
            f"{blame.title(lint)} {'passes' if run_lint else 'was not run'}.",
        )
    project.deadline = Deadline(60)
