"""The ways in which Windows starts a command."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile

from ..core.text import any_starts, first
from ..shell.call import Call, Script
from ..shell.syntax import CMD, POWERSHELL
from .program import Program, each, has_inner

POWERSHELL_VALUED = """
executionpolicy ep windowstyle workingdirectory wd outputformat inputformat version
""".split()
START_VALUED = ("-verb", "-workingdirectory", "-windowstyle")


def _cmd(call: Call) -> Iterator[Script]:
    for index, arg in enumerate(call.args):
        switch = arg.lstrip("/")
        if arg.startswith("/") and switch[:1].lower() in ("c", "k"):
            glued = [switch[1:]] if switch[1:] else []
            yield Script(text=_line(glued + call.args[index + 1 :]), dialect=CMD)
            return
    yield Script(text=call.stdin(), dialect=CMD)


def _line(words: list[str]) -> str:
    if len(words) == 1:
        return words[0]
    return " ".join(f'"{word}"' if " " in word else word for word in words)


def _if(call: Call) -> Iterator[Call]:
    """if [/i] [not] (exist X | A==B | A equ B) COMMAND"""
    if call.dialect != CMD:
        return
    words = list(dropwhile(lambda arg: arg.lower() in ("/i", "not"), call.args))
    if first(words[1:]) in ("==", "equ", "neq"):
        yield call.starts(words[3:])
    elif "==" in first(words):
        yield call.starts(words[1:])
    else:
        yield call.starts(words[2:])


def _start(call: Call) -> Iterator[Call | Script]:
    if call.dialect == CMD:
        yield call.starts(list(dropwhile(lambda arg: arg[:1] in "/", call.args)))
        return
    words = []
    rest = iter(call.args)
    for arg in rest:
        if arg.lower() in START_VALUED:
            next(rest, "")
        elif not (arg.startswith("-") and arg[1:2].isupper()):
            words.append(arg)
    yield Script(text=" ".join([f'"{first(words)}"', *words[1:]]), dialect=CMD)


def _powershell(call: Call) -> Iterator[Script]:
    text = _powershell_code(call.args)
    yield Script(text=call.stdin() if text == "-" else text, dialect=POWERSHELL)


def _powershell_code(args: list[str]) -> str:
    """Return the code in the arguments, or "-" if it comes on stdin."""
    rest = iter(args)
    for arg in rest:
        if arg[:1] not in "-/":
            return " ".join([arg, *rest])
        option = arg.lower().lstrip("-/")
        if not option:
            continue
        if "command".startswith(option):
            return " ".join(rest)
        if "encodedcommand".startswith(option) or option == "ec":
            from binascii import a2b_base64

            return a2b_base64(next(rest, "") + "==").decode("utf-16-le", "replace")
        if any_starts(POWERSHELL_VALUED, option):
            next(rest, "")
    return "-"


PROGRAMS = {
    **each("pwsh powershell", Program(is_plain=has_inner, starts=_powershell)),
    **each("start start-process saps", Program(is_plain=has_inner, starts=_start)),
    "cmd": Program(is_plain=has_inner, starts=_cmd),
    "if": Program(is_plain=has_inner, starts=_if),
}
