"""The packages of a JavaScript workspace."""

from __future__ import annotations

import os
import re
from glob import escape, glob

from ...core.globs import matches
from ...core.jsonc import at, table
from ..folder import Folder

PNPM_LIST = r"(?ms)^packages:(.*?)(?=^\w|\Z)"
DEEP = ("*", "*/*", "*/*/*")  # for **, which must not wander through node_modules


def scripts(folder: Folder) -> dict[str, str]:
    found = table(folder.package, "scripts")
    return {name: body for name, body in found.items() if isinstance(body, str)}


def members(folder: Folder) -> list[Folder]:
    patterns = _patterns(folder)
    excluded = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    base = folder.project.absolute(folder.path)
    found = set()
    for pattern in patterns:
        for spelling in {pattern.replace("**", deep) for deep in DEEP}:
            for path in glob(os.path.join(escape(base), spelling, "package.json")):
                found.add(
                    os.path.relpath(os.path.dirname(path), base).replace("\\", "/")
                )
    found.discard(".")
    return [
        folder.child(path)
        for path in sorted(found)
        if not matches(path, ["node_modules", *excluded])
    ]


def by_name(folder: Folder) -> dict[str, str]:
    """Return each member's path, by the names under which runners print it."""
    found = {}
    for member in members(folder):
        found[os.path.basename(member.path)] = member.path
        for document in (member.package, member.json("project.json")):
            found[str(at(document, "name"))] = member.path
    return found


def _patterns(folder: Folder) -> list[str]:
    if listed := re.search(PNPM_LIST, folder.text("pnpm-workspace.yaml")):
        text = re.sub(r"(?m)#.*|^\s*- ", " ", listed[1])
        return re.findall(r"""[^\s'",\[\]]+""", text)
    declared = at(folder.package, "workspaces", "packages") or at(
        folder.package, "workspaces"
    )
    return [str(each) for each in declared] if isinstance(declared, list) else []
