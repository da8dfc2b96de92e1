"""Runs a check inside Codex's sandbox. The model can edit what a check executes, and hooks have no sandbox."""

from __future__ import annotations

import os
import re

from ..core.paths import find_program
from ..core.project import Project
from ..system import process
from .checks import Check, search_path

# Plain output, no questions, and no tool that installs or downloads on first use.
ENVIRONMENT = {
    "CI": "1",
    "NO_COLOR": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONIOENCODING": "utf-8",
    "COREPACK_ENABLE_NETWORK": "0",
    "UV_NO_SYNC": "1",
    "UV_NO_CACHE": "1",  # its cache is outside the sandbox
    "npm_config_update_notifier": "false",
    "npm_config_yes": "false",
    "pnpm_config_verify_deps_before_run": "false",
    "pnpm_config_pm_on_fail": "ignore",
}
PNPM_10 = {
    "npm_config_verify_deps_before_run": "false",
    "npm_config_manage_package_manager_versions": "false",
}
NO_SANDBOX = "Codex has no working sandbox on this machine, so lint and the team's checks run without one."


def find_codex(project: Project) -> str:
    """Return Codex's program, or "". It need not be on PATH, but it puts its helpers there for hooks."""
    helper = os.path.realpath(find_program("applypatch", project.system_path))
    if os.path.basename(helper).startswith("codex") and os.path.isfile(helper):
        return helper
    bundled = [
        os.path.join(os.path.dirname(path), "bin")
        for path in os.get_exec_path()
        if path.endswith("codex-path")
    ]
    return find_program("codex", bundled + project.system_path)


def works(project: Project) -> bool:
    """Try the sandbox on an empty folder, where nothing in the project can make it fail."""
    from tempfile import TemporaryDirectory

    codex = find_codex(project)
    with TemporaryDirectory() as empty:
        return (
            bool(codex)
            and _run(project, Check(line="exit 0", script=""), empty, codex).started
        )


def run(project: Project, check: Check) -> tuple[process.Output, bool]:
    """Return the check's output, and whether it had a sandbox."""
    if codex := find_codex(project):
        output = _run(project, check, project.root, codex)
        if output.started or works(project) or not project.deadline.left():
            return output, True
    if check.read_only:
        return process.Output(code=1, data=bytearray()), False
    return _run(project, check, project.root, codex=""), False


def _run(project: Project, check: Check, workspace: str, codex: str) -> process.Output:
    """Run the check in the sandbox of the program `codex`, or plainly if that is ""."""
    environment = {
        key: value
        for key, value in os.environ.items()
        if not re.fullmatch("(CLICOLOR_)?FORCE(_COLOR)?", key)
    }
    environment.update(ENVIRONMENT, **(PNPM_10 if "pnpm" in check.script else {}))
    environment["PATH"] = os.pathsep.join(
        project.system_path
    )  # the project's folders join it inside
    profile = ":read-only" if check.read_only else ":workspace"
    environment.update(
        {"RUFF_NO_CACHE": "true", "MYPY_CACHE_DIR": os.devnull}
        if check.read_only
        else {}
    )
    return process.run(
        [codex, "sandbox", "-P", profile, "-C", workspace, "--"] if codex else [],
        check.line,
        cwd=os.path.normpath(os.path.join(workspace, check.cwd)),
        path=os.pathsep.join(search_path(project, check.cwd)),
        environment=environment,
        timeout=project.deadline.left(),
    )
