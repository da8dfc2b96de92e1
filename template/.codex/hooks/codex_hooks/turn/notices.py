"""What the user should hear at Stop, whatever lint says: lost work, unseen work."""

from __future__ import annotations

import os

from ..core.paths import common_dir_of, git_dir_of, top_of, within
from ..core.text import names
from ..system import files, git
from . import texts
from .change import Change
from .memory import Memory
from .records import GONE
from .vault import Vault

SHARE_OF_A_MOVE = 0.5  # of a deleted file's lines, found again in another


def about_lost_work(memory: Memory, change: Change, point: int) -> str:
    try:
        lost = _lost(memory, change) if point else []
    except git.GitError:
        return ""
    lost = [path for path in lost if memory.first_time(f"lost {point} {path}")]
    vault = Vault(memory)
    kept = [path for path in lost if vault.has(change.files[path].before.stamp)]
    lines = []
    if kept:
        undo = memory.project.command(f"undo --to {point}")
        lines.append(
            f"This turn removed uncommitted work in {names(kept)}. To get it back, run "
            f"{undo}, with a path if you want only that."
        )
    if unkept := [path for path in lost if path not in kept]:
        lines.append(f"This turn removed {names(unkept)}, of which no copy was kept.")
    return "\n".join(lines)


def _lost(memory: Memory, change: Change) -> list[str]:
    """Return the files whose uncommitted work was deleted or reverted."""
    start = memory.tree(change.turn.tree)
    if not (start and change.now):
        return []
    survives = {each.after for each in change.files.values()}
    removed = [
        path
        for path, each in sorted(change.files.items())
        if each.is_own
        and start.stamps.get(path, GONE) not in (GONE, *survives)
        and _is_emptied(memory, change, path)
    ]
    return [path for path in removed if not _went_elsewhere(memory, change, path)]


def _is_emptied(memory: Memory, change: Change, path: str) -> bool:
    info = files.info(memory.project.absolute(path))
    is_as_committed = change.now is not None and path not in change.now.stamps
    return (
        is_as_committed
        or change.files[path].after == GONE
        or not (info and info.st_size)
    )


def _went_elsewhere(memory: Memory, change: Change, path: str) -> bool:
    evidence = change.evidence
    is_deleted = change.files[path].after == GONE
    if path in evidence.stashed:
        return True
    if path in (evidence.committed or ()) and not is_deleted:
        return True
    moved = [source for deed in evidence.deeds for source in deed.moved]
    if any(within(path, source) for source in moved):
        return True
    return is_deleted and _is_found_again(memory, change, path)


def _is_found_again(memory: Memory, change: Change, path: str) -> bool:
    """A patch can move a file and edit it at once."""
    text = texts.then(memory, {path: change.files[path].before}).get(path) or ""
    lines = {line for line in text.split("\n") if line.strip()}
    for deed in change.evidence.deeds:
        for other in deed.wrote if path in deed.wrote else ():
            there = texts.now(memory.project, other).split("\n")
            if len(lines.intersection(there)) > SHARE_OF_A_MOVE * len(lines):
                return True
    return False


def about_other_worktrees(memory: Memory, change: Change) -> str:
    """Codex may make a worktree in a place that git does not show here."""
    project = memory.project
    places: set[str] = set()
    for deed in change.evidence.deeds:
        places.update(deed.opaque_in)
        places.update(os.path.dirname(project.absolute(path)) for path in deed.wrote)
    seen = (
        {project.absolute(name) for name in change.now.heads} if change.now else set()
    )
    tops = {top_of(place) for place in places} - {"", project.top, *seen}
    clone = common_dir_of(project.git_dir)
    related = [
        project.relative(top)
        for top in sorted(tops)
        if within(top, project.top) or common_dir_of(git_dir_of(top)) == clone
    ]
    if not related or not memory.first_time(f"{change.turn.id} {related}"):
        return ""
    return (
        f"Codex worked in {names(related)}, which is another checkout, and that work "
        "was not checked. Run its lint there, or start Codex in it."
    )
