"""tmux and screen, which run a command in another terminal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from ..core.text import first
from ..shell.call import Call, Script
from ..shell.options import Options
from ..shell.syntax import unescape
from .program import Program

TMUX_VALUED = "-s -n -t -c -e -x -y -l -F -p -w -T"
TMUX_RUNS = """
new new-session neww new-window splitw split-window run run-shell respawnp respawn-pane
respawnw respawn-window popup display-popup
""".split()
ENTER = ("Enter", "C-m", "KPEnter")


def _command(call: Call, words: list[str], folder: str = "") -> Call:
    """One word is shell text. Several are a program and its arguments."""
    return call.starts(["sh", "-c", *words] if len(words) == 1 else words, folder)


def _tmux(call: Call) -> Iterator[Call | Script]:
    words = Options(call.args, "-L -S -f -c", stop_at_operand=True).operands
    for is_separator, group in groupby(words, lambda word: word == ";"):
        name, *args = group
        if is_separator:
            continue
        if name in TMUX_RUNS:
            options = Options(args, TMUX_VALUED, stop_at_operand=True)
            yield _command(call, options.operands, options.value("-c"))
        elif name in ("send", "send-keys"):
            keys = Options(args, "-t -N -c", stop_at_operand=True).operands
            typed = [
                "\n" if key in ENTER else key.replace("Space", " ") for key in keys
            ]
            yield Script(text=" ".join(typed))


def _screen(call: Call) -> Iterator[Call | Script]:
    options = Options(call.args, "-S -p -t -c -T -e -h -s", stop_at_operand=True)
    if first(options.operands) == "stuff":
        yield Script(text=unescape(" ".join(options.operands[1:])).replace("^M", "\n"))
    elif not options.has("-X -r -x"):
        yield call.starts(options.operands)


PROGRAMS = {"tmux": Program(starts=_tmux), "screen": Program(starts=_screen)}
