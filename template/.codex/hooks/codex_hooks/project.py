"""Where the hooks are installed, and how much time this call has."""

from __future__ import annotations

import os
import sys
import time
from functools import cached_property

from .settings import Settings

WINDOWS = sys.platform == "win32"
HOOKS_DIR = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def fold(path: str) -> str:
    """Return a form of the path that compares as this system's file names do."""
    path = path.replace(os.sep, "/")
    return path.lower() if sys.platform in ("win32", "darwin") else path


def within(path: str, folder: str) -> bool:
    """Tell whether the path is the folder or lies below it."""
    return (fold(path) + "/").startswith(fold(folder).rstrip("/") + "/")


def git_dir_of(folder: str) -> str:
    """Return the git directory of a work tree's top folder, or "". Asking git would cost a process."""
    path = os.path.join(folder, ".git")
    if os.path.isfile(path):  # a linked worktree or a submodule
        with open(path, "rb") as file:
            path = os.path.join(folder, os.fsdecode(file.readline()).partition(": ")[2].strip())
    return os.path.realpath(path) if os.path.isfile(os.path.join(path, "HEAD")) else ""


def up_to_top(folder: str) -> list[str]:
    """Return the folder and its parents, up to the top of its work tree. Outside one, return []."""
    folders = [folder]
    while not git_dir_of(folders[-1]):
        folders.append(os.path.dirname(folders[-1]))
        if folders[-1] == folders[-2]:
            return []
    return folders


class Project:
    """`root` holds .codex. `top` is the top of the repository: above `root` in a monorepo."""

    def __init__(self, hooks_dir: str = HOOKS_DIR) -> None:
        self.hooks_dir = hooks_dir
        self.root = os.path.realpath(os.path.dirname(os.path.dirname(hooks_dir)))
        self.folders = up_to_top(self.root) or [self.root]
        self.top = self.folders[-1]
        self.git_dir = git_dir_of(self.top)
        self._deadline = time.monotonic() + 60

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.hooks_dir)

    def allow(self, timeout: float) -> None:
        """Set our deadline inside Codex's, leaving time for the shell's start and for our answer."""
        self._deadline = time.monotonic() + timeout - min(timeout / 4, 5)

    def time_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def relative(self, path: str) -> str:
        """Return an absolute path as globs and messages write it: from the root, with forward slashes."""
        path = os.path.normpath(path)
        if within(path, self.root):
            path = path[len(self.root) :].lstrip(os.sep)
        elif within(path, self.top):
            path = os.path.relpath(path, self.root)
        return path.replace(os.sep, "/")

    @cached_property
    def system_path(self) -> list[str]:
        """Return PATH without the folders that Codex can write to by editing the repository."""
        folders = [f for f in os.get_exec_path() if os.path.isabs(f) and not within(f, self.top)]
        return [folder for folder in folders if not within(os.path.realpath(folder), self.top)]


def find_program(name: str, folders: list[str]) -> str:
    """Return a program's full path, or "". On Windows, shutil.which would look in the current folder too."""
    suffixes = (".exe", ".cmd", ".bat") if WINDOWS else ("",)
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), "")
