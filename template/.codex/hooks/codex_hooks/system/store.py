"""A private folder of small files. One that is damaged counts as absent."""

from __future__ import annotations

import json
import os
import sys
import time
from functools import cache

from ..core.paths import WINDOWS, codex_home, read_bytes, temp_folders
from ..core.project import Project
from ..core.records import Json
from . import files

NAME = "codex-hooks"
PRIVATE_FOLDER = 0o700
POLL = 0.02  # seconds


class Store:
    """Records begin with `header`, and those that begin otherwise count as absent."""

    def __init__(self, folder: str, header: bytes) -> None:
        self.folder = folder if folder and _usable(folder) else ""
        self._header = header

    def below(self, name: str, header: bytes) -> Store:
        return Store(self.path(name), header)

    def path(self, name: str) -> str:
        """With no folder this is "", on which every operation fails."""
        return self.folder and os.path.join(self.folder, name)

    def load(self, name: str) -> Json:
        return self._decode(read_bytes(self.path(name)))

    def save(self, name: str, value: object) -> bool:
        return self.put(name, self._encode(value))

    def put(self, name: str, data: bytes) -> bool:
        if not self.folder:
            return False
        try:
            files.replace(self.path(name), data)
        except OSError:
            self.drop(name)  # on a full disk, an outdated record would mislead
            return False
        return True

    def lines(self, name: str) -> list[Json]:
        values = map(self._decode, read_bytes(self.path(name)).splitlines())
        return [value for value in values if value is not None]

    def add_line(self, name: str, value: object) -> bool:
        try:
            files.append(self.path(name), self._encode(value))
        except OSError:
            return False
        return True

    def save_lines(self, name: str, values: list[Json]) -> bool:
        return self.put(name, b"".join(map(self._encode, values)))

    def _encode(self, value: object) -> bytes:
        text = json.dumps(value, separators=(",", ":"), default=vars)
        return self._header + text.encode() + b"\n"

    def _decode(self, data: bytes) -> Json:
        if not data.startswith(self._header):
            return None
        try:
            return json.loads(data[len(self._header) :])
        except ValueError:
            return None

    def create(self, name: str, data: bytes) -> bool:
        """Tell whether we made the file. Of several processes, only one does."""
        try:
            with open(self.path(name), "xb", opener=files.private) as file:
                file.write(data)
        except FileExistsError:
            return False
        except OSError:
            pass  # then nobody else can have made it either
        return True

    def has(self, name: str) -> bool:
        return os.path.exists(self.path(name))

    def touch_if_whole(self, name: str) -> bool:
        """Tell whether the record is there, and if so make it the newest."""
        if read_bytes(self.path(name), len(self._header)) != self._header:
            return False
        os.utime(self.path(name))
        return True

    def rename(self, name: str, new_name: str) -> None:
        try:
            os.replace(self.path(name), self.path(new_name))
        except OSError:
            self.drop(name)

    def drop(self, name: str) -> None:
        files.remove(self.path(name))

    def listing(self, start: str = "") -> dict[str, os.stat_result]:
        """Return the files whose names begin so, newest first."""
        found = {}
        for name in os.listdir(self.folder) if self.folder else ():
            if name.startswith(start) and (info := files.info(self.path(name))):
                found[name] = info
        return dict(sorted(found.items(), key=lambda item: -item[1].st_mtime_ns))

    def lock(self, name: str, patience: float = 0) -> Lock:
        lock = Lock(self.path(name))
        end = time.monotonic() + patience
        while not lock.acquire() and time.monotonic() < end:
            time.sleep(POLL)
        return lock


class Lock:
    """The system releases it when the process ends, or is killed."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._descriptor: int | None = None
        self.is_held = False

    def acquire(self) -> bool:
        try:
            self._descriptor = files.private(self._path, os.O_RDWR | os.O_CREAT)
            _lock(self._descriptor)
        except (BlockingIOError, PermissionError):
            self.release()
            return False
        except OSError:
            pass  # this disk has no locks, so nobody else holds it either
        self.is_held = True
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def __enter__(self) -> Lock:
        return self

    def __exit__(self, *_error: object) -> None:
        self.release()


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@cache
def folder_of(project: Project) -> str:
    """Return a folder in the git directory, or elsewhere if that cannot be used."""
    if project.git_dir and project.is_trusted:
        folder = os.path.join(project.git_dir, NAME)
        if project.root != project.top:
            folder = os.path.join(
                folder, "packages", project.root[len(project.top) + 1 :]
            )
        if not _began_elsewhere(project, folder) and _usable(folder):
            return folder
    for folder in _outside_git(project):
        if _usable(folder) and _is_ours(folder):
            return folder
    return ""


def _began_elsewhere(project: Project, folder: str) -> bool:
    """Checkpoints from before a folder was trusted must stay in reach."""
    if os.path.isdir(folder):
        return False
    in_home, _ = _outside_git(project)
    return os.access(in_home, os.W_OK)


def _outside_git(project: Project) -> tuple[str, str]:
    from ..core.digest import long_digest

    name = long_digest(project.root)
    return (
        os.path.join(codex_home(), NAME, name),
        os.path.join(temp_folders()[0], f"{NAME}-state-{name}"),
    )


def _is_ours(folder: str) -> bool:
    return WINDOWS or os.lstat(folder).st_uid == os.getuid()


def _usable(folder: str) -> bool:
    if os.access(folder, os.W_OK):
        return True
    try:
        os.makedirs(folder, PRIVATE_FOLDER, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)
