"""Checks Codex's version, configuration and trust. It never writes trust."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

from ..core import toml
from ..core.jsonc import at, table
from ..core.paths import codex_home, find_program, folders_on_path, read_bytes
from ..core.project import Project
from ..core.records import Json
from ..system.capture import start
from ..system.sandbox import find_codex
from . import app_server
from .finding import Finding, ok, problem, warning
from .install import is_ours

OLDEST = (0, 160, 0)
TRUST = (
    "Open Codex here in a terminal, type /hooks, and review and trust each hook. "
    "The desktop app cannot do this."
)


def config(project: Project) -> Iterator[Finding]:
    user = os.path.join(codex_home(), "config.toml")
    local = os.path.join(project.root, ".codex", "config.toml")
    switched_off = ""
    for path in (user, local):  # the project's setting wins
        features = table(toml.loads(read_bytes(path)), "features")
        if "codex_hooks" in features:
            message = f"{path} sets the old codex_hooks flag."
            yield warning("config", message, "Remove it. Hooks are on by default.")
        value = features.get("hooks", features.get("codex_hooks"))
        if value is not None:
            switched_off = "" if value else path
    if switched_off:
        message = f"{switched_off} switches hooks off."
        yield problem("config", message, "Remove that line from [features].")
    if any(key[:1].isupper() for key in table(toml.loads(read_bytes(local)), "hooks")):
        message = f"{local} has inline [hooks] beside hooks.json."
        yield warning("config", message, "Move them into hooks.json.")


def trust(project: Project) -> Iterator[Finding]:
    program = find_codex(project) or find_program("codex", folders_on_path())
    if not program:
        message = "Codex is not on PATH, so trust was not checked."
        yield warning("codex", message, "Install Codex, and run this again.")
        return
    folders = list(dict.fromkeys([project.root, _as_typed(project)]))
    try:
        yield from _version(program)
        listing = app_server.list_hooks(
            program, folders, with_plugins=project.is_shared
        )
    except (OSError, ValueError, LookupError) as error:
        message = f"Codex did not list its hooks: {error}"
        yield problem(
            "codex", message, "Check that `codex` starts here, and update it."
        )
        return
    real, *linked = listing.folders
    yield from _complaints(real)
    yield _handlers(project, real, listing.notices)
    if linked and _running(project, linked[0]) < _running(project, real):
        message = (
            f"{folders[1]} is a symlinked path. Codex skips every hook when it is "
            "given that path, by -C, an editor or the app."
        )
        yield problem("symlink", message, f"Open the project as {project.root}.")


def _as_typed(project: Project) -> str:
    """Return the root as the shell or the command line spells it, links and all."""
    cwd = os.environ.get("PWD", "")
    if os.path.realpath(cwd) != os.getcwd():
        cwd = os.getcwd()
    for path in (os.path.normpath(os.path.join(cwd, sys.argv[0])), cwd):
        while path != os.path.dirname(path):
            if os.path.realpath(path) == project.root:
                return path
            path = os.path.dirname(path)
    return project.root


def _version(program: str) -> Iterator[Finding]:
    wait = start([program, "--version"], dict(os.environ))
    said = wait(app_server.TIMEOUT).out
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", said.decode(errors="replace"))
    if found and (0, 0, 0) < tuple(map(int, found.groups())) < OLDEST:
        oldest = ".".join(map(str, OLDEST))
        message = f"Codex {found[0]} is too old for these hooks, which need {oldest}."
        yield problem("codex", message, "Update Codex.")


def _complaints(folder: Json) -> Iterator[Finding]:
    errors = [at(error, "message") or error for error in folder["errors"]]
    for message in [*folder["warnings"], *errors]:
        is_serious = errors or "failed to parse" in str(message)
        report = problem if is_serious else warning
        yield report("codex", f"Codex warns: {message}", "Correct what it names.")


def _ours(project: Project, folder: Json) -> list[Json]:
    """A shared copy looks for its own handlers, not for a repository's."""
    return [
        hook
        for hook in folder["hooks"]
        if is_ours(hook.get("command"))
        and project.is_shared != (".codex/hooks" in hook["command"])
    ]


def _runs(hook: Json) -> bool:
    return bool(hook["enabled"]) and hook["trustStatus"] in ("trusted", "managed")


def _running(project: Project, folder: Json) -> int:
    return sum(map(_runs, _ours(project, folder)))


def _handlers(project: Project, folder: Json, notices: list[str]) -> Finding:
    ours = _ours(project, folder)
    is_refused = not ours and any("trust" in notice for notice in notices)
    if ours and not project.is_trusted:
        message = "The project is not trusted, so its lint and its rules are not used."
        return problem("trust", message, "Trust the folder when Codex asks.")
    if is_refused or not project.is_trusted:
        message = (
            "The project is not trusted, so its own hooks and its lint do not run."
        )
        return problem("trust", message, f"Trust the folder when Codex asks. {TRUST}")
    if not ours:
        fix = (
            "Mend the problems above. If none is left, ask your administrator about "
            "allow_managed_hooks_only."
        )
        return problem("trust", "Codex loads none of these hooks.", fix)
    idle = [
        f"{hook['eventName']} "
        f"({hook['trustStatus'] if hook['enabled'] else 'disabled'})"
        for hook in ours
        if not _runs(hook)
    ]
    if idle:
        return problem("trust", f"Codex skips {', '.join(idle)}.", TRUST)
    return ok("trust", f"The project and its {len(ours)} handlers are trusted.")
