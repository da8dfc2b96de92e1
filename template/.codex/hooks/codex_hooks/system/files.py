"""Writes that only the owner can read, and that are whole or absent."""

from __future__ import annotations

import errno
import os
import stat

from ..core.paths import WINDOWS

PRIVATE = 0o600


def private(path: str, flags: int) -> int:
    """For open()'s `opener`."""
    return os.open(path, flags, PRIVATE)


def append(path: str, data: bytes) -> int:
    """Add in one write, so that processes never mix. Return where it landed."""
    with open(path, "ab", buffering=0, opener=private) as file:
        if os.fstat(file.fileno()).st_mode & 0o077 and not WINDOWS:
            os.chmod(path, PRIVATE)
        written = file.write(data)
        start = file.tell() - written  # others may have added theirs since we opened it
        if written < len(data):
            file.truncate(start)
            raise OSError(errno.ENOSPC, "the disk is full")
    return start


def replace(path: str, data: bytes) -> None:
    draft = draft_in(os.path.dirname(path))
    try:
        with open(draft, "wb", opener=private) as file:
            file.write(data)
        os.replace(draft, path)
    except OSError:
        remove(draft)
        raise


def draft_in(folder: str) -> str:
    return os.path.join(folder, f".codex-hooks-draft-{os.urandom(6).hex()}")


def remove(path: str) -> None:
    try:
        os.remove(path)
    except OSError:
        pass  # it is gone already, or will be swept later


def info(path: str) -> os.stat_result | None:
    """Look at a file, or at a link itself."""
    try:
        return os.lstat(path)
    except (OSError, ValueError):
        return None


def changed_at(about: os.stat_result) -> float:
    """A rename or a chmod moves only ctime. On Windows that is the creation."""
    return max(about.st_mtime, about.st_ctime) if WINDOWS else about.st_ctime


def content(path: str, about: os.stat_result) -> bytes | None:
    """Return a file's bytes or a link's target, and None for anything else."""
    try:
        if stat.S_ISLNK(about.st_mode):
            return os.fsencode(os.readlink(path))
        if stat.S_ISREG(about.st_mode):
            with open(path, "rb", buffering=0) as file:
                return file.read()
    except OSError:
        pass
    return None
