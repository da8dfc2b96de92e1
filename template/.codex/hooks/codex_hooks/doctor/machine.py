"""Checks that this machine can start the hooks."""

from __future__ import annotations

import json
import os
import platform
import subprocess
import time
from collections.abc import Iterator

from ..core.paths import WINDOWS, find_program, read_bytes
from ..core.project import Project
from ..system import git
from .finding import CHANGE_ANSWER, RESTORE, Finding, ok, problem, warning
from .install import Handlers

SLOW_START = 1.5 if WINDOWS else 0.25  # seconds
MAX_CAUSE = 200


def programs(project: Project) -> Iterator[Finding]:
    yield ok("python", f"Python {platform.python_version()}.")
    try:
        git.run(project, "rev-parse", "--git-dir")
        yield ok("git", git.run(project, "--version").strip() + ".")
    except git.GitError as error:
        fix = "Make `git status` work here."
        yield problem("git", f"Git fails here: {error}", fix)


def launch(project: Project, handlers: Handlers) -> Iterator[Finding]:
    """Run the launch command as Codex would, and see our script answer."""
    if not handlers:
        return
    line = handlers["SessionStart"].get("commandWindows" if WINDOWS else "command")
    if not line:
        fix = f"Run `{CHANGE_ANSWER} 'codex_os=[linux, macos, windows]'`."
        yield problem("launch", "There is no command for Windows.", fix)
        return
    started = time.monotonic()
    failure = _failure(project, line, handlers["SessionStart"].get("timeout"))
    seconds = time.monotonic() - started
    if failure:
        name = "py or python" if WINDOWS else "python3"
        fix = (
            f"Put Python 3.9+ on PATH as {name}, outside the project. "
            f"If it is: {RESTORE}"
        )
        yield problem(
            "launch", f"The launch command does not start this script: {failure}", fix
        )
    else:
        yield _speed(project, seconds)


def _failure(project: Project, line: str, timeout: float | None) -> str:
    path = project.system_path
    powershell = WINDOWS and (
        find_program("pwsh", path) or find_program("powershell", path)
    )
    try:
        done = subprocess.run(
            [powershell, "-NoProfile", "-Command", line] if powershell else line,
            shell=not powershell,
            cwd=project.root,
            env={**os.environ, "PLUGIN_ROOT": os.path.dirname(project.hooks_dir)},
            input=b'{"hook_event_name": "Doctor"}',
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return type(error).__name__
    if done.stdout.strip() == json.dumps({"systemMessage": project.root}).encode():
        return ""
    said = (done.stderr or done.stdout).decode(errors="replace").strip()
    return said.rpartition("\n")[2][:MAX_CAUSE] or "it printed nothing"


def _speed(project: Project, seconds: float) -> Finding:
    python = find_program("python3", project.system_path)
    is_shim = read_bytes(python, 2) == b"#!" or os.path.dirname(python).endswith(
        "shims"
    )
    took = f"{seconds * 1000:.0f} ms"
    if not is_shim and seconds <= SLOW_START:
        return ok("launch", f"The launch command starts this script in {took}.")
    cause = (
        f"{python} is a version manager's shim" if is_shim else "Python starts slowly"
    )
    fix = "Put a real Python's folder first on the PATH that Codex starts with."
    return warning("launch", f"{cause}, and each hook takes {took}.", fix)
