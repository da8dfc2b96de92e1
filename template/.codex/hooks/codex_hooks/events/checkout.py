"""Answers what the guards ask about the repository and the turn."""

from __future__ import annotations

import os

from ..core.access import DELETE, resolve
from ..core.paths import top_of, within
from ..core.project import Project


class Checkout:
    def __init__(self, project: Project, session: str) -> None:
        self._project = project
        self._session = session

    def may_restore(self, path: str) -> bool:
        from ..gate import state, turn

        path = resolve(path, DELETE)
        was_clean = turn.clean_at_start(state.State(self._project, self._session))
        return within(path, self._project.top) and was_clean(
            self._project.relative(path)
        )

    def is_commit(self, name: str, folder: str) -> bool:
        """For git, a branch or tag wins over a file of the same name."""
        if top_of(os.path.realpath(folder)) != self._project.top:
            return False  # the model may have written that repository's configuration
        from ..system import git

        return bool(git.commit_of(self._project, name))
