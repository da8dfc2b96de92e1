"""Programs that delete, copy and move files."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..core.access import DELETE, MOVE, PRINT, TOUCH, WIPE
from ..core.globs import is_bare
from ..core.paths import within
from ..core.text import first
from ..shell.call import Call
from ..shell.options import Options, WindowsOptions
from ..shell.syntax import POSIX
from .program import PATH_PARAMETERS, SCREEN, Program, each, plain, saved_as

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Touched

TARGET_FOLDER = "-t --target-directory"
COPY_VALUED = f"{TARGET_FOLDER} -S -m -o -g --suffix --mode"
RSYNC_VALUED = "-e --exclude --include --filter"
UNIX_ONLY = ("scp", "ln", "install")
TAKE_NO_SWITCHES = ("rm", "remove-item", "ri", "cp", "mv")
MIRRORS = ("--delete", "/mir", "/purge")


def _options(call: Call, valued: str = "") -> Options:
    if call.dialect == POSIX or call.name in UNIX_ONLY:
        return Options(call.args, valued)
    return WindowsOptions(call.args, switches=call.name not in TAKE_NO_SWITCHES)


def _removed(call: Call) -> Iterator[Touched]:
    options = _options(call)
    if options.has("--whatif"):
        return
    paths = options.values(PATH_PARAMETERS) + options.operands
    if not paths and call.source:  # PowerShell takes them from the pipe
        paths = call.source.output()
    is_recursive = options.has("-r -R --recursive --recurse /s")
    for path in filter(None, paths):
        for selected in _filtered(path, options):
            yield WIPE if is_recursive else DELETE, selected


def _filtered(path: str, options: Options) -> list[str]:
    """Apply PowerShell's -Filter and -Include."""
    # With -Recurse, a filter does not keep Remove-Item out of the folders it meets.
    narrowing = ("--inc",) if options.has("--recurse") else ("--fi", "--inc")
    names = [value for option, value in options.given if option.startswith(narrowing)]
    folder = path.rstrip("*") or "."
    return [f"{folder}/{name}" for name in names] or [path]


def _sources_and_targets(call: Call, options: Options) -> tuple[list[str], list[str]]:
    paths = options.values(PATH_PARAMETERS) + options.operands
    named = TARGET_FOLDER if call.dialect == POSIX else "--destination --newname"
    if targets := options.values(named):
        return paths, targets
    return paths[:-1], paths[-1:]


def _copied(call: Call) -> Iterator[Touched]:
    options = _options(call, COPY_VALUED)
    if options.has("--whatif"):
        return
    sources, targets = _sources_and_targets(call, options)
    for target in filter(_is_local, targets):
        yield from _arrivals(call, sources, target, options)


def _moved(call: Call) -> Iterator[Touched]:
    options = _options(call, COPY_VALUED)
    if options.has("--whatif"):
        return
    sources, targets = _sources_and_targets(call, options)
    for path in sources:
        yield MOVE, _emptied(call, path, first(targets))
    yield from _copied(call)


def _emptied(call: Call, path: str, target: str) -> str:
    """Moving all that a folder holds out of it is as good as moving the folder."""
    folder, name = os.path.split(call.locate(path))
    stays = within(os.path.normpath(call.locate(target)), os.path.normpath(folder))
    return f"{folder}/." if is_bare(name) and not stays else path


def _robocopy(call: Call) -> Iterator[Touched]:
    options = WindowsOptions(call.args, switches=True)
    if options.has("/l"):  # only lists
        return
    source, *rest = options.operands or [""]
    has_filter = len(rest) > 1 and not is_bare(rest[1]) and not rest[1].startswith("/")
    if options.has("/move /mov") and not has_filter:
        yield MOVE, source
    for target in rest[:1]:
        yield WIPE if _mirrors(options) else TOUCH, target


def _synced(call: Call) -> Iterator[Touched]:
    options = Options(call.args, RSYNC_VALUED)
    if options.has("-n --dry-run") or not options.operands:
        return
    *sources, target = options.operands
    if not _is_local(target):
        return
    if not _mirrors(options):
        yield from _arrivals(call, sources, target, options)
    elif any(path.endswith(("/", ".")) for path in sources):
        yield WIPE, target
    else:  # the source becomes a folder in the target
        yield WIPE, os.path.join(target, os.path.basename(first(sources)))


def _is_local(target: str) -> bool:
    return ":" not in target[len("C:") :].partition("/")[0]


def _mirrors(options: Options) -> bool:
    return any(option.startswith(MIRRORS) for option, _ in options.given)


def _arrivals(
    call: Call, sources: list[str], target: str, options: Options
) -> Iterator[Touched]:
    if target in SCREEN:
        for path in sources:
            yield PRINT, path
        return
    paths = [target]
    if os.path.isdir(call.locate(target)):
        paths = [f"{target}/{os.path.basename(path)}" for path in sources]
    may_replace = not options.has("-n --no-clobber")
    for path in paths:
        yield saved_as(call, path) if may_replace else (TOUCH, path)


PROGRAMS = plain(
    {
        **each("rm rmdir remove-item ri del erase rd", Program(touches=_removed)),
        **each(
            "cp install ln scp copy-item cpi copy xcopy",
            Program(touches=_copied),
        ),
        **each(
            "mv move-item mi move rename-item rni ren rename", Program(touches=_moved)
        ),
        "rsync": Program(touches=_synced),
        "robocopy": Program(touches=_robocopy),
    }
)
