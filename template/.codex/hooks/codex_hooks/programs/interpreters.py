"""Interpreters, and how each is handed code."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..core.access import PRINT, WRITE
from ..core.text import first
from ..shell.call import Call, Script
from ..shell.options import Options
from .program import Program, always, each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Touched

OTHER_VALUED = "-m -W -X -M -F -v -f -r --require --import --input-type"


def _runs(
    code_options: str, *, has_backticks: bool = False
) -> Callable[[Call], Iterator[Call | Script]]:
    def starts(call: Call) -> Iterator[Call | Script]:
        if code := _code(call, code_options):
            from .one_liners import started_by

            yield from started_by(call, code, has_backticks=has_backticks)

    return starts


def _code(call: Call, code_options: str) -> str:
    options = Options(call.args, f"{code_options} {OTHER_VALUED}", stop_at_operand=True)
    code = "\n".join(options.values(code_options))
    operand = first(options.operands)
    if operand == "eval":  # deno
        return first(options.operands[1:])
    if not code_options or code == "e":  # awk, and node -pe
        return operand
    if not code and operand in ("", "-") and not options.has("-m"):
        return call.stdin()
    return code


def _line_by_line(call: Call) -> Iterator[Touched]:
    """perl -pi -e and its kin."""
    options = Options(call.args, "-e -E -I -M")
    if options.has("-i -p -n"):
        for path in options.operands:
            yield WRITE if options.has("-i") else PRINT, path


def _awk(call: Call) -> Iterator[Touched]:
    from .text import files_after_pattern

    for path in files_after_pattern(call, Options(call.args, "-f -F -v")):
        yield WRITE if "inplace" in call.args[:2] else PRINT, path


PROGRAMS = {
    **each("python py pypy", Program(starts=_runs("-c"))),
    **each("node nodejs bun deno tsx", Program(starts=_runs("-e -p --eval --print"))),
    **each(
        "awk gawk",
        Program(
            starts=_runs(""),
            touches=_awk,
            relays=always,
            is_plain=lambda call: ">" not in "".join(call.args),
        ),
    ),
    "perl": Program(starts=_runs("-e -E", has_backticks=True), touches=_line_by_line),
    "ruby": Program(starts=_runs("-e", has_backticks=True), touches=_line_by_line),
    "php": Program(starts=_runs("-r", has_backticks=True)),
    "lua": Program(starts=_runs("-e")),
}
