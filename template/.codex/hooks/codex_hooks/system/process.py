"""Runs a program in bounded time and memory, and leaves no process behind."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from io import RawIOBase

from ..core.records import Record

MAX_HEAD = 10_000_000  # bytes kept from the start of the output
MAX_TAIL = 64_000  # and from its end
CHUNK = 65_536
GRACE = 0.2  # seconds
LOW_PRIORITY = 10
BELOW_NORMAL = 0x4000
SET_QUOTA_AND_TERMINATE = 0x0101


class Output(Record):
    code: int | None  # None after a timeout
    data: bytes  # stdout and stderr together
    cut: bool = False  # whether the middle is missing


class _Collector:
    def __init__(self, pipe: RawIOBase) -> None:
        self._pipe = pipe
        self.head = bytearray()
        self.tail = bytearray()
        self.cut = False

    def read(self) -> None:
        with self._pipe as pipe:
            while chunk := pipe.read(CHUNK):
                if len(self.head) < MAX_HEAD:
                    self.head += chunk
                    continue
                self.tail += chunk
                self.cut |= len(self.tail) > MAX_TAIL
                del self.tail[:-MAX_TAIL]

    def data(self) -> bytes:
        gap = b"\n" if self.cut else b""
        whole = gap.join([self.head, self.tail])
        self.head.clear()
        return whole


def run(
    words: list[str],
    environment: dict[str, str],
    timeout: float,
    meanwhile: Callable[[], object] = lambda: None,
) -> Output:
    """The program's stdin closes when we end, which is how inside.py knows."""
    try:
        child = subprocess.Popen(
            words,
            env=environment,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        return Output(code=1, data=str(error.strerror).encode())
    kill_all = _killer(child.pid)
    assert child.stdin
    assert isinstance(child.stdout, RawIOBase)
    collector = _Collector(child.stdout)
    reader = _thread(collector.read)
    # Wait for the process, not for the pipe, which a stray child may hold.
    waiter = _thread(child.wait)
    meanwhile()
    waiter.join(timeout)
    code = child.returncode
    child.stdin.close()
    waiter.join(GRACE)
    with suppress(OSError):
        kill_all()
    reader.join(GRACE)
    return Output(code=code, data=collector.data(), cut=collector.cut)


def lower_priority() -> None:
    """What we start from now on inherits it."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(-1), BELOW_NORMAL)  # -1: this process
    else:
        os.nice(LOW_PRIORITY)


def _thread(target: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=target, daemon=True)
    thread.start()
    return thread


def _killer(pid: int) -> Callable[[], object]:
    """Return a function that kills the process with all that it started."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        job = kernel.CreateJobObjectW(None, None)  # it nests inside Codex's own
        process = kernel.OpenProcess(SET_QUOTA_AND_TERMINATE, 0, pid)
        kernel.AssignProcessToJobObject(job, process)
        return lambda: kernel.TerminateJobObject(job, 1)
    return lambda: os.killpg(pid, signal.SIGKILL)
