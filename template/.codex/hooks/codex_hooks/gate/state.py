"""What a conversation remembers between hook calls: small files of names and hashes, never source text."""

from __future__ import annotations

import json
import os
import sys
import time
import zlib

from ..core.paths import WINDOWS
from ..core.project import Project
from ..system.files import private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = b"1"  # change it with the shape of any record: older files then read as absent
MAX_AGE = 7 * 24 * 3600
MAX_FILES = 200


def digest(data: bytes | str) -> str:
    """Return a short checksum. It only has to notice accidents, and hashlib is slow to import."""
    return f"{zlib.crc32(data if isinstance(data, bytes) else data.encode(errors='backslashreplace')):08x}"


class State:
    """One conversation's records. A record that is damaged, or could not be written, is absent."""

    def __init__(self, project: Project, session: str) -> None:
        self.project, self.prefix = project, digest(session) + "."
        self.folder = _folder(project)

    def load(self, name: str, prefix: str = "") -> Any:
        try:
            with open(self._path(name, prefix), "rb") as file:
                checksum, _, body = file.read().partition(b" ")
        except OSError:
            return None
        return json.loads(body) if checksum == digest(FORMAT + body).encode() else None

    def save(self, name: str, value: object, prefix: str = "") -> None:
        body = json.dumps(value, separators=(",", ":")).encode()
        try:
            draft = self._path(f"draft-{os.getpid()}")
            with open(draft, "wb", opener=private) as file:
                file.write(digest(FORMAT + body).encode() + b" " + body)
            os.replace(draft, self._path(name, prefix))
        except OSError:  # on a full disk, an outdated record would mislead
            self.drop(f"draft-{os.getpid()}")
            self.drop(name)

    def drop(self, start: str, keep: tuple[str, ...] = ()) -> None:
        """Delete this conversation's records whose names begin with `start`."""
        for file in self._files():
            if (
                file.startswith(self.prefix + start)
                and file[len(self.prefix) :] not in keep
            ):
                try:
                    os.remove(os.path.join(self.folder, file))
                except OSError:
                    continue

    def once(self, topic: str, message: str) -> str:
        """Return the message the first time in a conversation, and "" from then on."""
        if self.load(f"told-{topic}"):
            return ""
        self.save(f"told-{topic}", True)
        return message

    def sweep(self) -> None:
        """Delete what finished conversations left."""
        try:
            paths = [os.path.join(self.folder, file) for file in self._files()]
            for rank, (changed, path) in enumerate(
                sorted(((os.path.getmtime(p), p) for p in paths), reverse=True)
            ):
                age = time.time() - changed
                if age > MAX_AGE or (rank >= MAX_FILES and age > 3600):
                    os.remove(path)
        except OSError:
            pass  # another conversation is sweeping too

    def take_baseline_lock(self) -> bool:
        """Tell whether we got the lock. The system releases it when this process ends or is killed."""
        try:
            descriptor = private(self._path("lock"), os.O_RDWR | os.O_CREAT)
        except OSError:
            return True  # nobody else can hold it either
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            os.close(descriptor)
            return not isinstance(
                error, (BlockingIOError, PermissionError)
            )  # or this disk has no locks
        return True

    def before_edit(self, paths: list[str]) -> None:
        """Note that this conversation edits the paths. The turn's first edit waits for a running baseline."""
        edits = self.load("edits") or {}
        while (
            not edits and self.project.deadline.left() and not self.take_baseline_lock()
        ):
            time.sleep(0.02)
        self.save("edits", {**edits, **dict.fromkeys(paths, time.time())})

    def edits(self, since: float) -> tuple[set[str], set[str]]:
        """Return the paths that this conversation, and that the others, have edited since then."""
        mine: set[str] = set()
        others: set[str] = set()
        for file in self._files():
            prefix, _, name = file.partition(".")
            if name in ("edits", "earlier-edits"):
                times = self.load(name, prefix + ".") or {}
                (mine if prefix + "." == self.prefix else others).update(
                    p for p in times if times[p] >= since
                )
        return mine, others

    def _files(self) -> list[str]:
        return os.listdir(self.folder) if os.access(self.folder, os.R_OK) else []

    def _path(self, name: str, prefix: str = "") -> str:
        if not self.folder:
            raise FileNotFoundError
        return os.path.join(self.folder, (prefix or self.prefix) + name)


def _folder(project: Project) -> str:
    """Return a folder in the git directory, or in the temp directory where that is missing or read-only."""
    if project.git_dir and _usable(
        folder := os.path.join(project.git_dir, "codex-hooks")
    ):
        return folder
    temp = next(filter(None, map(os.environ.get, ("TMPDIR", "TEMP"))), "/tmp")
    folder = os.path.join(temp, f"codex-hooks-{digest(project.root)}")
    return (
        folder
        if _usable(folder) and (WINDOWS or os.lstat(folder).st_uid == os.getuid())
        else ""
    )


def _usable(folder: str) -> bool:
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)
