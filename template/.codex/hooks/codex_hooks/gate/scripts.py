"""Looks behind a command, into package scripts and Makefiles: would it edit files, and does it stop early?"""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress

from ..core.paths import read_bytes
from ..core.project import Project
from ..system import git

WRITES = r"""(?<=\s)--(?:fix|fix-only|write|apply|apply-unsafe)(?=[\s;&|"']|$)"""
FORMATS = (
    r"(?m)(?:^|[;&|/@]|\brun |\buvx |-m )\s*(?:black|isort|ruff format|cargo fmt)(?=[\s;&|]|$)"
    r"(?![^;&|\n]*(?:--check|--diff| -c\b))|\bprettier\b[^;&|\n]* -w\b"
)
RUNNER = r"\b(?:p?npm|yarn|bun|run-[sp]|turbo|make|MAKE)\b([^;&|]*)"
PREPARATION = r"(?m)(?:^|(?<=&&)) *(?:cd|echo|export|set|source|\.) [^&\n]*&&"  # such a step hides nothing
CHANGE_IT = "Give the gate a command that only checks"


def package(folder: str) -> dict[str, dict[str, str]]:
    """Return the tables of a package.json, or none if it is missing or broken."""
    try:
        tables = json.loads(read_bytes(os.path.join(folder, "package.json"))).items()
    except (OSError, ValueError, AttributeError):
        return {}
    return {
        key: {k: str(v) for k, v in table.items()}
        for key, table in tables
        if isinstance(table, dict)
    }


def behind(project: Project, command: str, folder: str) -> str:
    """Return the command followed by every script that it may start, one to a line."""
    script = _follow(command, folder)
    if re.search(
        r"\bp?npm\b[^;&|\n]*\s(?:-r|--recursive|--workspaces|-ws|--filter)\b|\bturbo\b",
        script,
    ):
        with suppress(git.GitError):
            files = git.run(
                project,
                "ls-files",
                "-z",
                "-co",
                "--exclude-standard",
                "*/package.json",
                folder=folder,
            )
            members = [
                os.path.join(folder, os.path.dirname(file))
                for file in files.split("\0")
                if file
            ]
            return "\n".join([script, *(_follow(script, member) for member in members)])
    return script


def without_writing(script: str) -> str:
    """Return the script without its --fix or --write."""
    return re.sub(
        WRITES, "", re.sub(r"(\bprettier\b[^;&|]*?)--write\b", r"\1--check", script)
    ).strip()


def would_edit(script: str, folder: str) -> str:
    """Say how the script would edit files, with the remedy, or return ""."""
    if flag := re.search(WRITES, script):
        return f"it would edit files with {flag[0]}. {CHANGE_IT}."
    if re.search(FORMATS, script):
        return f"it would reformat files. {CHANGE_IT}, with --check."
    if re.search(r"\bruff check\b(?![^;&|\n]*--no-fix)", script):
        config = "\n".join(
            _text(folder, name)
            for name in ("pyproject.toml", "ruff.toml", ".ruff.toml")
        )
        if re.search(r"(?m)^[ \t]*fix(?:-only)? *= *true", config):
            return f"ruff is configured to fix files. {CHANGE_IT}, with --no-fix --no-fix-only."
    return ""


def stops_early(script: str) -> bool:
    return bool(
        re.search(r"&&|\brun-s\b|\bnpm-run-all\b", re.sub(PREPARATION, "", script))
    )


def _follow(command: str, folder: str) -> str:
    lines = [command]
    left = _recipes(folder) if re.search(r"\bmake\b", command) else {}
    left.update(package(folder).get("scripts", {}))
    for line in lines:  # grows as we go
        for word in re.findall(r"[\w:.*-]+", " ".join(re.findall(RUNNER, line))):
            steps = [
                left.pop(name)
                for name in (f"pre{word}", word, f"post{word}")
                if name in left
            ]
            lines += [" && ".join(steps)] * bool(steps)
            lines += [
                left.pop(name)
                for name in list(left)
                if word[-1] == "*" and name.startswith(word.rstrip("*"))
            ]
    return "\n".join(lines)


def _recipes(folder: str) -> dict[str, str]:
    """Return a Makefile's targets, each as one line of shell."""
    rules = re.findall(
        r"(?m)^([\w.-]+):(?!=)([^#\n]*).*((?:\n\t.*)*)",
        _text(folder, "Makefile").replace("\\\n", " "),
    )
    return {
        target: " && ".join(
            [
                *(f"make {name}" for name in needs.split()),
                *re.findall(r"\n\t[@-]*([^#\n].*)", recipe),
            ]
        )
        for target, needs, recipe in rules
    }


def _text(folder: str, name: str) -> str:
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()
