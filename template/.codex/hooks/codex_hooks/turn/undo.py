"""Puts files back as they were before a point, and keeps what it replaces."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Mapping, Sequence

from ..core.paths import within_any
from ..core.records import Record
from ..system import files, history, worktree
from . import change, lifecycle, points, texts
from .evidence import CLOCK_TICK
from .memory import Memory
from .records import GONE, FileChange, Point, Version
from .tree import Stamper
from .vault import Vault, mode_of, stamp_of

EXECUTABLE = 0o100
NOT_KEPT_FIRST = "nothing was changed, because the files could not be kept first"


class Content(Record):
    data: bytes
    mode: int


class Outcome(Record):
    restored: list[str]
    deleted: list[str]
    older: list[str]  # new to git, but written before the turn: once ignored, perhaps
    changed_since: list[str]
    not_kept: list[str]  # no copy of it was kept, or none could be now
    failed: dict[str, str]  # path -> the system's reason
    point: int  # undoes this undo; 0 if nothing was done


def all_points(memory: Memory) -> list[Point]:
    """Include the turns that nothing has ended, as after a crash."""
    for conversation in memory.conversations():
        turn = conversation.turn()
        if turn and lifecycle.has_acted(conversation, turn):
            found = change.measure(conversation, is_abandoned=True)
            points.save(conversation, found)
    return memory.points()


def relevant(point: Point, paths: Sequence[str]) -> dict[str, FileChange]:
    """What Codex is not known to have changed is undone only by name."""
    found = {}
    for path, each in point.changes.items():
        if _is_chosen(path, each, paths):
            found[path] = each
    return found


def _is_chosen(path: str, change: FileChange, paths: Sequence[str]) -> bool:
    if not paths:
        return change.is_own
    names_the_root = "" in paths
    return names_the_root or within_any(path, paths)


def plan(
    memory: Memory, chosen: Sequence[Point], paths: Sequence[str]
) -> dict[str, FileChange]:
    """Join the points, oldest first, into one change for each file."""
    if chosen[0].kind == "partway":
        return relevant(chosen[0], paths)
    joined: dict[str, FileChange] = {}
    interrupted = set()  # changed by someone between two of the points
    for point in chosen:
        if point.kind == "partway":
            continue
        for path, each in relevant(point, paths).items():
            earlier = joined.get(path)
            if not earlier:
                joined[path] = each
                continue
            if not _is_version(memory, path, each.before, earlier.after):
                interrupted.add(path)
            joined[path] = earlier.but(after=each.after)
    for path in interrupted:
        joined[path] = joined[path].but(after=points.CHANGED_LATER)
    return joined


def _is_version(memory: Memory, path: str, version: Version, stamp: str) -> bool:
    if version.stamp:
        return version.stamp == stamp
    committed = _contents(memory, Vault(memory), {path: version})
    return _stamp(committed.get(path)) == stamp


def restore(
    memory: Memory, changes: Mapping[str, FileChange], since: float, *, force: bool
) -> Outcome:
    """Hold the checkpoints' lock. Keep what is replaced before writing anything."""
    vault = Vault(memory)
    stamper = Stamper(memory, vault)
    versions = {path: each.before for path, each in changes.items()}
    wanted = _contents(memory, vault, versions)
    outcome = Outcome(
        restored=[],
        deleted=[],
        older=[],
        changed_since=[],
        not_kept=sorted(changes.keys() - wanted.keys()),
        failed={},
        point=0,
    )
    survives = {content.data for content in filter(None, wanted.values())}
    replaced = {}
    for path in sorted(wanted):
        content = wanted[path]
        stamp = stamper.stamp_again(path) or GONE
        if _is_already(memory, path, stamp, content):
            continue
        if stamp != changes[path].after and not force:
            outcome.changed_since.append(path)
        elif stamp != GONE and not vault.has(stamp):
            outcome.not_kept.append(path)
        elif not (content or force) and _is_older(memory, path, since, survives):
            outcome.older.append(path)
        else:
            present = Version(stamp=stamp)
            replaced[path] = FileChange(before=present, after=_stamp(content))
    number = _keep(memory, vault, replaced)
    _write(memory, {path: wanted[path] for path in replaced}, outcome)
    return outcome.but(point=number)


