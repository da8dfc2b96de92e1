"""The files that hold checks and rules, and what each may say."""

from __future__ import annotations

import os

from .paths import codex_home, read_bytes
from .records import Json, Record

ORGANISATION = "organisation"
REPOSITORY = "repository"
PERSONAL = "personal"


class Source(Record):
    name: str
    label: str  # for messages
    path: str

    def overreach(self, key: str, entry: Json) -> str:
        """One developer's file may not lift what a team or an organisation has set."""
        if self.name != PERSONAL:
            return ""
        if key == "lint_when":
            return ": only a repository can say what its lint reads."
        if key == "trial" and entry != "lint":
            return ": a personal file can put only lint on trial."
        return ""


def sources_of(hooks_dir: str, repository: str) -> list[Source]:
    """Return the files that have something to say, each once."""
    found = {}
    folders = (
        [hooks_dir, os.path.join(repository, "hooks")] if repository else [hooks_dir]
    )
    for folder in dict.fromkeys(folders):
        path = os.path.join(folder, "organisation.json")
        content = read_bytes(path).strip()
        if content not in (b"", b"{}"):
            label = ".codex/hooks/organisation.json"
            found[content] = Source(name=ORGANISATION, label=label, path=path)
    sources = list(found.values())
    personal = os.path.join(codex_home(), "checks.json")
    team = os.path.join(repository, "checks.json")
    if repository and team != personal:
        sources.append(Source(name=REPOSITORY, label=".codex/checks.json", path=team))
    sources.append(Source(name=PERSONAL, label=personal, path=personal))
    return [source for source in sources if os.path.lexists(source.path)]
