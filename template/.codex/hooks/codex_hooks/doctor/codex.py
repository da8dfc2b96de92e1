"""Checks Codex's own configuration, and asks Codex what it would run. It never writes trust."""

from __future__ import annotations

import json
import os
import re
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core.paths import find_program
from ..core.project import Project
from ..gate.sandbox import find_codex
from .finding import Finding
from .install import is_ours

TRUST = "Open Codex here, type /hooks, and review and trust each hook."
TIMEOUT = 15


def config(project: Project) -> Iterator[Finding]:
    """Read the few keys that matter. Python 3.9 has no TOML parser."""
    user = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    local = Path(project.root, ".codex", "config.toml")
    switched_off = None
    for file in (user, local):  # the project's setting wins
        keys = _keys(file)
        if "features.codex_hooks" in keys:
            yield Finding(
                "warning",
                "config",
                f"{file} sets the old codex_hooks flag.",
                "Remove it. Hooks are on by default.",
            )
        if value := keys.get("features.hooks") or keys.get("features.codex_hooks"):
            switched_off = file if value == "false" else None
    if switched_off:
        yield Finding(
            "problem",
            "config",
            f"{switched_off} switches hooks off.",
            "Remove that line from [features].",
        )
    if any(re.match(r"hooks\.[A-Z]", key) for key in _keys(local)):
        yield Finding(
            "warning",
            "config",
            f"{local} has inline [hooks] beside hooks.json.",
            "Move them into hooks.json.",
        )


def _keys(file: Path) -> dict[str, str]:
    keys, table = {}, ""
    for line in (
        file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        if file.is_file()
        else ()
    ):
        if header := re.match(r"\s*\[+([^\]]*)", line):
            table = header[1].strip() + "."
        elif pair := re.match(r"""\s*["']?([\w.-]+)["']?\s*=\s*(\w*)""", line):
            keys[table + pair[1]] = pair[2]
    return keys


def trust(project: Project) -> Iterator[Finding]:
    program = find_codex(project) or find_program("codex", os.get_exec_path())
    if not program:
        yield Finding(
            "warning",
            "codex",
            "Codex is not on PATH, so trust was not checked.",
            "Install Codex, and run this again.",
        )
        return
    try:
        listing, notices = _list_hooks(program, project.root)
    except (OSError, ValueError, LookupError) as error:
        yield Finding(
            "problem",
            "codex",
            f"Codex did not list its hooks: {error}",
            "Check that `codex` starts here, and update it.",
        )
        return
    for message in [
        *listing["warnings"],
        *(error.get("message", error) for error in listing["errors"]),
    ]:
        serious = listing["errors"] or "failed to parse" in str(message)
        yield Finding(
            "problem" if serious else "warning",
            "codex",
            f"Codex warns: {message}",
            "Correct what it names.",
        )
    ours = [hook for hook in listing["hooks"] if is_ours(hook.get("command"))]
    if not ours and any("trust" in notice for notice in notices):
        yield Finding(
            "problem",
            "trust",
            "The project is not trusted, so Codex loads none of its hooks.",
            f"Trust the folder when Codex asks. {TRUST}",
        )
    elif not ours:
        fix = "Mend the problems above. If none is left, ask your administrator about allow_managed_hooks_only."
        yield Finding("problem", "trust", "Codex loads none of these hooks.", fix)
    elif idle := [
        f"{hook['eventName']} ({hook['trustStatus'] if hook['enabled'] else 'disabled'})"
        for hook in ours
        if not hook["enabled"] or hook["trustStatus"] not in ("trusted", "managed")
    ]:
        yield Finding("problem", "trust", f"Codex skips {', '.join(idle)}.", TRUST)
    else:
        yield Finding(
            "ok", "trust", f"The project and its {len(ours)} handlers are trusted."
        )


def _list_hooks(program: str, root: str) -> tuple[Any, list[str]]:
    """Return Codex's `hooks/list` for the folder, and the configuration warnings that came with it."""
    offline = [
        "-c",
        "features.plugins=false",
        "-c",
        "features.apps=false",
        "-c",
        "analytics.enabled=false",
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [program, *offline, "app-server"],
        cwd=root,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
    ) as server:
        assert server.stdin
        assert server.stdout
        timer = threading.Timer(TIMEOUT, server.kill)
        timer.daemon = True
        timer.start()
        requests: dict[int, list[object]] = {
            0: [
                {
                    "id": 1,
                    "method": "initialize",
                    "params": {"clientInfo": {"name": "codex-hooks", "version": "1"}},
                }
            ],
            1: [
                {"method": "initialized"},
                {"id": 2, "method": "hooks/list", "params": {"cwds": [root]}},
            ],
        }
        notices = []
        message: Any = {"id": 0}
        while message.get("id") != 2:
            for request in requests.get(message.get("id"), ()):
                server.stdin.write(json.dumps(request).encode() + b"\n")
                server.stdin.flush()
            message = json.loads(
                server.stdout.readline() or '{"id": 2, "error": "it gave no answer"}'
            )
            if message.get("method") == "configWarning":
                notices.append(json.dumps(message))
        server.stdin.close()
    if "error" in message:
        raise ValueError(message["error"])
    return message["result"]["data"][0], notices
