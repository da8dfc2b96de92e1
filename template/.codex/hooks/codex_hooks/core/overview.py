"""What the doctor and the report both show: the version, and what has been relaxed."""

from __future__ import annotations

import glob
import json
import os
import re

from .paths import read_bytes
from .project import Project
from .records import Record
from .settings import GUARDS, TeamRule


class Overview(Record):
    version: str
    exempt: list[TeamRule]
    trial: list[str]
    off: list[str]

    def lines(self) -> list[str]:
        exempt = [f"{rule.on} `{rule.match}` ({rule.source})" for rule in self.exempt]
        lists = {"Exempt": exempt, "On trial": self.trial, "Switched off": self.off}
        return [
            f"{label}: {', '.join(items)}." for label, items in lists.items() if items
        ]


def of(project: Project) -> Overview:
    settings = project.settings
    off = [guard for guard in GUARDS if guard not in settings.guards]
    if settings.lint == "none":
        off.append("lint")
    return Overview(
        version=version(project),
        exempt=[rule for rule in settings.rules if rule.do == "exempt"],
        trial=sorted(set(settings.trial)),
        off=off,
    )


def version(project: Project) -> str:
    if project.is_shared:
        manifest = os.path.join(project.hooks_dir, "../.codex-plugin/plugin.json")
        return str(json.loads(read_bytes(manifest))["version"])
    for path in glob.glob(os.path.join(glob.escape(project.root), ".copier-answers*")):
        text = read_bytes(path).decode(errors="replace")
        commit = re.search(r"""(?m)^_commit: ['"]?([^\s'"]+)""", text)
        if commit and "codex_hooks_answers:" in text:
            return commit[1]
    return "unknown"
