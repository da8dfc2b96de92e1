"""Which checks a project has."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from ..core.globs import matches
from . import steps
from .check import Check, Obstacle, anything
from .folder import Folder
from .linters import javascript, python, workspaces
from .linters.linter import is_installed


def checks(root: Folder) -> list[Check]:
    return [*lint(root), *team(root)]


def lint(root: Folder) -> list[Check]:
    settings = root.project.settings
    if settings.lint == "none":
        return []
    found = _detected(root) if settings.lint == "auto" else [_chosen(root)]
    return [check.but(when=settings.lint_when) for check in found]


def team(root: Folder) -> list[Check]:
    found = []
    for entry in root.project.settings.checks:
        folder = root.child(entry.cwd)
        check = _check(entry.run, folder).but(
            name=entry.name, is_lint=False, reads=_when(entry.when)
        )
        if not os.path.isdir(root.project.absolute(folder.path)):
            remedy = "Correct it in .codex/checks.json."
            check = check.but(
                obstacle=Obstacle(cause="its cwd is not a folder", remedy=remedy)
            )
        found.append(check)
    return found


def _when(globs: Sequence[str]) -> Callable[[str], bool]:
    return (lambda path: matches(path, globs)) if globs else anything


def _check(command: str, folder: Folder) -> Check:
    return Check(
        name="lint",
        command=command,
        folder=folder.path,
        steps=steps.split(command, folder),
        reads=anything,
        is_lint=True,
        packages=workspaces.by_name(folder),
    )


def _chosen(root: Folder) -> Check:
    settings = root.project.settings
    tool = settings.lint
    commands = {"custom": settings.lint_command, "ruff": python.RUFF}
    check = _check(commands.get(tool, f"{tool} run lint"), root)
    return check.but(why=f"codex_lint is {tool}", obstacle=_obstacle(tool, root))


def _obstacle(tool: str, root: Folder) -> Obstacle | None:
    if tool == "custom":
        return None
    if not is_installed(tool, root):
        where = "in .venv or on PATH" if tool == "ruff" else "on PATH"
        return Obstacle(cause=f"{tool} was not found", remedy=f"Install it {where}.")
    if tool == "ruff":
        return None
    if not workspaces.scripts(root).get("lint", "").strip():
        return Obstacle(
            cause='there is no readable package.json with a "lint" script',
            remedy="Add one, or choose another linter.",
        )
    return _not_installed(javascript.missing_dependencies(root, tool))


def _not_installed(remedy: str) -> Obstacle | None:
    return (
        Obstacle(cause="its tools are not installed", remedy=remedy) if remedy else None
    )


def _detected(root: Folder) -> list[Check]:
    from . import detect

    parts = detect.parts(root)
    return [
        Check(
            name="lint",
            command=part.setup.command,
            folder=part.folder.path,
            steps=part.steps,
            reads=detect.Reach(part, parts).includes,
            is_lint=True,
            packages=workspaces.by_name(part.folder),
            why=part.setup.why,
            obstacle=_not_installed(part.setup.missing),
        )
        for part in parts
    ]
