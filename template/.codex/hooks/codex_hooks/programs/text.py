"""Programs that print files, or search and filter text."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from ..core.access import PRINT, UNKNOWN, WRITE
from ..shell.call import SOME, Call
from ..shell.options import Options, WindowsOptions
from ..shell.syntax import POSIX
from .program import Program, always, each, passed_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Touched

GREP_VALUED = """
-e -f -m -A -B -C -d -D --regexp --file --include --exclude --exclude-dir --exclude-from
--context --after-context --before-context --max-count --directories --devices --label
--binary-files
"""
RG_VALUED = """
-e -f -m -A -B -C -d -g -t -T -E -j -M -r --regexp --file --glob --iglob --type
--type-not --type-add --context --after-context --before-context --max-count --max-depth
--max-columns --max-filesize --color --colors --encoding --engine --threads --replace
--sort --sortr --pre --pre-glob --ignore-file --path-separator --context-separator
"""
AG_VALUED = "-m -A -B -C -G -g --ignore --ignore-dir --depth --type --pager"
SEARCH_VALUED = {"rg": RG_VALUED, "ag": AG_VALUED, "ack": AG_VALUED}
JQ_PAIRS = ("--arg", "--argjson", "--slurpfile", "--rawfile")
GREP_QUIET = """
-q -l -L -c --quiet --silent --count --files-with-matches --files-without-match --files
"""
SED_VALUED = "-e -f -l --expression --file"
CUT_VALUED = "-d -f -c -b"
GIVES_PATTERN = "-e -f --regexp --expression --pattern"
NAMES_FILES = "--path --literalpath --include"


def _printed(call: Call) -> Iterator[Touched]:
    if call.dialect == POSIX:
        options = Options(call.args)
    else:
        options = WindowsOptions(call.args, switches=True)
    for path in options.values(NAMES_FILES) + options.operands:
        yield PRINT, path


def _printed_in_part(call: Call) -> Iterator[Touched]:
    for path in Options(call.args, "-n -c --lines --bytes").operands:
        yield PRINT, path


def _sorted(call: Call) -> Iterator[Touched]:
    for path in Options(call.args, "-o --output").values("-o --output"):
        yield WRITE, path
    yield from _printed(call)


def _cut_shows_values(call: Call) -> bool:
    """`cut -d= -f1` prints only the names before each =."""
    options = Options(call.args, CUT_VALUED)
    return options.values("-d") != ["="] or options.values("-f") != ["1"]


def _cut(call: Call) -> Iterator[Touched]:
    if _cut_shows_values(call):
        for path in Options(call.args, CUT_VALUED).operands:
            yield PRINT, path


def files_after_pattern(call: Call, options: Options) -> list[str]:
    """The first operand is a pattern or a script, unless an option gave one."""
    operands = [operand for operand in options.operands if operand]  # macOS: sed -i ''
    if not options.has(GIVES_PATTERN):
        del operands[:1]
    # After an option that we do not know, the pattern can pass for a file.
    existing = [path for path in operands[:-1] if os.path.lexists(call.locate(path))]
    return options.values(NAMES_FILES) + existing + operands[-1:]


def _grep_shows_lines(call: Call) -> bool:
    return not _search_options(call).has(GREP_QUIET)


def _search_options(call: Call) -> Options:
    return Options(call.args, SEARCH_VALUED.get(call.name, GREP_VALUED))


def _grep(call: Call) -> Iterator[Touched]:
    if _grep_shows_lines(call):
        yield from _searched(call)


def _searched(call: Call) -> Iterator[Touched]:
    for path in files_after_pattern(call, _search_options(call)):
        yield PRINT, path


def _searched_on_windows(call: Call) -> Iterator[Touched]:
    for path in files_after_pattern(call, WindowsOptions(call.args, switches=True)):
        yield PRINT, path


def _sed(call: Call) -> Iterator[Touched]:
    options = Options(call.args, SED_VALUED)
    for path in files_after_pattern(call, options):
        yield WRITE if options.has("-i -I --in-place") else PRINT, path


def _query(call: Call) -> Iterator[Touched]:
    """jq and yq: a filter, and then a file."""
    args = list(call.args)
    for at in reversed(range(len(args))):
        if args[at] in JQ_PAIRS:
            del args[at : at + 3]
    options = Options(args, "-f -L -o -p --indent")
    operands = options.operands if options.has("-f") else options.operands[1:]
    in_place = call.name == "yq" and options.has("-i -I --in-place --inplace")
    for path in operands[-1:]:
        yield WRITE if in_place else PRINT, path


def _narrowed(call: Call) -> list[str]:
    if not call.source:
        return [call.stdin()]
    return [
        path.rstrip("*") + SOME if path.endswith("*") else path
        for path in call.source.output()
    ]


def _grep_output(call: Call) -> list[str]:
    return passed_on(call) if Options(call.args).has("-v") else _narrowed(call)


def _cat_output(call: Call) -> list[str]:
    return passed_on(call) if call.args in ([], ["-"]) else [UNKNOWN]


def _rg_output(call: Call) -> list[str]:
    if call.args[:1] != ["--files"]:
        return [UNKNOWN]
    if "-g" in call.args:
        return [f"./**/{SOME}"]
    return [f"./**/{path}" for path in Options(call.args).operands or ["*"]]


def _printer(
    touches: Callable[[Call], Iterator[Touched]] | None,
    prints: Callable[[Call], list[str]] | None = None,
    relays: Callable[[Call], bool] = always,
) -> Program:
    return Program(touches=touches, prints=prints, relays=relays, is_plain=always)


PROGRAMS = {
    **each(
        """
        tac less more bat batcat nl od xxd hexdump strings base64 rev paste column diff
        comm fold pr expand get-content gc type
        """,
        _printer(_printed),
    ),
    **each("head tail", _printer(_printed_in_part, passed_on)),
    **each("grep egrep fgrep", _printer(_grep, _grep_output, _grep_shows_lines)),
    **each("ag ack", _printer(_searched)),
    **each("findstr select-string sls", _printer(_searched_on_windows)),
    **each("jq yq", _printer(_query)),
    **each("where-object where ?", _printer(None, _narrowed)),
    **each("select-object select sort-object", _printer(None, passed_on)),
    **each("tr out-string format-list", _printer(None)),
    "cat": _printer(_printed, _cat_output),
    "cut": _printer(_cut, relays=_cut_shows_values),
    "rg": _printer(_grep, _rg_output, _grep_shows_lines),
    "sed": _printer(_sed),
    "sort": _printer(_sorted, passed_on),
    "uniq": _printer(_printed, passed_on),
}
