"""The first thing to run in the sandbox. It proves confinement, then runs a line.

Arguments: FOLDER LINE SOURCE SCRATCH NETWORK COPY [NAME=VALUE...]. See sandbox.py.
It imports next to nothing, since it is on the clock of every check.
"""

import os
import sys

# These come before the command's own output, so the command cannot fake them.
STARTED = "codex-hooks:started"
NETWORK_OPEN = "codex-hooks:network-open"
SOURCE_OPEN = "codex-hooks:source-open"
NO_SCRATCH = "codex-hooks:no-scratch"
CHANGES = "codex-hooks:changes"  # after it, what the command changed in a copy
SIGKILL = 9
SIGPIPE = 13
NOT_FOUND = 127


def network() -> str:
    """Name this process's network, on Linux. A sandbox has one of its own."""
    try:
        return os.readlink("/proc/self/ns/net")
    except OSError:
        return ""


def _say(word: str) -> None:
    os.write(1, f"{word}\n".encode())


def _can_write_in(folder: str) -> bool:
    probe = os.path.join(folder, f".codex-hooks-probe-{os.urandom(6).hex()}")
    try:
        os.mkdir(probe)
        os.rmdir(probe)
    except OSError:
        return False
    return True


def _has_scratch(folder: str) -> bool:
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
    except OSError:
        return False
    is_ours = sys.platform == "win32" or os.stat(folder).st_uid == os.getuid()
    return is_ours and _can_write_in(folder)


def _objection(source: str, scratch: str, outer_network: str) -> str:
    if outer_network and network() in ("", outer_network):
        return NETWORK_OPEN
    if source and _can_write_in(source):
        return SOURCE_OPEN
    return "" if _has_scratch(scratch) else NO_SCRATCH


def _hold_lifeline() -> None:
    """Kill our group when stdin closes. Killing `codex sandbox` leaves its children."""
    if sys.platform == "win32":
        return  # there, a job object does this
    if os.fork() == 0:
        os.closerange(1, 3)
        os.read(0, 1)
        os.kill(0, SIGKILL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def _run(folder: str, line: str) -> int:
    try:
        os.chdir(folder)
    except OSError as error:
        _say(str(error))
        return NOT_FOUND
    os.environ["PWD"] = folder
    if sys.platform == "win32":
        import subprocess

        return subprocess.call(line, shell=True, stdin=subprocess.DEVNULL)
    words = ["sh", "-c", line]
    pid = os.posix_spawn("/bin/sh", words, os.environ, setsigdef=[SIGPIPE])
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main(arguments: list[str]) -> int:
    folder, line, source, scratch, outer_network, copy, *variables = arguments
    if objection := _objection(source, scratch, outer_network):
        _say(objection)
        return 1
    _hold_lifeline()
    if copy:
        from . import mirror

        mirror.refresh(copy)
    for variable in variables:  # Codex's shell_environment_policy cannot drop these
        name, _, value = variable.partition("=")
        os.environ[name] = value
    _say(STARTED)
    code = _run(folder, line)
    if copy:
        _say(f"\n{CHANGES}")
        mirror.print_and_revert_changes(copy)
    return code
