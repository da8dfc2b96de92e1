"""Writes to the developer's files. Only `undo`, typed by a person, comes here."""

from __future__ import annotations

import errno
import os
import stat

from . import files


def put(path: str, data: bytes, mode: int, drafts: str) -> None:
    """Replace a file or link in one step. A kill leaves its draft in `drafts`."""
    folder = os.path.dirname(path)
    _refuse_links(folder)
    os.makedirs(folder, exist_ok=True)
    if os.path.isdir(path) and not os.path.islink(path):
        os.rmdir(path)
    try:
        _put(path, data, mode, files.draft_in(drafts))
    except OSError as error:
        if error.errno != errno.EXDEV:  # the git directory is on another disk
            raise
        _put(path, data, mode, files.draft_in(folder))


def _put(path: str, data: bytes, mode: int, draft: str) -> None:
    try:
        if stat.S_ISLNK(mode):
            os.symlink(os.fsdecode(data), draft)
        else:
            with open(draft, "wb", opener=files.private) as file:
                file.write(data)
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, path)
    finally:
        files.remove(draft)


def delete(path: str, top: str) -> None:
    """Delete a file, and the folders that held nothing else."""
    folder = os.path.dirname(path)
    _refuse_links(folder)
    os.remove(path)
    while folder not in (top, os.getcwd()) and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)


def _refuse_links(folder: str) -> None:
    if os.path.realpath(folder) != folder:
        raise OSError(errno.ELOOP, "a folder above it is now a link")


def umask() -> int:
    current = os.umask(0)
    os.umask(current)
    return current
