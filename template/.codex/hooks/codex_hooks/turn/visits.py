"""Tells the user at Stop about work in another checkout, which no lint has seen."""

from __future__ import annotations

import os

from ..core.paths import common_dir_of, git_dir_of, top_of, within
from ..core.project import Project
from ..core.text import names
from .change import Change
from .memory import Memory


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
