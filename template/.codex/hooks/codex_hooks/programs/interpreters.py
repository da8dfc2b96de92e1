"""Interpreters, and how each is handed code."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.access import PRINT, WRITE
from ..core.records import Record
from ..core.text import first
from ..shell.call import Call, Script
from ..shell.options import Options
from .program import Program, always, each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Touched


class Interpreter(Record):
    code: str  # the options that give code; with none, the first operand is code
    valued: str = ""
    has_backticks: bool = False

    def starts(self, call: Call) -> Iterator[Call | Script]:
        options = Options(call.args, f"{self.code} {self.valued}", stop_at_operand=True)
        if options.has("-m") and "-m" in self.valued:  # what follows is the module's
            yield call.starts(_from_module_on(call.args, options.value("-m")))
        elif code := self._code(call, options):
            from .one_liners import started_by

            yield from started_by(call, code, has_backticks=self.has_backticks)
        elif options.operands:  # a script, such as manage.py
            words = options.operands
            yield call.starts(words[1:] if words[0] in ("run", "x") else words)

    def _code(self, call: Call, options: Options) -> str:
        code = "\n".join(options.values(self.code))
        operand = first(options.operands)
        if operand == "eval":  # deno
            return first(options.operands[1:])
        if not self.code or code == "e":  # awk, and node -pe
            return operand
        return code or (call.stdin() if operand in ("", "-") else "")


def _from_module_on(args: list[str], module: str) -> list[str]:
    at = next(index for index, arg in enumerate(args) if arg.endswith(module))
    return [module, *args[at + 1 :]]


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


def _awk_is_plain(call: Call) -> bool:
    return ">" not in "".join(call.args).partition("print")[2]


PYTHON = Interpreter(code="-c", valued="-m -W -X")
NODE = Interpreter(
    code="-e -p --eval --print", valued="-r --require --import --input-type"
)
AWK = Interpreter(code="", valued="-f -F -v")
PERL = Interpreter(code="-e -E", valued="-I -M", has_backticks=True)
RUBY = Interpreter(code="-e", valued="-I -r -C", has_backticks=True)
PHP = Interpreter(code="-r", valued="-d -c", has_backticks=True)

PROGRAMS = {
    **each("python py pypy", Program(starts=PYTHON.starts)),
    **each("node nodejs bun deno tsx", Program(starts=NODE.starts)),
    **each(
        "awk gawk",
        Program(starts=AWK.starts, touches=_awk, relays=always, is_plain=_awk_is_plain),
    ),
    "perl": Program(starts=PERL.starts, touches=_line_by_line),
    "ruby": Program(starts=RUBY.starts, touches=_line_by_line),
    "php": Program(starts=PHP.starts),
    "lua": Program(starts=Interpreter(code="-e").starts),
}
