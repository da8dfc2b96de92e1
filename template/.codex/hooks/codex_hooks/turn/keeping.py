"""Which files a checkpoint may hold, how much of them, and for how long."""

from __future__ import annotations

import os

from ..core import permissions
from ..core.project import Project
from ..core.secret_files import is_secret

MEGABYTE = 1_000_000
DAY = 24 * 3600
MAX_FILE = 100 * MEGABYTE
MAX_NEW_PER_PROMPT = 1_000 * MEGABYTE
MAX_TOTAL = 2_000 * MEGABYTE
MAX_AGE = 30 * DAY
MAX_POINTS = 500


def is_private(project: Project, path: str) -> bool:
    """The model can read the git directory, so what it may not read stays out."""
    return is_secret(path) or permissions.load(project).denies(path)


def allows(project: Project, path: str, info: os.stat_result) -> bool:
    return info.st_size <= MAX_FILE and not is_private(project, path)
