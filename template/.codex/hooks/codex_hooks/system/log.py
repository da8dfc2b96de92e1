"""The log: one JSON line per event, in the git directory."""

from __future__ import annotations

import json
import os
import time

from ..core.paths import read_bytes
from ..core.project import Project
from ..core.protocol import Event, Verdict
from ..core.records import Record
from . import files

NAME = "codex-hook-results.jsonl"
MAX_BYTES = 500_000  # then it becomes NAME.1, replacing the one before
MAX_DETAIL = 1_500
MAX_ID = 80


class Entry(Record):
    time: str
    event: str
    status: str
    detail: str


def append(
    project: Project, name: str, event: Event, verdict: Verdict, seconds: float
) -> None:
    """Add a line. A log that cannot be written never costs the verdict."""
    if not project.git_dir:
        return
    entry = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "event": name,
        "status": verdict.status,
        "detail": verdict.detail[:MAX_DETAIL],
        "duration_ms": round(seconds * 1000),
        "session_id": event.session[:MAX_ID],
        "turn_id": event.turn[:MAX_ID],
        "tool_use_id": event.call[:MAX_ID],
    }
    path = os.path.join(project.git_dir, NAME)
    try:
        size = files.append(path, json.dumps(entry).encode() + b"\n")
        if size > MAX_BYTES and os.path.getsize(path) > MAX_BYTES:
            os.replace(path, path + ".1")
    except OSError:
        pass


def entries(project: Project) -> list[Entry]:
    """Return what the log holds, oldest first, without any damaged line."""
    paths = [os.path.join(project.git_dir, name) for name in (NAME + ".1", NAME)]
    lines = [line for path in paths for line in read_bytes(path).splitlines()]
    return list(filter(None, map(_entry, lines)))


def _entry(line: bytes) -> Entry | None:
    try:
        fields = json.loads(line)
        return Entry(
            time=str(fields["time"]),
            event=str(fields["event"]),
            status=str(fields["status"]),
            detail=str(fields["detail"]),
        )
    except (ValueError, TypeError, KeyError):
        return None
