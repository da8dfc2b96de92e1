"""Lets one copy of the hooks answer where two run, as a plugin's and a repository's do.

None can know whether Codex trusts another, so all note each event in one file, and the
first counts. In doubt more than one answers.
"""

from __future__ import annotations

import os
import time

from ..core.paths import read_bytes
from ..core.project import Project
from . import files, store

NAME = "claims"
MAX_BYTES = 32_000
MAX_GAP = 10  # seconds between two copies' claims to one event


def is_ours(project: Project, key: str) -> bool:
    folder = store.folder_of(project)
    if not folder or not project.is_trusted:
        return True
    path = os.path.join(folder, NAME)
    event = f"{key!a} at ".encode()
    claim = f"{time.time():.0f} {project.relative(project.hooks_dir)!a}\n".encode()
    try:
        size = files.append(path, event + claim)
        earlier = read_bytes(path, size).split(event)[1:]
        is_first = _last_is_first([*earlier, claim])
    except (OSError, ValueError):
        return True
    if (size > MAX_BYTES and not is_first) or size > 2 * MAX_BYTES:
        files.remove(path)  # between two events, or there is no other copy
    return is_first


def _last_is_first(claims: list[bytes]) -> bool:
    """An event has come again when a copy claims it twice, or after a pause."""
    copies: list[bytes] = []
    latest = 0
    for claim in claims:
        moment, _, copy = claim.partition(b"\n")[0].partition(b" ")
        if copy in copies or int(moment) - latest > MAX_GAP:
            copies.clear()
        copies.append(copy)
        latest = int(moment)
    return len(copies) == 1
