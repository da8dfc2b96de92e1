"""Writes that only the owner can read, and that are whole or absent."""

from __future__ import annotations

import errno
import os

from ..core.paths import WINDOWS

PRIVATE = 0o600


def private(path: str, flags: int) -> int:
    """For open()'s `opener`."""
    return os.open(path, flags, PRIVATE)


def append(path: str, data: bytes) -> int:
    """Add in one write, so that processes never mix. Return the size before it."""
    with open(path, "ab", buffering=0, opener=private) as file:
        before = os.fstat(file.fileno())
        if before.st_mode & 0o077 and not WINDOWS:
            os.chmod(path, PRIVATE)
        if file.write(data) < len(data):
            file.truncate(before.st_size)
            raise OSError(errno.ENOSPC, "the disk is full")
    return before.st_size


def replace(path: str, data: bytes, mode: int = PRIVATE) -> None:
    draft = draft_of(path)
    try:
        with open(draft, "wb", opener=private) as file:
            file.write(data)
        os.chmod(draft, mode)
        os.replace(draft, path)
    except OSError:
        remove(draft)
        raise


def draft_of(path: str) -> str:
    return os.path.join(os.path.dirname(path), f".codex-hooks-draft-{os.getpid()}")


def remove(path: str) -> None:
    try:
        os.remove(path)
    except OSError:
        pass  # it is gone already, or will be swept later
