"""Which commands the gate runs, and why one cannot or must not run."""

from __future__ import annotations

import os
import re
from types import SimpleNamespace

from ..project import WINDOWS, Project, find_program
from ..settings import read_json

RUFF = "ruff check --no-fix --no-fix-only --output-format concise ."
WRITES = re.compile(r"""(?<=\s)--(?:fix|fix-only|write|apply|apply-unsafe)(?=[\s;&|"']|$)""")
FORMATS = re.compile(r"(?:^|[;&|]|\brun|-m)\s*(?:black|isort|ruff format|cargo fmt)\s(?![^;&|]*--(?:check|diff))")
RUFF_MAY_FIX = re.compile(r"\bruff check\b(?![^;&|]*--no-fix)")
RUFF_FIXES = re.compile(rb"(?m)^[ \t]*fix(?:-only)? *= *true")
CHANGE_IT = "Give the gate a command that only checks"


class Check(SimpleNamespace):
    name: str
    command: str  # as messages show it
    line: str  # as the shell gets it
    script: str  # with the package scripts behind it
    cwd: str = "."
    when: list[str] | None = None  # globs; None for any change
    is_lint: bool = False
    obstacle: str = ""  # why it cannot run, with the remedy


def search_path(project: Project, cwd: str = ".") -> list[str]:
    """Return PATH for a check: the project's own tools come first."""
    scripts = "Scripts" if WINDOWS else "bin"
    own = (
        os.path.normpath(os.path.join(folder, *parts))
        for folder in (os.path.join(project.root, cwd), *project.folders)
        for parts in ((".venv", scripts), ("venv", scripts), ("node_modules", ".bin"))
    )
    return [*dict.fromkeys(filter(os.path.isdir, own)), *os.get_exec_path()]


def lint(project: Project) -> Check:
    tool = project.settings.lint
    if tool == "custom":
        return _own_command(project, "lint", project.settings.lint_command, is_lint=True)
    command = RUFF if tool == "ruff" else f"{tool} run lint"
    program = find_program(tool, search_path(project))
    line = f'"{program}"{command[len(tool) :]}' if WINDOWS else command  # cmd looks in the current folder first
    check = Check(name="lint", command=command, line=line, script=command, is_lint=True)
    if not program:
        check.obstacle = f"{tool} was not found. Install it{' in .venv or' * (tool == 'ruff')} on PATH."
    elif tool != "ruff":
        _inspect_package(project, check, tool)
    return check


def team(project: Project) -> list[Check]:
    return [
        _own_command(project, entry["name"], entry["run"], cwd=entry.get("cwd", "."), when=entry.get("when"))
        for entry in project.settings.checks
    ]


def _own_command(project: Project, name: str, command: str, **fields: object) -> Check:
    check = Check(name=name, command=command, line=command, script=command, **fields)
    folder = os.path.realpath(os.path.join(project.root, check.cwd))
    if re.search(r"\b(?:p?npm|yarn|bun)\b", command):
        check.script = _with_scripts(command, _package(folder).get("scripts", {}))
    check.obstacle = _would_edit(check.script, folder)
    if not os.path.isdir(folder):
        check.obstacle = "its cwd is not a folder. Correct it in .codex/checks.json."
    return check


def _inspect_package(project: Project, check: Check, tool: str) -> None:
    package = _package(project.root)
    scripts = package.get("scripts", {})
    installed = any(os.path.isdir(os.path.join(folder, "node_modules")) for folder in project.folders)
    if "lint" not in scripts:
        check.obstacle = 'there is no readable package.json with a "lint" script. Add one, or choose another linter.'
    elif not installed and (package.get("dependencies") or package.get("devDependencies")):
        check.obstacle = f"node_modules is missing. Run `{tool} install`."
    else:
        if WRITES.search(scripts["lint"]):  # common in starter projects: run the same script without the flag
            body = re.sub(r"(\bprettier\b[^;&|]*?)--write\b", r"\1--check", scripts["lint"])
            check.command = check.line = WRITES.sub("", body).strip()
        check.script = _with_scripts(check.command, scripts)
        check.obstacle = _would_edit(check.script, project.root)
    if not check.obstacle and re.search(r"\s(?:-r|--recursive|--workspaces|-ws|--filter)\b|\bturbo\b", check.script):
        check.obstacle = _would_edit(_workspace_scripts(project, check.script), project.root)


def _workspace_scripts(project: Project, script: str) -> str:
    """Return the scripts of the workspace's packages that a recursive command names."""
    from contextlib import suppress

    from .. import git

    with suppress(git.GitError):
        files = git.run(project, "ls-files", "-z", "-co", "--exclude-standard", "*/package.json", folder=project.root)
        folders = [os.path.join(project.root, os.path.dirname(file)) for file in files.split("\0") if file]
        return "\n".join(_with_scripts(script, _package(folder).get("scripts", {})) for folder in folders)
    return ""


def _package(folder: str) -> dict[str, dict[str, str]]:
    """Return the tables of a package.json, or none if it is missing or broken."""
    try:
        tables = read_json(os.path.join(folder, "package.json")).items()
    except (OSError, ValueError, AttributeError):
        return {}
    return {key: {k: str(v) for k, v in table.items()} for key, table in tables if isinstance(table, dict)}


def _with_scripts(command: str, scripts: dict[str, str]) -> str:
    """Return the command followed by every package script that it may start, one to a line."""
    lines, left = [command], dict(scripts)
    for line in lines:  # grows as we go
        for step in re.findall(r"\b(?:p?npm|yarn|bun|run-[sp]|turbo)\b([^;&|]*)", line):
            for word in re.findall(r"[\w:.*-]+", step):
                called = [name for name in left if word.endswith("*") and name.startswith(word.rstrip("*"))]
                lines += [left.pop(name) for name in (f"pre{word}", word, f"post{word}", *called) if name in left]
    return "\n".join(lines)


def _would_edit(script: str, folder: str) -> str:
    if flag := WRITES.search(script):
        return f"it would edit files with {flag[0]}. {CHANGE_IT}."
    if re.search(r"\bprettier\b[^;&|\n]* -w\b", script) or any(map(FORMATS.search, script.splitlines())):
        return f"it would reformat files. {CHANGE_IT}, with --check."
    if RUFF_MAY_FIX.search(script):
        for path in filter(
            os.path.isfile, (os.path.join(folder, n) for n in ("pyproject.toml", "ruff.toml", ".ruff.toml"))
        ):
            with open(path, "rb") as file:
                if RUFF_FIXES.search(file.read()):
                    return f"ruff is configured to fix files. {CHANGE_IT}, with --no-fix --no-fix-only."
    return ""
