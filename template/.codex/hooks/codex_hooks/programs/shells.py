"""Programs that run text as a POSIX shell does, or a command for each line."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.access import UNKNOWN
from ..core.text import first
from ..shell.call import Call, Script
from ..shell.options import Options
from ..shell.syntax import POWERSHELL
from .program import Program, each, filled_in, has_inner

SHELL_VALUED = "-o -O --rcfile --init-file"
SSH_VALUED = "-i -p -o -l -F -J -L -R -D -E -c -b"
XARGS_VALUED = """
-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --max-chars
--jobs
"""


def _shell(call: Call) -> Iterator[Call | Script]:
    if call.name == "." and call.dialect == POWERSHELL:
        yield call.starts(call.args)
        return
    args = [f"-{arg[1:]}" if arg.startswith("+") else arg for arg in call.args]
    options = Options(args, SHELL_VALUED, stop_at_operand=True)
    operand = first(options.operands)
    if options.has("-n"):  # only checks the syntax
        return
    if options.has("-c --command"):
        text = options.value("--command") or operand
        yield Script(
            text=text, args=options.operands[1:], stops_at_errors=options.has("-e")
        )
    elif operand in ("", "-", "/dev/stdin") or options.has("-s"):
        yield Script(text=call.script_at(first(call.inputs())) or call.stdin())
    elif text := call.script_at(operand):
        yield Script(text=text, args=options.operands)
    elif " " in operand:  # bash <(echo ...)
        yield Script(text=operand)


def _code_words(call: Call) -> list[str]:
    return [arg for arg in call.args if arg.lower() not in ("--", "-command")]


def _eval(call: Call) -> Iterator[Script]:
    text = " ".join(_code_words(call)) or call.stdin()
    yield Script(text=text, dialect=call.dialect, same_shell=True)


def _trap(call: Call) -> Iterator[Script]:
    yield Script(text=first(_code_words(call)), dialect=call.dialect)


def _watch(call: Call) -> Iterator[Call | Script]:
    """It joins its words for a shell, unless given -x. Judge what was meant too."""
    options = Options(call.args, "-n -q --interval --equexit", stop_at_operand=True)
    yield Script(text=" ".join(options.operands))
    if len(options.operands) > 1:
        yield call.starts(options.operands)


def _ssh(call: Call) -> Iterator[Script]:
    words = Options(call.args, SSH_VALUED, stop_at_operand=True).operands[1:]
    yield Script(text=" ".join(words) or call.stdin())


def _su(call: Call) -> Iterator[Call | Script]:
    options = Options(call.args, "-c -u -s -g --command --user --shell --group")
    for text in options.values("-c --command") or [call.stdin()]:
        yield Script(text=text)
    if options.has("-u"):
        yield call.starts(options.operands)


def _lines(call: Call, options: Options) -> str:
    return UNKNOWN if options.has("-a --arg-file") else call.stdin()


def _for_each(words: list[str], items: list[str], options: Options) -> list[list[str]]:
    place = options.value("-I -J --replace") or "{}"
    if any(place in word for word in words):
        return [filled_in(words, place, item) for item in items]
    return [words + items]


def _xargs(call: Call) -> Iterator[Call]:
    options = Options(call.args, XARGS_VALUED, stop_at_operand=True)
    if not options.operands:
        return
    lines = _lines(call, options)
    takes_script = options.operands[-1].startswith("-") and options.operands[
        -1
    ].endswith("c")
    if takes_script or options.has("-I -i -0 -d --replace --null --delimiter"):
        items = [_unquoted(line) for line in lines.strip().split("\n")]
    else:
        items = list(map(_unquoted, lines.split()))
    for words in _for_each(options.operands, items, options):
        yield call.starts(words)


def _unquoted(item: str) -> str:
    return item[1:-1] if item[:1] in "'\"" and item.endswith(item[:1]) else item


def _xargs_relays(call: Call) -> bool:
    return call.inner is None or call.inner.name in ("echo", "printf")


def _parallel(call: Call) -> Iterator[Call | Script]:
    options = Options(call.args, XARGS_VALUED, stop_at_operand=True)
    words = options.operands
    items = _lines(call, options).strip().split("\n")
    if ":::" in words:
        at = words.index(":::")
        items = words[at + 1 :]
        words = words[:at]
    for command in _for_each(words or ["{}"], items, options):
        yield Script(text=" ".join(command))
        if len(command) > 1:  # it quotes the items that it adds
            yield call.starts(command)


PROGRAMS = {
    **each(
        "sh bash zsh dash ksh ash mksh fish csh tcsh source .",
        Program(is_plain=has_inner, starts=_shell),
    ),
    **each("eval invoke-expression iex", Program(is_plain=has_inner, starts=_eval)),
    **each("su runuser script", Program(is_plain=has_inner, starts=_su)),
    "trap": Program(is_plain=has_inner, starts=_trap),
    "watch": Program(is_plain=has_inner, starts=_watch),
    "ssh": Program(is_plain=has_inner, starts=_ssh),
    "xargs": Program(is_plain=has_inner, starts=_xargs, relays=_xargs_relays),
    "parallel": Program(is_plain=has_inner, starts=_parallel),
}
