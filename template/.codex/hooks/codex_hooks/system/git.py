"""Read-only questions to git. They take no lock, and run no program of a repository's.

Paths are git's: from the top of the repository that is asked.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache, cached_property

from ..core.paths import find_program
from ..core.project import Project
from .capture import Captured, start

MAX_MESSAGE = 200
UNFINISHED = -1  # in place of an exit code


class GitError(Exception):
    """Git is missing, too slow, or refused."""


class Question:
    """Except on Windows, git works on it from now until the answer is wanted."""

    def __init__(self, project: Project, args: Sequence[str], folder: str) -> None:
        self._project = project
        program = find_program("git", project.system_path)
        if not program:
            raise GitError("git is not on PATH")
        environment = {
            **os.environ,
            "PATH": os.pathsep.join(project.system_path),
            "GIT_NO_LAZY_FETCH": "1",
        }
        safely = ["--no-optional-locks", "-c", "core.fsmonitor="]
        words = [program, "-C", folder or project.top, *safely, *args]
        try:
            self._wait = start(words, environment)
        except OSError as error:
            raise GitError(error.strerror) from None

    @cached_property
    def _done(self) -> Captured:
        try:
            return self._wait(self._project.deadline.left())
        except OSError as error:
            cause = error.strerror or "git took too long"
            return Captured(code=UNFINISHED, out=b"", errors=cause.encode())

    def answer(self, ok: Sequence[int]) -> bytes:
        done = self._done
        if done.code in ok:
            return done.out
        message = done.errors.decode(errors="replace").strip().partition("\n")[0]
        message = message.replace(self._project.top, ".")[:MAX_MESSAGE]
        raise GitError(message or f"git exited with {done.code}")


def output(
    project: Project, *args: str, folder: str = "", ok: Sequence[int] = (0,)
) -> bytes:
    return Question(project, args, folder).answer(ok)


def run(
    project: Project, *args: str, folder: str = "", ok: Sequence[int] = (0,)
) -> str:
    return os.fsdecode(output(project, *args, folder=folder, ok=ok))


def paths(project: Project, *args: str, folder: str = "") -> list[str]:
    """Run a command that was given -z."""
    return [path for path in run(project, *args, folder=folder).split("\0") if path]


def commit_of(project: Project, name: str) -> str:
    """Return the commit that a name stands for, or ""."""
    if name.startswith((".", "-")):
        return ""
    try:
        question = ["rev-parse", "--verify", "--quiet", f"{name}^{{commit}}"]
        return run(project, *question, ok=(0, 1)).strip()
    except (GitError, ValueError):  # ValueError: no program can be given this name
        return ""


@cache
def changed_between(project: Project, folder: str, old: str, new: str) -> Sequence[str]:
    """Return the paths that differ between two commits, by id. Either may be ""."""
    if old == new:
        return []
    listing = ["-r", "-z", "--name-only"]
    if old and new:
        return paths(project, "diff-tree", *listing, old, new, folder=folder)
    return paths(project, "ls-tree", *listing, old or new, folder=folder)


def files_named(project: Project, names: Sequence[str]) -> list[str]:
    """Return the files below the root that git sees and that have one of the names."""
    globs = [f":(glob)**/{name}" for name in names]
    listing = ["ls-files", "-z", "-co", "--exclude-standard"]
    return paths(project, *listing, "--", *globs, folder=project.root)


def ignored(project: Project) -> list[str]:
    """Return the ignored files, and the ignored folders with a / after each."""
    listing = ["ls-files", "-z", "-oi", "--exclude-standard", "--directory"]
    return paths(project, *listing)


def ignored_folders(project: Project) -> list[str]:
    return [path[:-1] for path in ignored(project) if path.endswith("/")]
