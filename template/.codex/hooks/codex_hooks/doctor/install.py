"""Checks the files in the repository, and what the log says of them."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..core import overview
from ..core.paths import read_bytes
from ..core.project import Project
from ..core.records import Json
from ..core.text import names
from ..events import BACKGROUND, HANDLERS
from ..gate.places import main_checkout
from ..system import git, log
from .finding import CHANGE_ANSWER, RESTORE, Finding, ok, problem, warning

ALWAYS_WIRED = ("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop")
GUARD_OF_RULE = {
    "prompt": "secrets",
    "command": "commands",
    "path": "commands",
    "approval": "approvals",
    "output": "output",
}
Handlers = dict[str, Json]  # event -> our blocking handler


class WiringError(Exception):
    def __init__(self, message: str, fix: str = RESTORE) -> None:
        self.finding = problem("hooks.json", message, fix)


def is_ours(command: object) -> bool:
    return "codex_hooks" in str(command)


def conflicts(project: Project) -> Iterator[Finding]:
    root = Path(project.root)
    patterns = (".copier-answers*.yml", ".codex/*.*", ".codex/hooks/**/*.*")
    left = [
        project.relative(str(file))
        for pattern in patterns
        for file in root.glob(pattern)
        if file.suffix == ".rej"
        or re.search(rb"(?m)^(<{7}|>{7}) ", read_bytes(str(file)))
    ]
    if left:
        fix = (
            "Resolve the conflict markers (or apply and delete the .rej file), then "
            "`git add` the result."
        )
        yield problem("conflicts", f"An update left a conflict in {names(left)}.", fix)


def wiring(project: Project) -> tuple[Handlers, Finding]:
    name = ".codex-plugin/hooks.json" if project.is_shared else "hooks.json"
    try:
        ours = _our_handlers(Path(project.hooks_dir).parent / name)
    except WiringError as error:
        return {}, error.finding
    return ours, ok("hooks.json", f"Valid, with {', '.join(ours)}.")


def _our_handlers(file: Path) -> Handlers:
    try:
        ours = [
            (event, handler)
            for event, groups in _document(file)["hooks"].items()
            for group in groups
            for handler in group["hooks"]
            if is_ours(handler.get("command")) and not handler.get("async")
        ]
    except (KeyError, TypeError, AttributeError):
        raise WiringError("It does not have the shape that Codex expects.") from None
    if missing := [event for event in ALWAYS_WIRED if event not in dict(ours)]:
        raise WiringError(f"It has no handler of ours for {', '.join(missing)}.")
    if len(ours) > len(dict(ours)):
        raise WiringError("It runs our script twice for one event.")
    return dict(ours)


def _document(file: Path) -> Json:
    try:
        text = file.read_text(encoding="utf-8")
        if text.startswith("\ufeff"):
            message = "It starts with a BOM, so Codex ignores it."
            raise WiringError(message, "Save it as UTF-8 without a BOM.")
        document = json.loads(text)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise WiringError(f"It cannot be read: {cause}.") from None
    if extra := sorted(set(document) - {"description", "hooks"}):
        message = f"Codex ignores the whole file because of the key {names(extra)}."
        raise WiringError(message, "Remove that key.")
    return document


def settings(project: Project, handlers: Handlers) -> Iterator[Finding]:
    found = project.settings
    about = overview.of(project)
    yield ok("version", " ".join([f"{about.version}.", *about.lines()]))
    for error in found.errors:
        fix = "Correct it. Until then the entry with the mistake is ignored."
        yield problem("checks.json", error, fix)
    if not found.errors:
        exists = Path(project.root, ".codex", "checks.json").exists()
        yield ok("checks.json", "Valid." if exists else "None; it is optional.")
    yield from _idle_rules(project)
    for event, handler in HANDLERS.items():
        if handlers and handler.guard in found.guards and event not in handlers:
            message = (
                f"The {handler.guard} guard is chosen, but has no {event} handler."
            )
            yield problem("hooks.json", message, RESTORE)


def _idle_rules(project: Project) -> Iterator[Finding]:
    found = project.settings
    needed = [GUARD_OF_RULE[rule.on] for rule in found.rules]
    guards = ", ".join(dict.fromkeys([*found.guards, *needed]))
    for subject, guard in GUARD_OF_RULE.items():
        if found.rules_on(subject) and guard not in found.guards:
            message = (
                f"The {subject} rules do nothing, because the {guard} guard is off."
            )
            fix = f"Run `{CHANGE_ANSWER} 'codex_guards=[{guards}]'`."
            if project.is_shared:
                fix = "Switch it on in your fork of the plugin."
            yield warning("checks.json", message, fix)


def layout(project: Project) -> Iterator[Finding]:
    """Find what makes Codex run other hooks than these, or teammates get none."""
    for folder in project.folders[1:]:
        if Path(folder, ".codex", "hooks", "checks.py").exists():
            message = (
                f"The hooks are also installed in {project.relative(folder)}, whose "
                "script runs instead of this one."
            )
            fix = "Keep the outer copy, which finds this package's lint too."
            yield problem("monorepo", message, fix)
    if _is_ignored(project):
        message = "Git ignores .codex, so teammates get no hooks."
        yield warning("git", message, "Remove it from .gitignore.")
    if main := main_checkout(project):
        name = os.path.relpath(project.absolute(".codex/hooks.json"), project.top)
        theirs, ours = (
            read_bytes(os.path.join(top, name)) for top in (main, project.top)
        )
        if theirs.split() != ours.split():
            message = (
                f"In a linked worktree Codex uses the hooks.json of {main}, which is "
                "missing or differs."
            )
            fix = "Bring the main checkout to the same version of .codex."
            yield problem("worktree", message, fix)


def _is_ignored(project: Project) -> bool:
    try:
        question = ["check-ignore", ".codex/hooks.json"]
        return bool(git.run(project, *question, folder=project.root, ok=(0, 1)))
    except git.GitError:
        return False  # reported with the programs


def last_runs(project: Project, handlers: Handlers) -> Iterator[Finding]:
    latest = {entry.event: entry for entry in log.entries(project)}
    if crash := latest.pop(BACKGROUND, None):
        prompt = latest.get("UserPromptSubmit")
        is_recent = not prompt or crash.time >= prompt.time
        message = f"The background lint crashed at {crash.time}, with {crash.detail}."
        fix = f"Run {project.command('lint')} to see the cause."
        yield (problem if is_recent else warning)("background", message, fix)
    if not latest:
        fix = "Trust the hooks, then send Codex a prompt."
        yield warning("last run", "No hook has run in this checkout.", fix)
        return
    times = [
        f"{event} {latest[event].time if event in latest else 'never'}"
        for event in (ALWAYS_WIRED if handlers else latest)
    ]
    yield ok("last run", ", ".join(times))
