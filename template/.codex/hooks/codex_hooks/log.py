"""The log: one JSON line per event, in the git directory."""

from __future__ import annotations

import json
import os
import time

from .project import WINDOWS, Project
from .protocol import Event, Verdict

NAME = "codex-hook-results.jsonl"
MAX_BYTES = 500_000  # then it becomes NAME.1, replacing the one before
MAX_DETAIL = 1_500


def private(path: str, flags: int) -> int:
    """Open a file that only its owner can read; for open()'s `opener`."""
    return os.open(path, flags, 0o600)


def append(project: Project, event: Event, verdict: Verdict, seconds: float) -> None:
    """Add a line. A log that cannot be written never costs the verdict."""
    if not project.git_dir:
        return
    entry = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "event": event.name,
        "status": verdict.status,
        "detail": verdict.detail[:MAX_DETAIL],
        "duration_ms": round(seconds * 1000),
        "session_id": event.session[:80],
        "turn_id": event.turn[:80],
        "tool_use_id": event.call[:80],
    }
    line = json.dumps(entry).encode() + b"\n"
    path = os.path.join(project.git_dir, NAME)
    try:
        with open(path, "ab", buffering=0, opener=private) as file:
            before = os.fstat(file.fileno())
            if before.st_mode & 0o077 and not WINDOWS:
                os.chmod(path, 0o600)
            if file.write(line) < len(line):  # one append, so lines never mix; short only on a full disk
                file.truncate(before.st_size)
        if before.st_size > MAX_BYTES and os.path.getsize(path) > MAX_BYTES:
            os.replace(path, path + ".1")
    except OSError:
        pass


def entries(project: Project) -> list[dict[str, str]]:
    """Return what the log holds, oldest first, without any damaged line."""
    from contextlib import suppress

    found = []
    for name in (NAME + ".1", NAME):
        with suppress(OSError), open(os.path.join(project.git_dir, name), "rb") as file:
            for line in file:
                with suppress(ValueError, TypeError, KeyError):
                    entry = json.loads(line)
                    found.append({key: str(entry[key]) for key in ("time", "event", "status", "detail")})
    return found
