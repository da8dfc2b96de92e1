"""In the middle of a turn: whose work a file or a folder holds right now."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property

from ..core.paths import within
from ..system import files
from .memory import Memory
from .records import Copy, Tree, Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .evidence import Evidence

# Untracked files in these are some program's, even where git has not been told so.
GENERATED = """
node_modules __pycache__ .venv venv build dist target out coverage htmlcov .cache
.pytest_cache .mypy_cache .ruff_cache .tox .nox .next .turbo .parcel-cache
""".split()
MERGE_SLACK = 0.05  # seconds between git's writing a conflict and its index


class Ownership:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._project = memory.project
        self._turn = memory.turn()

    @cached_property
    def _start(self) -> Tree | None:
        return self._memory.tree(self._turn.tree) if self._turn else None

    @cached_property
    def _evidence(self) -> Evidence:
        from .evidence import Evidence

        assert self._turn
        return Evidence(self._memory, self._turn)

    def may_restore(self, path: str) -> bool:
        """Tell whether a file or folder is known to hold only the turn's work."""
        if not (self._turn and self._start):
            return False
        if any(within(dirty, path) for dirty in self._start.stamps):
            return False
        if os.path.isdir(self._project.absolute(path)):
            return not any(map(self._was_saved_by_others, self._dirty_now(path)))
        return not self._was_saved_by_others(path)

    def _was_saved_by_others(self, path: str) -> bool:
        evidence = self._evidence
        info = files.info(self._project.absolute(path))
        if not info or not evidence.is_during_turn(files.changed_at(info)):
            return False
        found = evidence.copies_before_own_change().get(path)
        if found and evidence.is_during_turn(found.modified):
            return not self._is_as_committed(path, found)
        if evidence.is_brought_by_others(path) or not evidence.may_have_written(path):
            return path in self._status
        return False

    def _is_as_committed(self, path: str, found: Copy) -> bool:
        """A pull, or an earlier restore, also gives a file a new time."""
        from ..system import git
        from . import texts

        head = Version(
            repository=self._project.relative(self._project.top),
            commit=git.commit_of(self._project, "HEAD"),
        )
        committed = texts.then(self._memory, {path: head}).get(path)
        return committed == texts.now(
            self._project, self._memory.checkpoints.path(found.name)
        )

    @cached_property
    def _status(self) -> dict[str, str]:
        from ..system import git, status
        from .tree import from_root

        try:
            found = status.read(self._project, untracked="all").files
        except git.GitError:
            return {}
        return dict(zip(from_root(self._project, found), found.values()))

    def is_untouched_conflict(self, path: str) -> bool:
        """Its text is all git's, so both sides can be had again."""
        from ..system import history, status

        info = files.info(self._project.absolute(path))
        merged_at = history.merged_at(self._project) + MERGE_SLACK
        if not info or files.changed_at(info) > merged_at:
            return False
        return self._status.get(path) == status.IN_CONFLICT

    def holds_work(self, folder: str) -> bool:
        """Tell whether a folder has uncommitted work that is not the turn's own."""
        if not os.path.isdir(self._project.absolute(folder)):
            return False
        is_generated = _is_generated(folder)
        if is_generated and self._start and not self._dirty_at_start(folder):
            return False  # the usual clean-up, which should not wait for git
        return not all(map(self.may_restore, self._dirty_now(folder)))

    def _dirty_at_start(self, folder: str) -> bool:
        return self._start is not None and any(
            within(path, folder) for path in self._start.stamps
        )

    def _dirty_now(self, folder: str) -> Iterator[str]:
        for path, code in self._status.items():
            is_litter = code == "??" and _is_generated(os.path.dirname(path))
            if (
                within(path, folder)
                and not is_litter
                and "D" not in code
                and ".egg-info/" not in path
            ):
                yield path


def _is_generated(folder: str) -> bool:
    names = set(folder.split("/"))
    return not names.isdisjoint(GENERATED) or folder.endswith(".egg-info")
