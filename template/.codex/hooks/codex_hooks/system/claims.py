"""Lets one copy of the hooks answer where two run, as a plugin's and a repository's do.

Neither can know whether Codex trusts the other, so both note each event in one file,
and the first counts.
"""

from __future__ import annotations

import os

from ..core.project import Project
from . import files, store

NAME = "claims"
MAX_BYTES = 200_000
TAIL = 16_000


def is_ours(project: Project, key: str) -> bool:
    """The same event may come again, so the copies' claims are paired off."""
    folder = store.folder_of(project)
    if not folder or not project.is_trusted:
        return True
    path = os.path.join(folder, NAME)
    event = f"{key!a}\t".encode()
    claim = event + f"{project.hooks_dir!a}\n".encode()
    try:
        size = files.append(path, claim)
        with open(path, "rb") as file:
            file.seek(max(size - TAIL, 0))
            earlier = file.read(min(size, TAIL))
    except OSError:
        return True
    mine = earlier.count(claim)
    theirs = earlier.count(event) - mine
    if (size > MAX_BYTES and theirs > mine) or size > 2 * MAX_BYTES:
        files.remove(path)  # between two events, or there is no other copy
    return theirs <= mine
