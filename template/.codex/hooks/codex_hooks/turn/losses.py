"""Tells the user at Stop about uncommitted work that the turn removed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..core.paths import within_any
from ..core.text import names
from ..system import files, git
from . import texts
from .change import Change
from .memory import Memory
from .records import GONE, Tree
from .tree import version_in
from .vault import Vault

SHARE_LEFT = 0.25  # with less, the work was overwritten and not just edited
SHARE_OF_A_MOVE = 0.5  # of a deleted file's lines, found again in another


def about_lost_work(memory: Memory, change: Change, point: int) -> str:
    try:
        lost = _lost(memory, change) if point else []
    except git.GitError:
        return ""
    lost = [path for path in lost if memory.first_time(f"lost {point} {path}")]
    vault = Vault(memory)
    kept = []
    unkept = _secrets_removed(memory, change)
    for path in lost:
        if vault.has(change.files[path].before.stamp):
            kept.append(path)
        else:
            unkept.append(path)
    lines = []
    if kept:
        undo = memory.project.command(f"undo --to {point}")
        lines.append(
            f"This turn removed uncommitted work in {names(kept)}. To get it back, run "
            f"{undo}, with a path if you want only that."
        )
    if unkept:
        lines.append(f"This turn removed {names(unkept)}, of which no copy was kept.")
    return "\n".join(lines)


def _secrets_removed(memory: Memory, change: Change) -> list[str]:
    """Git shows no change in these, and no checkpoint may hold them."""
    project = memory.project
    gone = [
        path
        for path in change.turn.ignored_secrets
        if not files.info(project.absolute(path))
    ]
    own = [
        path
        for path in filter(change.evidence.may_have_written, gone)
        if not _was_moved(change, path)
    ]
    return [path for path in own if memory.first_time(f"lost {change.turn.id} {path}")]


def _lost(memory: Memory, change: Change) -> list[str]:
    """Return the files whose uncommitted work was deleted, reverted or overwritten."""
    start = memory.tree(change.turn.tree)
    if not (start and change.now):
        return []
    survives = {each.after for each in change.files.values()}
    at_risk = [
        path
        for path, each in change.files.items()
        if each.is_own
        and _uncommitted(change, start, path) not in ("", GONE, *survives)
    ]
    removed = {path for path in at_risk if _is_emptied(memory, change, path)}
    by_script = set(at_risk) - removed - change.evidence.written.keys()
    removed.update(_overwritten(memory, change, start, by_script))
    return sorted(path for path in removed if not _went_elsewhere(memory, change, path))


def _overwritten(
    memory: Memory, change: Change, start: Tree, paths: set[str]
) -> Iterator[str]:
    """Yield those with little left of the uncommitted lines, by their words."""
    project = memory.project
    head = start.but(stamps={})
    before = texts.then(memory, {path: change.files[path].before for path in paths})
    versions = {path: version_in(project, head, path) for path in before}
    for path, committed in texts.then(memory, versions).items():
        old = before[path] or ""
        new = texts.now(project, path)
        work = _words_added(old, committed)
        left = work & _words_added(new, committed)
        if len(left) < SHARE_LEFT * len(work) and old not in new:
            yield path


def _words_added(text: str, committed: str | None) -> set[str]:
    """Numbers do not count: scripts change versions and times as they should."""
    lines = set(text.split("\n")).difference((committed or "").split("\n"))
    return set(re.findall(r"[^\W\d]+", "\n".join(lines)))


def _uncommitted(change: Change, start: Tree, path: str) -> str:
    """Return the stamp of someone's work in the file, from the prompt or since."""
    if path in change.foreign:
        return change.files[path].before.stamp
    return start.stamps.get(path, "")


def _is_emptied(memory: Memory, change: Change, path: str) -> bool:
    info = files.info(memory.project.absolute(path))
    if not (info and info.st_size):
        return True
    assert change.now
    is_as_committed = path not in change.now.stamps
    return is_as_committed or change.files[path].after == GONE


def _went_elsewhere(memory: Memory, change: Change, path: str) -> bool:
    evidence = change.evidence
    is_deleted = change.files[path].after == GONE
    if path in evidence.stashed:
        return True
    if path in (evidence.committed or ()) and not is_deleted:
        return True
    if _was_moved(change, path):
        return True
    return is_deleted and _is_found_again(memory, change, path)


def _was_moved(change: Change, path: str) -> bool:
    return any(within_any(path, deed.moved) for deed in change.evidence.deeds)


def _is_found_again(memory: Memory, change: Change, path: str) -> bool:
    """A patch can move a file and edit it at once."""
    text = texts.then(memory, {path: change.files[path].before}).get(path) or ""
    lines = set(filter(str.strip, text.split("\n")))
    for deed in change.evidence.deeds:
        if path not in deed.wrote:
            continue
        for other in deed.wrote:
            there = texts.now(memory.project, other).split("\n")
            if len(lines.intersection(there)) > SHARE_OF_A_MOVE * len(lines):
                return True
    return False