def _keep(memory: Memory, vault: Vault, replaced: Mapping[str, FileChange]) -> int:
    """Return the number of the point that undoes this undo."""
    if not replaced:
        return 0
    vault.flush()
    if vault.failed:
        raise OSError(NOT_KEPT_FIRST)
    number = points.add(memory, "undo", time.time(), replaced)
    if not number:
        raise OSError(NOT_KEPT_FIRST)
    return number


def _is_older(memory: Memory, path: str, since: float, survives: set[bytes]) -> bool:
    """Tell whether it holds content from before the turn that nothing else will."""
    full = memory.project.absolute(path)
    info = os.lstat(full)
    if info.st_mtime >= since - CLOCK_TICK:
        return False
    return files.content(full, info) not in survives


def _write(
    memory: Memory, wanted: Mapping[str, Content | None], outcome: Outcome
) -> None:
    """Delete first: a new file or link may stand where a folder belongs."""
    project = memory.project
    for path, content in sorted(wanted.items(), key=lambda item: bool(item[1])):
        try:
            if content:
                drafts = memory.state.folder
                worktree.put(project.absolute(path), content.data, content.mode, drafts)
                outcome.restored.append(path)
            else:
                worktree.delete(project.absolute(path), project.top)
                outcome.deleted.append(path)
        except OSError as error:
            outcome.failed[path] = str(error.strerror)


def _stamp(content: Content | None) -> str:
    return stamp_of(content.data, content.mode) if content else GONE


def _is_already(memory: Memory, path: str, stamp: str, wanted: Content | None) -> bool:
    if not wanted:
        return stamp == GONE
    if stamp == GONE:
        return False
    full = memory.project.absolute(path)
    info = os.lstat(full)
    is_alike = info.st_mode == wanted.mode or stat.S_ISLNK(info.st_mode & wanted.mode)
    return is_alike and files.content(full, info) == wanted.data


def _contents(
    memory: Memory, vault: Vault, versions: Mapping[str, Version]
) -> dict[str, Content | None]:
    """Return None for a file that did not exist, and nothing for one not kept."""
    found: dict[str, Content | None] = {}
    for path, version in versions.items():
        if version.stamp == GONE:
            found[path] = None
        elif (data := vault.content(version.stamp)) is not None:
            found[path] = Content(data=data, mode=mode_of(version.stamp))
    for (folder, _), blobs in texts.committed_blobs(memory.project, versions).items():
        for path, blob in blobs.items():
            found[path] = _checked_out(memory, folder, path, blob) if blob else None
    return found


def _checked_out(memory: Memory, folder: str, path: str, blob: history.Blob) -> Content:
    project = memory.project
    full = project.absolute(path)
    if stat.S_ISLNK(blob.mode) or folder != project.top:
        data = history.contents(project, folder, [blob])[blob.id]
    else:
        data = history.as_checked_out(project, blob, os.path.relpath(full, folder))
    return Content(data=data, mode=_mode(blob.mode, files.info(full)))


def _mode(committed: int, present: os.stat_result | None) -> int:
    """Git knows only whether a file is executable."""
    if stat.S_ISLNK(committed):
        return stat.S_IFLNK | 0o777
    if present and _agrees(present.st_mode, committed):
        return present.st_mode
    allowed = 0o777 if committed & EXECUTABLE else 0o666
    return stat.S_IFREG | (allowed & ~worktree.umask())


def _agrees(present: int, committed: int) -> bool:
    differing_bits = present ^ committed
    return stat.S_ISREG(present) and not differing_bits & EXECUTABLE
