"""Checks the files in the repository."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core.project import Project
from ..core.text import names
from ..events import HANDLERS
from ..system import git, log
from .finding import Finding

RESTORE = "Restore the file with git, or run `copier recopy --overwrite`."
CHANGE_ANSWER = "copier update --defaults --vcs-ref=:current: -d"
GUARD_OF_RULE = {
    "prompt": "secrets",
    "command": "commands",
    "path": "commands",
    "approval": "approvals",
    "output": "output",
}
Handlers = dict[str, dict[str, Any]]  # event -> our blocking handler


def is_ours(command: object) -> bool:
    return ";import checks;checks." in str(command)


def conflicts(project: Project) -> Iterator[Finding]:
    root = Path(project.root)
    files = [
        *root.glob(".copier-answers*.yml"),
        *root.glob(".codex/*.*"),
        *root.glob(".codex/hooks/**/*.*"),
    ]
    left = [
        project.relative(str(file))
        for file in files
        if file.is_file()
        and (
            file.suffix == ".rej" or re.search(rb"(?m)^(<{7}|>{7}) ", file.read_bytes())
        )
    ]
    if left:
        fix = "Resolve the conflict markers (or apply and delete the .rej file), then `git add` the result."
        yield Finding(
            "problem", "conflicts", f"An update left a conflict in {names(left)}.", fix
        )


def wiring(project: Project) -> tuple[Handlers, Finding]:
    def problem(message: str, fix: str = RESTORE) -> tuple[Handlers, Finding]:
        return {}, Finding("problem", "hooks.json", message, fix)

    try:
        text = Path(project.root, ".codex", "hooks.json").read_text(encoding="utf-8")
        if text.startswith("\ufeff"):
            return problem(
                "It starts with a BOM, so Codex ignores it.",
                "Save it as UTF-8 without a BOM.",
            )
        document = json.loads(text)
        if extra := sorted(set(document) - {"description", "hooks"}):
            return problem(
                f"Codex ignores the whole file because of the key {names(extra)}.",
                "Remove that key.",
            )
        ours = [
            (event, handler)
            for event, groups in document["hooks"].items()
            for group in groups
            for handler in group["hooks"]
            if is_ours(handler.get("command")) and not handler.get("async")
        ]
    except (OSError, ValueError) as error:
        return problem(f"It cannot be read: {getattr(error, 'strerror', error)}.")
    except (KeyError, TypeError, AttributeError):
        return problem("It does not have the shape that Codex expects.")
    if missing := [
        event
        for event in ("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop")
        if event not in dict(ours)
    ]:
        return problem(f"It has no handler of ours for {', '.join(missing)}.")
    if len(ours) > len(dict(ours)):
        return problem("It runs our script twice for one event.")
    return dict(ours), Finding(
        "ok", "hooks.json", f"Valid, with {', '.join(dict(ours))}."
    )


def settings(project: Project, handlers: Handlers) -> Iterator[Finding]:
    found = project.settings
    for error in found.errors:
        yield Finding(
            "problem",
            "checks.json",
            error,
            "Correct it. Until then the entry with the mistake is ignored.",
        )
    if not found.errors:
        exists = Path(project.root, ".codex", "checks.json").exists()
        yield Finding(
            "ok", "checks.json", "Valid." if exists else "None; it is optional."
        )
    for on, guard in GUARD_OF_RULE.items():
        if found.rules_on(on) and guard not in found.guards:
            guards = ", ".join([*found.guards, guard])
            message = f"The {on} rules do nothing, because the {guard} guard is off."
            yield Finding(
                "warning",
                "checks.json",
                message,
                f"Run `{CHANGE_ANSWER} 'codex_guards=[{guards}]'`.",
            )
    for event, handler in HANDLERS.items():
        guard = handler.guard
        if handlers and guard in found.guards and event not in handlers:
            yield Finding(
                "problem",
                "hooks.json",
                f"The {guard} guard is chosen, but has no {event} handler.",
                RESTORE,
            )


def layout(project: Project) -> Iterator[Finding]:
    """Find what makes Codex run other hooks than the ones here, or teammates get none."""
    for folder in project.folders[1:]:
        if Path(folder, ".codex", "hooks", "checks.py").exists():
            message = f"The hooks are also installed in {project.relative(folder)}, whose script runs instead of this one."
            yield Finding(
                "problem",
                "monorepo",
                message,
                "Keep the outer copy, and list this package in its checks.json.",
            )
    try:
        if git.run(
            project, "check-ignore", ".codex/hooks.json", folder=project.root, ok=(0, 1)
        ):
            yield Finding(
                "warning",
                "git",
                "Git ignores .codex, so teammates get no hooks.",
                "Remove it from .gitignore.",
            )
        main = (
            git.run(project, "worktree", "list", "--porcelain")
            .partition("\n")[0]
            .removeprefix("worktree ")
        )
    except git.GitError:
        return  # reported with the programs
    if Path(project.git_dir, "commondir").exists():
        files = [
            Path(
                top, os.path.relpath(project.root, project.top), ".codex", "hooks.json"
            )
            for top in (main, project.top)
        ]
        theirs, ours = (
            file.read_bytes().split() if file.is_file() else None for file in files
        )
        if theirs != ours:
            message = f"In a linked worktree Codex uses the hooks.json of {main}, which is missing or differs."
            yield Finding(
                "problem",
                "worktree",
                message,
                "Bring the main checkout to the same version of .codex.",
            )


def last_runs(project: Project, handlers: Handlers) -> Finding:
    latest = {entry.event: entry.time for entry in log.entries(project)}
    if not latest:
        return Finding(
            "warning",
            "last run",
            "No hook has run in this checkout.",
            "Trust the hooks, then send Codex a prompt.",
        )
    return Finding(
        "ok",
        "last run",
        ", ".join(
            f"{event} {latest.get(event, 'never')}" for event in handlers or latest
        ),
    )
