"""What the user should hear at Stop, whatever lint says: lost work, unseen work."""

from __future__ import annotations

import os

from ..core.paths import common_dir_of, git_dir_of, top_of, within, within_any
from ..core.project import Project
from ..core.text import names
from ..system import files, git
from . import texts
from .change import Change
from .memory import Memory
from .records import GONE, Tree
from .vault import Vault

SHARE_OF_A_MOVE = 0.5  # of a deleted file's lines, found again in another


def about_lost_work(memory: Memory, change: Change, point: int) -> str:
    try:
        lost = _lost(memory, change) if point else []
    except git.GitError:
        return ""
    lost = [path for path in lost if memory.first_time(f"lost {point} {path}")]
    vault = Vault(memory)
    kept = []
    unkept = []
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
        and _uncommitted(change, start, path) not in ("", GONE, *survives)
        and _is_emptied(memory, change, path)
    ]
    return [path for path in removed if not _went_elsewhere(memory, change, path)]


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
    if any(within_any(path, deed.moved) for deed in evidence.deeds):
        return True
    return is_deleted and _is_found_again(memory, change, path)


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


def about_other_worktrees(memory: Memory, change: Change) -> str:
    """Codex may make a worktree in a place that git does not show here."""
    project = memory.project
    visited = _checkouts_visited(project, change)
    related = [project.relative(top) for top in visited if _is_related(top, project)]
    if not related or not memory.first_time(f"{change.turn.id} {related}"):
        return ""
    return (
        f"Codex worked in {names(related)}, which is another checkout, and that work "
        "was not checked. Run its lint there, or start Codex in it."
    )


def _checkouts_visited(project: Project, change: Change) -> list[str]:
    """Leave out those whose changes git shows here."""
    places: set[str] = set()
    for deed in change.evidence.deeds:
        places.update(deed.opaque_in)
        written = map(project.absolute, deed.wrote)
        places.update(map(os.path.dirname, written))
    tops = set(map(top_of, places))
    if change.now:
        tops.difference_update(map(project.absolute, change.now.heads))
    return sorted(tops - {"", project.top})


def _is_related(top: str, project: Project) -> bool:
    if within(top, project.top):
        return True
    return common_dir_of(git_dir_of(top)) == common_dir_of(project.git_dir)
