"""What git's history says: commits made here, stashes, and files as committed."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..core.paths import common_dir_of, read_bytes
from ..core.project import Project
from ..core.records import Record
from . import git

# Reflog entries for commits that were made here, not pulled or checked out.
MADE_HERE = ("commit", "revert", "cherry-pick", "am:", "rebase (continue)")
TAKEN_IN = ("pull", "merge", "checkout", "rebase")
# Git writes these once it has put a merge's files in the work tree.
MERGE_MARKERS = ("MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG")
PATHS_PER_CALL = 100
UNSIGNED = "--no-show-signature"  # checking a signature would start a program
NAMES_ONLY = ("--no-renames", "--name-only", "-z")
NO_SUCH_REF = (0, 128)


class Blob(Record):
    mode: int
    size: int
    id: str


def _reflog(project: Project, folder: str, ref: str) -> list[str]:
    """Return the commits in a reflog, newest first. Reading it saves a process."""
    if os.path.isdir(os.path.join(folder, "reftable")):
        question = ["log", "-g", UNSIGNED, "--format=%H", ref, "--"]
        return git.run(project, *question, ok=NO_SUCH_REF).split()
    lines = read_bytes(os.path.join(folder, "logs", ref)).splitlines()
    return [line.split(b" ", 2)[1].decode() for line in reversed(lines) if b" " in line]


def reflog_length(project: Project) -> int:
    return len(_reflog(project, project.git_dir, "HEAD"))


def stashes(project: Project) -> list[str]:
    return _reflog(project, common_dir_of(project.git_dir), "refs/stash")


class Moves:
    """Where HEAD has been since its reflog had the given length."""

    def __init__(self, project: Project, length_then: int) -> None:
        self._project = project
        self._length = reflog_length(project)
        self._entries: list[tuple[str, str, str]] = []
        count = self._length - length_then
        if count > 0:
            question = ["log", "-g", f"-n{count}", UNSIGNED, "--format=%H %gs"]
            answer = git.run(project, *question, "HEAD", "--", ok=NO_SUCH_REF)
            self._entries = [line.partition(" ") for line in answer.splitlines()]

    def _reached_by(self, actions: tuple[str, ...]) -> list[str]:
        return [
            commit for commit, _, action in self._entries if action.startswith(actions)
        ]

    def took_in_commits(self) -> bool:
        return bool(self._reached_by(TAKEN_IN))

    def committed(self) -> list[str] | None:
        """Return the paths committed here, or None where there is no reflog."""
        if not self._length:
            return None
        commits = self._reached_by(MADE_HERE)
        if not commits:
            return []
        question = ["show", UNSIGNED, "--format=", *NAMES_ONLY]
        return git.paths(self._project, *question, *commits, "--")


def has_commits_of_its_own(project: Project, branch: str, start: str) -> bool:
    """Tell whether moving the branch to `start` would leave commits on no ref."""
    tip = git.commit_of(project, f"refs/heads/{branch}")
    if not tip:
        return False
    kept = [f"--exclude={branch}", "--branches", "--remotes", "--tags"]
    kept += filter(None, [git.commit_of(project, start)])
    return bool(git.run(project, "rev-list", "-n1", tip, "--not", *kept, "--"))


def tracked_in_stash(project: Project, stash: str) -> Sequence[str]:
    return git.changed_between(project, project.top, f"{stash}^1", stash)


def stashed_in(project: Project, stash: str) -> list[str]:
    third_parent = git.commit_of(project, f"{stash}^3")
    untracked = git.changed_between(project, project.top, "", third_parent)
    return [*tracked_in_stash(project, stash), *untracked]


def merged_at(project: Project) -> float:
    """Return when an unfinished merge, pull or rebase stopped, or 0."""
    markers = [os.path.join(project.git_dir, name) for name in MERGE_MARKERS]
    return max(map(os.path.getmtime, filter(os.path.exists, markers)), default=0)


def blobs(
    project: Project, folder: str, commit: str, paths: Sequence[str]
) -> dict[str, Blob]:
    """Return those of the paths that are files or links in the commit."""
    found = {}
    for start in range(0, len(paths), PATHS_PER_CALL):
        some = paths[start : start + PATHS_PER_CALL]
        question = ["--literal-pathspecs", "ls-tree", "-zl", commit, "--", *some]
        for row in git.paths(project, *question, folder=folder):
            details, _, path = row.partition("\t")
            mode, kind, name, size = details.split()
            if kind == "blob" and size.isdigit():
                found[path] = Blob(mode=int(mode, 8), size=int(size), id=name)
    return found


def contents(project: Project, folder: str, wanted: Sequence[Blob]) -> dict[str, bytes]:
    """Return the blobs' bytes, by id."""
    found = {}
    sizes = {blob.id: blob.size for blob in wanted}
    names = list(sizes)
    for start in range(0, len(names), PATHS_PER_CALL):
        some = names[start : start + PATHS_PER_CALL]
        joined = git.output(project, "show", *some, folder=folder)
        at = 0
        for name in some:
            found[name] = joined[at : at + sizes[name]]
            at += sizes[name]
    return found


def as_checked_out(project: Project, blob: Blob, path: str) -> bytes:
    """Apply line endings and filters. Those are programs, so only `undo` asks."""
    return git.output(project, "cat-file", "--filters", f"--path={path}", blob.id)
