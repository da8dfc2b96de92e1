"""The log: one JSON line per event. What scrolls out of it is kept for the report."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Sequence

from ..core.paths import common_dir_of, read_bytes
from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..core.records import Json, Record
from . import files, store

NAME = "codex-hook-results.jsonl"
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
MAX_BYTES = 500_000  # then it becomes NAME.1, and the one before goes to the history
MAX_HISTORY = 100_000_000
MAX_DAYS = 90
MAX_DETAIL = 1_500
MAX_ID = 80


class Entry(Record):
    time: str
    event: str
    status: str
    detail: str
    duration_ms: int
    turn: str
    tags: Sequence[str]


def _path(project: Project) -> str:
    if not project.git_dir:
        return ""
    folder = project.git_dir if project.is_trusted else store.folder_of(project)
    return folder and os.path.join(folder, NAME)


def _history(project: Project) -> store.Store:
    """All the worktrees of a clone share it, and it outlives them."""
    if not project.is_trusted:
        return store.Store(store.folder_of(project), b"").below("history", b"")
    return store.Store(
        os.path.join(common_dir_of(project.git_dir), store.NAME, "history"), b""
    )


def _is_linked(project: Project) -> bool:
    return project.is_trusted and common_dir_of(project.git_dir) != project.git_dir


def append(
    project: Project, name: str, event: Event, verdict: Verdict, seconds: float
) -> None:
    """Add a line. A log that cannot be written never costs the verdict."""
    path = _path(project)
    if not path:
        return
    now = time.strftime(TIME_FORMAT, time.gmtime())
    entry = {
        "time": now,
        "event": name,
        "status": verdict.status,
        "detail": verdict.detail[:MAX_DETAIL],
        "duration_ms": round(seconds * 1000),
        "session_id": event.session[:MAX_ID],
        "turn_id": event.turn[:MAX_ID],
        "tool_use_id": event.call[:MAX_ID],
        "tags": verdict.tags,
    }
    try:
        size = files.append(path, json.dumps(entry).encode() + b"\n")
        if _is_linked(project):
            day = f"{now.partition('T')[0]}.jsonl"
            if not _history(project).has(day):
                _trim(_history(project))
            _history(project).add_line(day, entry)
        if size > MAX_BYTES and os.path.getsize(path) > MAX_BYTES:
            _rotate(project, path)
    except OSError:
        pass


def _rotate(project: Project, path: str) -> None:
    if os.path.exists(f"{path}.1") and not _is_linked(project):
        history = _history(project)
        os.replace(f"{path}.1", history.path(f"{time.time_ns()}.jsonl"))
        _trim(history)
    os.replace(path, f"{path}.1")


def _trim(history: store.Store) -> None:
    total = 0
    for name, info in history.listing().items():
        total += info.st_size
        if total > MAX_HISTORY or info.st_mtime < days_ago(MAX_DAYS):
            history.drop(name)


def days_ago(days: float) -> float:
    return time.time() - days * 24 * 3600


def entries(project: Project) -> list[Entry]:
    """Return what this checkout's log holds, oldest first."""
    path = _path(project)
    return list(_read([f"{path}.1", path])) if path else []


def entries_of_clone(project: Project, days: float) -> list[Entry]:
    """Return the last days of every worktree, also of removed ones, oldest first."""
    path = _path(project)
    if not path:
        return []
    if _is_linked(project):
        path = os.path.join(common_dir_of(project.git_dir), NAME)
    history = _history(project)
    start = max(days_ago(days), 0)
    older = [
        history.path(name)
        for name, info in history.listing().items()
        if info.st_mtime >= start
    ]
    since = time.strftime(TIME_FORMAT, time.gmtime(start))
    found = [
        each
        for each in _read([*reversed(older), f"{path}.1", path])
        if each.time >= since
    ]
    return sorted(found, key=lambda entry: entry.time)


def _read(paths: list[str]) -> Iterator[Entry]:
    """Skip any damaged line."""
    for path in paths:
        for line in read_bytes(path).decode(errors="replace").splitlines():
            try:
                yield _entry(json.loads(line))
            except (ValueError, TypeError, KeyError):
                continue


def _entry(fields: Json) -> Entry:
    return Entry(
        time=str(fields["time"]),
        event=str(fields["event"]),
        status=str(fields["status"]),
        detail=str(fields["detail"]),
        duration_ms=int(fields.get("duration_ms", 0)),
        turn=f"{fields.get('session_id')} {fields.get('turn_id')}",
        tags=fields.get("tags", ()),
    )
