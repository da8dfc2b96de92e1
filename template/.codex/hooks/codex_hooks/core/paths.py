"""Comparing paths, and finding repositories, programs and the temp directory."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

WINDOWS = sys.platform == "win32"
TEMP_VARIABLES = ("TMPDIR", "TEMP", "TMP")
PROGRAM_SUFFIXES = (".exe", ".cmd", ".bat") if WINDOWS else ("",)


def fold(path: str) -> str:
    """Return a form of the path that compares as this system's file names do."""
    path = path.replace(os.sep, "/")
    if sys.platform in ("win32", "darwin"):
        return path.lower()
    return path


def within(path: str, folder: str) -> bool:
    """Tell whether the path is the folder or lies below it."""
    return (fold(path) + "/").startswith(fold(folder).rstrip("/") + "/")


def within_any(path: str, folders: Iterable[str]) -> bool:
    return any(within(path, folder) for folder in folders)


def git_dir_of(folder: str) -> str:
    """Return the git directory of a work tree's top folder, or "".

    Asking git would cost a process. An empty .git does not count: Codex's sandbox
    keeps one in its workspace while a command runs.
    """
    path = os.path.join(folder, ".git")
    if os.path.isfile(path):  # a linked worktree or a submodule
        pointer = os.fsdecode(read_bytes(path)).partition(": ")[2]
        path = os.path.join(folder, pointer.strip())
    if not os.path.isfile(os.path.join(path, "HEAD")):
        return ""
    return os.path.realpath(path)


def common_dir_of(git_dir: str) -> str:
    """Return the git directory that all the worktrees of a clone share."""
    pointer = read_bytes(os.path.join(git_dir, "commondir"))
    if not pointer:
        return git_dir
    return os.path.normpath(os.path.join(git_dir, os.fsdecode(pointer).strip()))


def up_to_top(folder: str) -> list[str]:
    """Return the folder and its parents, up to the top of its work tree, or []."""
    folders = [folder]
    while not git_dir_of(folder):
        parent = os.path.dirname(folder)
        if parent == folder:
            return []
        folders.append(parent)
        folder = parent
    return folders


def top_of(folder: str) -> str:
    """Return the top of the work tree that holds the folder, or ""."""
    folders = up_to_top(os.path.normpath(folder))
    return folders[-1] if folders else ""


def temp_folders() -> list[str]:
    """Return the temp directories. The first is the one that programs use."""
    named = [os.environ[name] for name in TEMP_VARIABLES if os.environ.get(name)]
    return [*named, "/tmp", "/var/tmp", "/private/tmp"]


def codex_home() -> str:
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def folders_on_path() -> list[str]:
    """os.get_exec_path does the same, but imports warnings."""
    return os.environ.get("PATH", os.defpath).split(os.pathsep)


def find_program(name: str, folders: list[str]) -> str:
    """Return a program's path, or "". On Windows, shutil.which also looks in `.`."""
    for folder in folders:
        for suffix in PROGRAM_SUFFIXES:
            path = os.path.join(folder, name + suffix)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return ""


def read_bytes(path: str, limit: int = -1) -> bytes:
    """Return a regular file's content, or nothing if it cannot be read."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except OSError:
        return b""
