"""Which files a checkpoint may hold, how much of them, and for how long."""

from __future__ import annotations

import os
from functools import cached_property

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


class Policy:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _permissions(self) -> permissions.Permissions:
        return permissions.load(self._project.root)

    def is_private(self, path: str) -> bool:
        """The model can read the git directory, so what it may not read stays out."""
        return is_secret(path) or self._permissions.denies(path)

    def allows(self, path: str, info: os.stat_result) -> bool:
        return info.st_size <= MAX_FILE and not self.is_private(path)
