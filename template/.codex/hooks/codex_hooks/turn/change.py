"""What has changed since the turn began, and which part of that is the turn's."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping

from ..core.project import Project
from ..core.records import Record
from ..system import files, git
from . import tree as trees
from .evidence import Evidence
from .memory import Memory
from .records import GONE, FileChange, Tree, Turn, Version
from .vault import Vault

UNRECORDED = Turn(
    id="",
    time=0,
    is_open=True,
    tree="",
    reflog=0,
    stashes=[],
    origin="",
    origin_time=0,
    carried={},
)


class Change(Record):
    """`files` is since the last prompt. The rest reaches back over interruptions."""

    turn: Turn
    evidence: Evidence
    time: float
    origin: Tree | None
    now: Tree | None
    files: Mapping[str, FileChange]  # also the ignored files that it patched
    own: Mapping[str, Version]  # what the gate judges, each as the turn found it
    foreign: set[str]  # changed by others; a path in both was changed by both

    def paths(self) -> set[str]:
        return self.foreign.union(self.own)

    def earlier_versions(self) -> dict[str, Version]:
        """Include files that git ignores by now, since that is a way to hide one."""
        patched = {
            path: each.before for path, each in self.files.items() if each.is_own
        }
        return {**patched, **self.own}


def measure(memory: Memory, *, is_abandoned: bool = False) -> Change:
    moment = time.time()
    now = trees.Stamper(memory).snapshot()
    turn = memory.turn() or UNRECORDED
    start = memory.tree(turn.tree)
    if now and not start and (turn.tree or not turn.time):
        start = Tree(id="", heads=now.heads, stamps={})  # all of it may be the turn's
    evidence = Evidence(memory, turn, is_abandoned=is_abandoned)
    change = Change(
        turn=turn,
        evidence=evidence,
        time=moment,
        origin=start if turn.origin == turn.tree else memory.tree(turn.origin),
        now=now,
        files={},
        own={},
        foreign=set(),
    )
    if start and now:
        try:
            return _by_git(memory, change, start, now)
        except git.GitError:
            pass
    return _by_time(memory, change)


def _by_time(memory: Memory, change: Change) -> Change:
    """Without git, a file's earlier text is known only if an edit announced itself."""
    paths = set(trees.modified_since(memory.project, change.turn.time))
    own = dict.fromkeys(filter(change.evidence.may_have_written, paths), Version())
    found = _found_versions(memory, change.evidence)
    for path in own.keys() & found.keys():
        own[path] = found[path].version
    return change.but(own={**own, **change.turn.carried}, foreign=paths.difference(own))


def _by_git(memory: Memory, change: Change, start: Tree, now: Tree) -> Change:
    project = memory.project
    changed = trees.changed_since(memory, start, now)
    stamps = _without_uncovered(project, changed, change)
    blame = Blame(memory, change, start, now)
    for path, stamp in stamps.items():
        blame.add(path, stamp)
    blame.add_unstashed()
    blame.add_unseen()
    foreign = blame.foreign
    if change.origin and change.origin is not start:
        earlier = trees.differences(project, change.origin, start)
        foreign |= earlier.difference(change.turn.carried)
    return change.but(
        files=blame.files,
        own={**blame.own, **change.turn.carried},
        foreign=foreign,
    )


class Blame:
    """Sorts changed files into the turn's own and other people's."""

    def __init__(self, memory: Memory, change: Change, start: Tree, now: Tree) -> None:
        self._memory = memory
        self._evidence = change.evidence
        self._start = start
        self._uncommitted = start.stamps.keys() | now.stamps.keys()
        self._found = _found_versions(memory, change.evidence)
        self._pulled = _pulled(memory.project, change, start, now)
        self.files: dict[str, FileChange] = {}
        self.own: dict[str, Version] = {}
        self.foreign: set[str] = set()

    def add(self, path: str, stamp: str) -> None:
        before = trees.version_in(self._memory.project, self._start, path)
        is_committed = path not in self._uncommitted
        is_own = self._evidence.is_own(path, is_committed=is_committed)
        if is_own:
            before = self._as_codex_found_it(path, before)
            if before.stamp != stamp:
                self.own[path] = before
        else:
            self.foreign.add(path)
        self.files[path] = FileChange(before=before, after=stamp, is_own=is_own)

    def _as_codex_found_it(self, path: str, at_prompt: Version) -> Version:
        """If someone else changed it first, it is foreign too."""
        found = self._found.get(path)
        if found and found.is_new_save and found.version != at_prompt:
            self.foreign.add(path)
            return found.version
        if path in self._pulled:
            self.foreign.add(path)
            return self._pulled[path]
        return found.version if found else at_prompt

    def add_unstashed(self) -> None:
        """The gate judges what a script did to them since. `undo` leaves them."""
        stashed = self._evidence.stashed_versions()
        for path in stashed.keys() & self.files.keys():
            self.own.setdefault(path, stashed[path])
            self.foreign.add(path)

    def add_unseen(self) -> None:
        """Git shows no change in an ignored file, or in one that is as it was."""
        paths = self._found.keys() - self.files.keys()
        if not paths:
            return
        stamper = trees.Stamper(self._memory)
        for path in paths:
            found = self._found[path]
            after = stamper.stamp_again(path)
            if after in ("", found.version.stamp):
                continue
            self.files[path] = FileChange(before=found.version, after=after)
            if found.is_new_save and after == GONE:
                self.foreign.add(path)


def _pulled(
    project: Project, change: Change, start: Tree, now: Tree
) -> dict[str, Version]:
    """Return the files that a pull or a switch replaced, as it left them."""
    if start.heads == now.heads or change.evidence.committed is None:
        return {}
    if not change.evidence.moves.took_in_commits():
        return {}
    paths = trees.moved_by_head(project, start, now)
    paths.difference_update(change.evidence.committed, start.stamps)
    as_committed = now.but(stamps={})
    return {path: trees.version_in(project, as_committed, path) for path in paths}


class Found(Record):
    """A file as the turn's first edit of it found it."""

    version: Version
    is_new_save: bool  # someone else had changed it since the prompt


def _found_versions(memory: Memory, evidence: Evidence) -> dict[str, Found]:
    vault = Vault(memory)
    found = {}
    for path, copy in evidence.copies_before_own_change.items():
        stamp = vault.adopt(copy.name, copy.mode) if copy.name else GONE
        if stamp:
            is_new_save = evidence.is_during_turn(copy.modified)
            found[path] = Found(version=Version(stamp=stamp), is_new_save=is_new_save)
    return found


def _without_uncovered(
    project: Project, stamps: dict[str, str], change: Change
) -> dict[str, str]:
    """A file that an edit to .gitignore has brought into view was there before."""
    if ".gitignore" not in map(os.path.basename, stamps):
        return stamps

    def is_old(path: str) -> bool:
        info = files.info(project.absolute(path))
        return info is not None and files.changed_at(info) < change.turn.time

    return {path: stamp for path, stamp in stamps.items() if not is_old(path)}
