"""Programs that list files, and may run a command on each."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from ..core.access import UNKNOWN
from ..core.text import first
from ..shell.call import SOME, Call
from ..shell.options import Options, WindowsOptions
from ..shell.syntax import POSIX
from .program import Program, each, filled_in, plain

MAX_SEARCHES = 100
FIND_SETTINGS = ("-H", "-L", "-P", "-E", "-x", "--")
FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
FIND_NAMES = ("-name", "-iname", "-path", "-ipath", "-wholename")
FIND_FILTERS = """
-regex -iregex -empty -size -newer -newermt -mtime -mmin -atime -amin -ctime -cmin
-xtype -lname -inum -samefile -perm -user -nouser
""".split()
FD_FILTERS = "-S -o --size --owner --changed-within --changed-before --newer --older"
FD_VALUED = f"""
{FD_FILTERS} -t -e -E -d -j -c --type --extension --exclude --max-depth --min-depth
--exact-depth --threads --color --max-results --batch-size --and --search-path
--base-directory
"""
FD_NARROW_TYPES = {"e", "empty", "l", "symlink"}
FD_RUNS = ("x", "X", "-exec", "-exec-batch")
FD_PLACES = ("{}", "{/", "{.}", UNKNOWN)


def _searches(starts: list[str], names: list[str]) -> list[str]:
    return [
        f"{start}/**/{name}"
        for start in starts[:MAX_SEARCHES] or ["."]
        for name in names[:MAX_SEARCHES]
    ]


def _found(call: Call) -> list[str]:
    """Return START/**/NAME for what find selects, or START/**/* if nothing narrows."""
    args = list(dropwhile(FIND_SETTINGS.__contains__, call.args))
    starts = list(takewhile(lambda arg: not arg.startswith(("-", "(", "!")), args))
    *earlier, final = _alternatives(args[len(starts) :])
    names: list[str] = []
    for tests in earlier:
        if "-prune" not in tests[-2:]:
            names.append(_narrowest(tests))
        elif tests[-2:-1] == [")"]:  # the whole group is pruned
            names.clear()
    return _searches(starts, [*names, _narrowest(final)])


def _alternatives(expression: list[str]) -> list[list[str]]:
    """Split the tests before find's first action at each -o."""
    found: list[list[str]] = [[]]
    for arg in expression:
        if arg == "-delete" or arg in FIND_RUNS:
            break
        if arg in ("-o", "-or"):
            found.append([])
        else:
            found[-1].append(arg)
    return found


def _narrowest(tests: list[str]) -> str:
    narrowest = "*"
    for before, test, value in zip(["", *tests], tests, [*tests[1:], ""]):
        if before in ("!", "-not"):
            continue
        name = value.removeprefix("./").removeprefix("*/")
        if test in FIND_NAMES and name.strip("*"):
            return name
        if test in FIND_FILTERS or (test, value) == ("-type", "l"):
            narrowest = SOME
    return narrowest


def _find_actions(call: Call) -> Iterator[Call]:
    rest = iter(call.args)
    for arg in rest:
        if arg == "-delete":
            yield call.starts(["rm", "--", *_found(call)])
        elif arg in FIND_RUNS:
            words = list(takewhile(lambda word: word not in (";", "+", "\\;"), rest))
            for path in _found(call):
                yield call.starts(filled_in(words, "{}", path))


def _split_fd(args: list[str]) -> tuple[list[str], list[str]]:
    """Return the arguments of fd's search, and the command that it runs."""
    for index, arg in enumerate(args):
        if arg.startswith("-") and arg[1:].lstrip("HIusigFaLp") in FD_RUNS:
            end = [*args, ";"].index(";", index)
            return args[:index] + args[end + 1 :], args[index + 1 : end]
    return args, []


def _found_by_fd(call: Call) -> list[str]:
    options = Options(_split_fd(call.args)[0], FD_VALUED)
    base = options.value("--base-directory")
    starts = options.operands[1:] + options.values("--search-path") or ["."]
    return _searches([os.path.join(base, start) for start in starts], _names(options))


def _names(options: Options) -> list[str]:
    """A pattern of fd's with literal text in it is taken for a name."""
    pattern = first(options.operands)
    without_classes = re.sub(r"\\[A-Za-z]|\[[^][]*\]|\{[\d,]*\}", "", pattern)
    if without_classes.strip("^$.*+?()|\\"):
        return [pattern.strip("^$").replace("\\", "")]
    if endings := options.values("-e --extension"):
        return [f"*.{ending}" for ending in endings]
    types = options.values("-t --type")
    if options.has(FD_FILTERS) or FD_NARROW_TYPES.intersection(types):
        return [SOME]
    return ["*"]


def _fd_action(call: Call) -> Iterator[Call]:
    words = filled_in(_split_fd(call.args)[1], "{//}", UNKNOWN)  # a result's folder
    if not words:
        return
    if not any(place in word for word in words for place in FD_PLACES):
        words.append("{}")
    for path in _found_by_fd(call):
        yield call.starts(filled_in(words, "{}", path))


def _listed(call: Call) -> list[str]:
    """Return globs for what ls or Get-ChildItem lists."""
    if call.dialect == POSIX:
        starts = Options(call.args).operands or ["."]
        return [start if "*" in start else f"{start}/*" for start in starts]
    options = WindowsOptions(call.args)
    starts = options.values("--path --literalpath") + options.operands[:1] or ["."]
    names = options.values("--filter --include") + options.operands[1:]
    middle = "/**/" if options.has("--recurse") else "/"
    if names:
        return [start + middle + name for start in starts for name in names]
    return [start if "*" in start else f"{start}{middle}*" for start in starts]


PROGRAMS = plain(
    {
        "find": Program(prints=_found, starts=_find_actions),
        **each("fd fdfind", Program(prints=_found_by_fd, starts=_fd_action)),
        **each("get-childitem gci ls dir", Program(prints=_listed)),
    }
)
