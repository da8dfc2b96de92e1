"""Which commands the gate runs, and why one cannot or must not run."""

from __future__ import annotations

import os
from types import SimpleNamespace

from ..core.paths import WINDOWS, find_program
from ..core.project import Project
from . import scripts

RUFF = "ruff check --no-fix --no-fix-only --output-format concise ."


class Check(SimpleNamespace):
    name: str
    command: str  # as messages show it
    line: str  # as the shell gets it
    script: str  # with the package scripts behind it
    cwd: str = "."
    when: list[str] | None = None  # globs; None for any change
    is_lint: bool = False
    read_only: bool = False  # in a sandbox that lets it write nothing
    obstacle: str = ""  # why it cannot run, with the remedy


def search_path(project: Project, cwd: str = ".") -> list[str]:
    """Return PATH for a check: the project's own tools come first."""
    programs = "Scripts" if WINDOWS else "bin"
    own = (
        os.path.normpath(os.path.join(folder, *parts))
        for folder in (os.path.join(project.root, cwd), *project.folders)
        for parts in ((".venv", programs), ("venv", programs), ("node_modules", ".bin"))
    )
    return [*dict.fromkeys(filter(os.path.isdir, own)), *os.get_exec_path()]


def lint(project: Project) -> Check:
    tool = project.settings.lint
    if tool == "custom":
        return _own_command(
            project, "lint", project.settings.lint_command, is_lint=True
        )
    if tool == "ruff":
        check = Check(name="lint", command=RUFF, line=RUFF, script=RUFF, is_lint=True)
    else:
        check = _package_script(project, tool)
    program = find_program(tool, search_path(project))
    if not program:
        check.obstacle = f"{tool} was not found. Install it{' in .venv or' * (tool == 'ruff')} on PATH."
    elif WINDOWS and check.line.startswith(
        f"{tool} "
    ):  # cmd would look in the current folder first
        check.line = f'"{program}"{check.line[len(tool) :]}'
    return check


def team(project: Project) -> list[Check]:
    return [
        _own_command(
            project, entry.name, entry.run, cwd=entry.cwd, when=entry.when or None
        )
        for entry in project.settings.checks
    ]


def _own_command(project: Project, name: str, command: str, **fields: object) -> Check:
    check = Check(name=name, command=command, line=command, script=command, **fields)
    folder = os.path.realpath(os.path.join(project.root, check.cwd))
    if os.path.isdir(folder):
        check.script = scripts.behind(project, command, folder)
        check.obstacle = scripts.would_edit(check.script, folder)
    else:
        check.obstacle = "its cwd is not a folder. Correct it in .codex/checks.json."
    return check


def _package_script(project: Project, tool: str) -> Check:
    package = scripts.package(project.root)
    body = package.get("scripts", {}).get("lint", "").strip()
    checking = scripts.without_writing(
        body
    )  # starter projects often have --fix in their lint script
    check = _own_command(
        project,
        "lint",
        f"{tool} run lint" if checking == body else checking,
        is_lint=True,
    )
    installed = any(
        os.path.isdir(os.path.join(folder, "node_modules"))
        for folder in project.folders
    )
    if not body:
        check.obstacle = 'there is no readable package.json with a "lint" script. Add one, or choose another linter.'
    elif not installed and (
        package.get("dependencies") or package.get("devDependencies")
    ):
        check.obstacle = f"node_modules is missing. Run `{tool} install`."
    return check
