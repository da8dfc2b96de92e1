"""Starts a short program, and later returns what it printed."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from functools import partial

from ..core.records import Record

CHUNK = 65_536
SIGKILL = 9


class Captured(Record):
    code: int
    out: bytes
    errors: bytes


def start(words: list[str], environment: dict[str, str]) -> Callable[[float], Captured]:
    """Return a function that waits so many seconds for it, or raises TimeoutError.

    Either step raises OSError if the program cannot start.
    """
    if sys.platform == "win32":
        return partial(_with_subprocess, words, environment)
    # Importing subprocess would add a fifth to every prompt.
    out, out_end = os.pipe()
    errors, errors_end = os.pipe()
    wiring = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, out_end, 1),
        (os.POSIX_SPAWN_DUP2, errors_end, 2),
    ]
    try:
        pid = os.posix_spawn(words[0], words, environment, file_actions=wiring)
    except (OSError, ValueError):
        _close(out, errors)
        raise
    finally:
        _close(out_end, errors_end)
    return partial(_finish, pid, out, errors)


def _finish(pid: int, out: int, errors: int, timeout: float) -> Captured:
    try:
        printed = _drain([out, errors], pid, timeout)
    finally:
        _close(out, errors)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return Captured(code=code, out=printed[out], errors=printed[errors])


def _close(out: int, errors: int) -> None:
    os.close(out)
    os.close(errors)


def _drain(pipes: list[int], pid: int, timeout: float) -> dict[int, bytes]:
    import select

    end = time.monotonic() + timeout
    chunks: dict[int, list[bytes]] = {pipe: [] for pipe in pipes}
    waiting = list(pipes)
    while waiting:
        ready = select.select(waiting, [], [], max(end - time.monotonic(), 0))[0]
        if not ready:
            os.kill(pid, SIGKILL)
            raise TimeoutError
        for pipe in ready:
            chunks[pipe].append(os.read(pipe, CHUNK))
            if not chunks[pipe][-1]:
                waiting.remove(pipe)
    return {pipe: b"".join(parts) for pipe, parts in chunks.items()}


def _with_subprocess(
    words: list[str], environment: dict[str, str], timeout: float
) -> Captured:
    import subprocess

    try:
        done = subprocess.run(
            words,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return Captured(code=done.returncode, out=done.stdout, errors=done.stderr)
