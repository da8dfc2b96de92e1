"""Whose change a file is. It goes by evidence, and never by elimination."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from functools import cached_property

from ..system import history, status
from .memory import Memory
from .records import Copy, Deed, Turn, Version
from .tree import changed_at, from_root

CLOCK_TICK = 0.01  # a file's time can be this much behind the clock
LONGEST_CALL = 60  # seconds that a call counts for, in a turn that nothing ended


class Evidence:
    def __init__(
        self, memory: Memory, turn: Turn, *, is_abandoned: bool = False
    ) -> None:
        self._memory = memory
        self._project = memory.project
        self._turn = turn
        deeds = memory.deeds()
        if deeds is None:  # the journal was lost, so anything may have run
            deeds = [Deed(time=turn.time, opaque_in=[self._project.root])]
            is_abandoned = False
        # A subagent may act on a call that it announced before its parent's Stop.
        self.deeds = [deed for deed in deeds if deed.time >= turn.time or deed.agent]
        times = [deed.time for deed in self.deeds if deed.opaque_in]
        self._opaque_from = min(times, default=math.inf) - CLOCK_TICK
        latest = max((deed.time for deed in self.deeds), default=turn.time)
        self.horizon = latest + LONGEST_CALL if is_abandoned else math.inf
        self.written: dict[str, float] = {}  # path -> when it was first named
        for deed in reversed(self.deeds):
            self.written.update(dict.fromkeys(deed.wrote, deed.time))

    def is_own(self, path: str, *, is_committed: bool) -> bool:
        """A path that the turn wrote is its own, whatever git did afterwards."""
        if self.has_written(path):
            return True
        if not self.may_have_written(path):
            return False
        if is_committed and self.committed is not None and path not in self.committed:
            return False  # a pull or a switch of branch brought it
        return not self._is_foreign(path, self.changed_at(path))

    def has_written(self, path: str) -> bool:
        if path in self.written:
            return True
        folders = self.written.keys() & _above(path)
        if not folders:
            return False
        earliest = min(map(self.written.__getitem__, folders))
        return earliest - CLOCK_TICK <= self.changed_at(path)

    def may_have_written(self, path: str) -> bool:
        moment = self.changed_at(path)
        return self.has_written(path) or self._opaque_from <= moment <= self.horizon

    def is_during_turn(self, moment: float) -> bool:
        return moment >= self._turn.time

    def changed_at(self, path: str) -> float:
        return changed_at(self._project, path, self._turn.time)

    def _is_foreign(self, path: str, moment: float) -> bool:
        is_merged = path in self._merged and moment <= history.merged_at(self._project)
        return is_merged or self.is_brought_by_others(path)

    def is_brought_by_others(self, path: str) -> bool:
        """By another conversation, or by a stash from before the turn."""
        return path in self._others or path in self._unstashed

    @cached_property
    def copies_before_own_change(self) -> dict[str, Copy]:
        """Each file's last copy from before the turn can have changed it."""
        found = {}
        for deed in self.deeds:
            for copy in deed.copies:
                is_first = self.written.get(copy.path, math.inf) >= deed.time
                if is_first and deed.time >= self._turn.time and self._predates(copy):
                    found[copy.path] = copy
        return found

    def _predates(self, copy: Copy) -> bool:
        is_covered = not self.written.keys().isdisjoint(_above(copy.path))
        if not copy.name:  # unless a script has deleted it
            first_named = self.written.get(copy.path, math.inf)
            return not is_covered and first_named <= self._opaque_from
        if is_covered:
            return copy.modified < self._turn.time
        return copy.modified < self._opaque_from or self.is_brought_by_others(copy.path)

    @cached_property
    def _others(self) -> set[str]:
        return self._memory.written_by_others(self._turn.time)

    @cached_property
    def moves(self) -> history.Moves:
        return history.Moves(self._project, self._turn.reflog)

    @cached_property
    def committed(self) -> set[str] | None:
        """The paths in commits made here during the turn, or None if unknown."""
        paths = self.moves.committed()
        return None if paths is None else set(from_root(self._project, paths))

    @cached_property
    def _merged(self) -> set[str]:
        """What a merge that stopped short of its commit has put in the tree."""
        if history.merged_at(self._project) < self._turn.time:
            return set()
        files = status.read(self._project, untracked="no").files
        staged = [path for path, code in files.items() if code[0] != "."]
        return set(from_root(self._project, staged))

    @cached_property
    def _unstashed(self) -> set[str]:
        return self._files_in(self._old_stashes_used)

    def stashed_versions(self) -> dict[str, Version]:
        """Return the tracked files that a script may have edited after a pop."""
        project = self._project
        if self._opaque_from == math.inf:
            return {}
        top = project.relative(project.top)
        found = {}
        for stash in self._old_stashes_used:
            paths = history.tracked_in_stash(project, stash)
            version = Version(repository=top, commit=stash)
            found.update(dict.fromkeys(from_root(project, paths), version))
        return found

    @cached_property
    def _old_stashes_used(self) -> set[str]:
        """The stashes from before the turn that it has popped or applied."""
        if not self._turn.stashes:
            return set()
        stashes = set(self._turn.stashes).difference(history.stashes(self._project))
        steps: list[str] = []
        for deed in self.deeds:
            steps += deed.stash_steps
        if not stashes and steps.count("pop") > steps.count("push"):  # applied
            stashes = set(self._turn.stashes)
        return stashes

    @cached_property
    def stashed(self) -> set[str]:
        stashes = set(history.stashes(self._project)).difference(self._turn.stashes)
        return self._files_in(stashes)

    def _files_in(self, stashes: set[str]) -> set[str]:
        paths: list[str] = []
        for stash in stashes:
            paths += history.stashed_in(self._project, stash)
        return set(from_root(self._project, paths))


def _above(path: str) -> Iterator[str]:
    while path.strip("./"):
        path = os.path.dirname(path)
        yield path
