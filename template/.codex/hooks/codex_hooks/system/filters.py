"""Git's content filters: programs that stand between the work tree and a commit."""

from __future__ import annotations

import os
import re
from functools import cache

from ..core.project import Project
from .git import GitError, Question

QUESTION = ("config", "-z", "--get-regexp", r"^filter\..*\.(clean|process|smudge)$")
LFS = ("git-lfs clean -- %f", "git-lfs filter-process")
NEEDED_BY_STATUS = (".clean", ".process")
PATHSPEC_NAME = r"[A-Za-z0-9_-]+"  # git can list files only by such a filter


def prepare(project: Project) -> None:
    """Let git look them up while the caller does other work."""
    try:
        _ask(project, project.top)
    except GitError:
        pass  # whoever needs the answer will say why


@cache
def _ask(project: Project, folder: str) -> Question:
    return Question(project, QUESTION, folder)


def _commands(project: Project, folder: str) -> dict[str, str]:
    """Return them by key, such as filter.lfs.clean. The last one given counts."""
    entries = os.fsdecode(_ask(project, folder).answer(ok=(0, 1))).split("\0")
    return dict(entry.partition("\n")[::2] for entry in filter(None, entries))


def switched_off(project: Project, folder: str) -> list[str]:
    """Return options that switch them off, since they may be scripts here.

    Git LFS stays on, unless the model or a stranger could have given it extensions.
    """
    may_use_lfs = folder == project.top and project.is_trusted
    options = []
    for key, command in _commands(project, folder).items():
        if "=" in key:
            raise GitError("a content filter has = in its name, and cannot be disabled")
        if key.endswith(NEEDED_BY_STATUS) and not (may_use_lfs and command in LFS):
            name = key.rpartition(".")[0]
            options += ["-c", f"{key}=", "-c", f"{name}.required=false"]
    return options


def one_way(project: Project) -> list[str]:
    """Name those that cannot put back what they strip, as with a notebook's output."""
    commands = _commands(project, project.top)
    names = [
        key[len("filter.") : -len(".clean")]
        for key in commands
        if key.endswith(".clean")
    ]
    return [
        name
        for name in names
        if commands.get(f"filter.{name}.smudge", "cat") == "cat"
        and re.fullmatch(PATHSPEC_NAME, name)
    ]
