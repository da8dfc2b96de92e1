"""Runs one shell line in bounded time and memory, and leaves no process behind."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAX_HEAD = 10_000_000  # bytes kept from the start of the output
MAX_TAIL = 64_000  # and from its end
STARTED = "codex-hooks:started"  # printed before the command, so the command cannot fake a broken sandbox

# Both starters take the folder, PATH and the line. On POSIX, stdin is a lifeline: when we close it, or are
# killed, the starter kills its own group. Killing `codex sandbox` from outside would leave its children.
POSIX_STARTER = (
    "exec 3<&0 </dev/null; (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec 3<&-; "
    f'echo {STARTED}; cd "$1" && PATH="$2" /bin/sh -c "$3"; exit $?'
)
WINDOWS_STARTER = (
    f"import os,subprocess,sys;os.write(1,b'{STARTED}\\n');_,cwd,os.environ['PATH'],line=sys.argv;"
    "sys.exit(subprocess.call(line,shell=True,cwd=cwd,stdin=subprocess.DEVNULL))"
)


class Output(SimpleNamespace):
    code: int | None = None  # None after a timeout
    started: bool = False
    data: bytearray  # stdout and stderr together
    cut: bool = False  # whether the middle is missing


def run(
    prefix: list[str],
    line: str,
    *,
    cwd: str,
    path: str,
    environment: dict[str, str],
    timeout: float,
) -> Output:
    """Run the line through `prefix`, which is the sandbox's command or empty."""
    if sys.platform == "win32":
        starter = [sys.executable, "-I", "-S", "-c", WINDOWS_STARTER]
    else:
        starter = ["/bin/sh", "-c", POSIX_STARTER, "sh"]
    output, tail = Output(data=bytearray()), bytearray()
    try:
        child = subprocess.Popen(
            [*prefix, *starter, cwd, path, line],
            env=environment,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        return Output(code=1, data=bytearray(str(error.strerror).encode()))
    kill_all = _killer(child.pid)
    assert child.stdin
    assert child.stdout
    pipe = child.stdout

    def read() -> None:
        while chunk := pipe.read(65536):
            (output.data if len(output.data) < MAX_HEAD else tail).extend(chunk)
            output.cut |= len(tail) > MAX_TAIL
            del tail[:-MAX_TAIL]

    # Wait for the process and not the pipe, which a stray child may hold. wait(timeout) would poll.
    reader, waiter = _thread(read), _thread(child.wait)
    waiter.join(timeout)
    output.code = child.returncode
    child.stdin.close()
    waiter.join(0.2)
    with suppress(OSError):
        kill_all()
    reader.join(0.2)
    if not reader.is_alive():
        pipe.close()
    output.data += b"\n" * output.cut + tail
    start = output.data.find(STARTED.encode() + b"\n")
    output.started = start >= 0
    del output.data[: start + len(STARTED) + 1 if output.started else 0]
    return output


def _thread(target: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=target, daemon=True)
    thread.start()
    return thread


def _killer(pid: int) -> Callable[[], object]:
    """Return a function that kills the process with all that it started."""
    if sys.platform == "win32":
        import ctypes

        kernel = (
            ctypes.windll.kernel32
        )  # the job nests inside the one that Codex kills on a timeout
        job = kernel.CreateJobObjectW(None, None)
        kernel.AssignProcessToJobObject(
            job, kernel.OpenProcess(0x0101, 0, pid)
        )  # SET_QUOTA | TERMINATE
        return lambda: kernel.TerminateJobObject(job, 1)
    return lambda: os.killpg(pid, signal.SIGKILL)
