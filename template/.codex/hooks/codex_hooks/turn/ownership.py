"""In the middle of a turn: whose work a file or a folder holds right now."""

from __future__ import annotations

import os
from functools import cached_property

from ..core.paths import top_of, within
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
        if not self._was_clean(path) or self._is_in_ignored_checkout(path):
            return False
        if os.path.isdir(self._project.absolute(path)):
            return self._may_restore_folder(path)
        return not self._was_saved_by_others(path)

    def _was_clean(self, path: str) -> bool:
        if self._start is None:
            return False
        return not any(within(dirty, path) for dirty in self._start.stamps)

    def _checkout_of(self, path: str) -> str:
        return self._project.relative(top_of(self._project.absolute(path)))

    def _is_in_ignored_checkout(self, path: str) -> bool:
        """Neither git nor the checkpoint knows what work that holds."""
        assert self._start
        checkout = self._checkout_of(path)
        return checkout not in self._start.heads and not self._changes_in(checkout)

    def _may_restore_folder(self, folder: str) -> bool:
        """Codex may not know what is in it, so having run a script is not enough."""
        is_whole = within(self._project.root, self._project.absolute(folder))
        if is_whole or self._status is None:
            return False
        changed = self._changes_in(folder)
        if not all(map(self._evidence.has_written, changed)):
            return False
        return not any(map(self._was_saved_by_others, changed))

    def holds_ignored(self, path: str) -> bool:
        """Tell whether it is, holds or lies in something ignored that is no litter."""
        is_in_submodule = self._checkout_of(path) != self._checkout_of("")
        if is_in_submodule or self._ignored is None:
            return True
        return any(within(each, path) or within(path, each) for each in self._ignored)

    @cached_property
    def _ignored(self) -> list[str] | None:
        from ..system import git
        from .tree import from_root

        try:
            paths = from_root(self._project, git.ignored(self._project))
        except git.GitError:
            return None
        return [path for path in paths if not _is_generated(path.rstrip("/"))]

    def _was_saved_by_others(self, path: str) -> bool:
        evidence = self._evidence
        info = files.info(self._project.absolute(path))
        if not info or not evidence.is_during_turn(files.changed_at(info)):
            return False
        found = evidence.copies_before_own_change.get(path)
        if found and evidence.is_during_turn(found.modified):
            return not self._is_as_committed(path, found)
        if evidence.is_brought_by_others(path) or not evidence.may_have_written(path):
            return self._status is None or path in self._status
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
    def _status(self) -> dict[str, str] | None:
        from ..system import git, status
        from .tree import from_root

        try:
            found = status.read(self._project, untracked="all").files
        except git.GitError:
            return None
        return dict(zip(from_root(self._project, found), found.values()))

    def is_untouched_conflict(self, path: str) -> bool:
        """Its text is all git's, so both sides can be had again."""
        from ..system import history, status

        info = files.info(self._project.absolute(path))
        merged_at = history.merged_at(self._project) + MERGE_SLACK
        if not info or files.changed_at(info) > merged_at:
            return False
        return self._changes_in(path).get(path) == status.IN_CONFLICT

    def holds_work(self, folder: str) -> bool:
        """Tell whether a folder has uncommitted work that is not the turn's own."""
        if not os.path.isdir(self._project.absolute(folder)):
            return False
        if _is_generated(folder) and self._was_clean(folder):
            return False  # the usual clean-up, which should not wait for git
        present = filter(self._exists, self._changes_in(folder))
        return not all(map(self._is_only_the_turns, present))

    def _is_only_the_turns(self, path: str) -> bool:
        return self._was_clean(path) and not self._was_saved_by_others(path)

    def _exists(self, path: str) -> bool:
        return os.path.lexists(self._project.absolute(path))

    def _changes_in(self, folder: str) -> dict[str, str]:
        """Return git's status of each uncommitted file, apart from programs' litter."""
        return {
            path: code
            for path, code in (self._status or {}).items()
            if within(path, folder) and not _is_litter(path, code)
        }


def _is_litter(path: str, code: str) -> bool:
    if ".egg-info/" in path:
        return True
    return code == "??" and _is_generated(os.path.dirname(path))


def _is_generated(folder: str) -> bool:
    names = set(folder.split("/"))
    return not names.isdisjoint(GENERATED) or folder.endswith(".egg-info")
