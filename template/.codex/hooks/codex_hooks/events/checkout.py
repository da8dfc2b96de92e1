"""Answers what the guards ask about the repository and the turn."""

from __future__ import annotations

import os
from functools import cached_property

from ..core.access import DELETE, resolve
from ..core.paths import common_dir_of, git_dir_of, top_of, within
from ..core.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..turn.ownership import Ownership


class Checkout:
    """`unstashes`: the command being judged brings back a stash, as yet unseen."""

    def __init__(
        self, project: Project, session: str, *, unstashes: bool = False
    ) -> None:
        self._project = project
        self._session = session
        self._unstashes = unstashes

    @cached_property
    def _ownership(self) -> Ownership:
        from ..turn.memory import Memory
        from ..turn.ownership import Ownership

        return Ownership(Memory(self._project, self._session))

    def _relative(self, path: str) -> str | None:
        path = resolve(path, DELETE)
        return self._project.relative(path) if within(path, self._project.top) else None

    def may_restore(self, path: str) -> bool:
        relative = self._relative(path)
        if relative is None or self._unstashes:
            return False
        return self._ownership.may_restore(relative)

    def holds_ignored(self, path: str) -> bool:
        relative = self._relative(path)
        return relative is None or self._ownership.holds_ignored(relative)

    def is_untouched_conflict(self, path: str) -> bool:
        relative = self._relative(path)
        return relative is not None and self._ownership.is_untouched_conflict(relative)

    def holds_work(self, folder: str) -> bool:
        relative = self._relative(folder)
        return relative is not None and self._ownership.holds_work(relative)

    def is_commit(self, name: str, folder: str) -> bool:
        """For git, a branch or tag wins over a file of the same name."""
        from ..system import git

        return self._is_our_clone(folder) and bool(git.commit_of(self._project, name))

    def would_lose_commits(self, branch: str, start: str, folder: str) -> bool:
        from ..system import history

        return self._is_our_clone(folder) and history.has_commits_of_its_own(
            self._project, branch, start
        )

    def is_disposable_worktree(self, path: str) -> bool:
        from ..guard.paths import is_temporary
        from ..system import git, status

        path = os.path.realpath(path)
        if is_temporary(path, self._project):
            return True
        if top_of(path) != path or not self._is_our_clone(path):
            return False
        try:
            return not status.read(self._project, "normal", path).files
        except git.GitError:
            return False

    def _is_our_clone(self, folder: str) -> bool:
        """The model may have written another repository's configuration."""
        theirs = git_dir_of(top_of(os.path.realpath(folder)) or os.devnull)
        return bool(theirs) and common_dir_of(theirs) == common_dir_of(
            self._project.git_dir
        )
