"""Which files a call or a patch prints, writes or deletes."""

from __future__ import annotations

import os

from .call import ECHO, Call, locate
from .options import Options, WindowsOptions
from .shell import POSIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

PRINT = "print"
TOUCH = "touch"  # creates a file or changes its attributes, and loses no content
WRITE = "write"
MOVE = "move"
DELETE = "delete"
WIPE = "wipe"  # deletes recursively

GREP_VALUED = "-e -f -m -A -B -C -d -g -t --regexp --file --include --exclude --exclude-dir --glob --type --context"
# Program -> its options that take a value. Each prints the files that it is given.
PRINTERS = {
    **dict.fromkeys(
        "cat tac less more bat batcat nl od xxd hexdump strings base64 rev paste column diff comm sort uniq "
        "fold pr expand get-content gc type".split(),
        "",
    ),
    **dict.fromkeys(("head", "tail"), "-n -c --lines --bytes"),
    "cut": "-d -f -c -b",
}
# The same, but the first operand is a pattern or script unless an option gave one.
SEARCHERS = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg", "ag", "ack", "findstr", "select-string", "sls"), GREP_VALUED),
    **dict.fromkeys(("awk", "gawk"), "-f -F -v"),
    **dict.fromkeys(("jq", "yq"), "-f"),
    "sed": "-e -f -l --expression --file",
}
# Program -> (what it does to each operand, its options that take a value)
CHANGERS = {
    **dict.fromkeys(("tee", "sponge", "vi", "vim", "nvim", "nano", "ed", "ex", "dos2unix", "gzip"), (WRITE, "-c")),
    **dict.fromkeys(("chmod", "chown", "chgrp", "chattr", "setfacl", "mkdir", "md"), (TOUCH, "-m")),
    **dict.fromkeys(("unlink", "shred"), (DELETE, "-n -s")),
    "touch": (TOUCH, "-r -d -t --reference --date"),
    "truncate": (WRITE, "-s -r --size --reference"),
    **dict.fromkeys(("rimraf", "trash", "trash-put"), (WIPE, "")),
    "patch": (WRITE, "-i -p -d --input"),
}
# Program -> its options that name a file or folder to write
OUTPUTS = {"curl": "-o --output", "wget": "-O -P --output-document", "sort": "-o --output", "unzip": "-d"}
RELAYS = ("tee tr where-object where ? select-object select sort-object out-string format-list").split()
REMOVERS = {"rm", "rmdir", "remove-item", "ri", "del", "erase", "rd"}
COPIERS = {"cp", "install", "ln", "rsync", "scp", "copy-item", "cpi", "copy", "xcopy", "robocopy"}
MOVERS = {"mv", "move-item", "mi", "move", "rename-item", "rni", "ren", "rename"}
CONTENT_CMDLETS = ("set-content add-content ac clear-content clc out-file tee-object new-item ni").split()
SCREEN = ("/dev/stdout", "/dev/stderr", "/dev/tty")
PATH_PARAMETERS = "--path --literalpath --lp --pspath --filepath"
PATCH_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def of_patch(text: str) -> Iterator[tuple[str, str]]:
    for line in text.split("\n"):
        if "*** " in line and (header := line.strip()).startswith(PATCH_HEADERS):
            yield DELETE if header.startswith("*** Delete") else WRITE, header.partition(":")[2].strip()


def of_call(call: Call) -> Iterator[tuple[str, str]]:
    """Yield (what happens, the path as written)."""
    name, args = call.name, call.args
    for operator, target in call.redirects:
        if ">" in operator:
            yield WRITE, target
        elif operator == "<" and (name in PRINTERS or name in SEARCHERS or name in RELAYS or not name):
            yield PRINT, target
    if "--help" in args[:2] or "/?" in args:
        return
    if name in OUTPUTS:
        yield from ((WRITE, path) for path in Options(args, OUTPUTS[name]).values(OUTPUTS[name]))
    if name in REMOVERS:
        yield from _removed(call)
    elif name in COPIERS or name in MOVERS:
        yield from _copied(call)
    elif name in PRINTERS or name in SEARCHERS:
        yield from _read(call)
    elif name in CHANGERS:
        effect, valued = CHANGERS[name]
        yield from ((effect, path) for path in Options(args, valued).operands)
    elif name in CONTENT_CMDLETS:
        options = WindowsOptions(args, switches=False)
        paths = options.values(PATH_PARAMETERS) or options.operands[:1] or ["."]
        yield from ((WRITE, os.path.join(path, *options.values("--name"))) for path in paths)
    elif name in ("apply_patch", "applypatch"):
        yield from of_patch(args[0] if args else call.stdin())
    else:
        yield from _other(call)
    if name == "patch" or (name == "git" and "apply" in args[:3] and "--check" not in args):
        headers = (line[4:].split("\t")[0] for line in call.stdin().split("\n") if line.startswith(("+++ ", "--- a/")))
        yield from ((WRITE, path.removeprefix("a/").removeprefix("b/")) for path in headers)


def is_shown(call: Call) -> bool:
    """Tell whether what the call prints reaches the model, rather than a file or another program."""
    while not any(">" in operator and operator != "2>" and to not in SCREEN for operator, to in call.redirects):
        sink = call.sink
        if sink is None:
            return True
        relays = sink.name in PRINTERS or sink.name in SEARCHERS or sink.name in ECHO or sink.inner is call
        if not (
            relays or sink.name in RELAYS or (sink.name == "xargs" and (not sink.inner or sink.inner.name in ECHO))
        ):
            return False
        if _is_discreet(sink):
            return False
        call = sink
    return False


def _is_discreet(call: Call) -> bool:
    """Tell whether a call prints no values: only a count, file names, or the names before each =."""
    if call.name == "cut":
        options = Options(call.args, PRINTERS["cut"])
        return options.values("-d") == ["="] and options.values("-f") == ["1"]
    quiet = "-q -l -L -c --quiet --silent --count --files-with-matches --files-without-match --files"
    return call.name in ("grep", "egrep", "fgrep", "rg") and Options(call.args, GREP_VALUED).has(quiet)


def _options(call: Call, valued: str = "") -> Options:
    is_unix = call.name in SEARCHERS or call.name in ("rsync", "scp", "ln", "install", "head", "tail", "cut")
    if call.name in ("select-string", "sls", "findstr") or (call.dialect != POSIX and not is_unix):
        return WindowsOptions(call.args, switches=call.name not in ("rm", "remove-item", "ri", "cp", "mv"))
    return Options(call.args, valued)


def _removed(call: Call) -> Iterator[tuple[str, str]]:
    options = _options(call)
    if options.has("--whatif"):
        return
    paths = options.values(PATH_PARAMETERS) + options.operands
    if not paths and call.source:  # PowerShell takes them from the pipe
        paths = call.source.output()
    effect = WIPE if options.has("-r -R --recursive --recurse /s") else DELETE
    filters = [value for option, value in options.given if option.startswith(("--fi", "--inc"))]
    for path in filter(None, paths):
        if filters:
            yield from ((effect, f"{path.rstrip('*') or '.'}/{name}") for name in filters)
        else:
            yield effect, path


def _copied(call: Call) -> Iterator[tuple[str, str]]:
    target_options = "" if call.name == "rsync" else "-t --target-directory"
    valued = f"{target_options} -S -m -o -g --suffix --mode" if target_options else "-e --exclude --include --filter"
    options = _options(call, valued)
    paths = options.values(PATH_PARAMETERS) + options.operands[: 2 if call.name == "robocopy" else None]
    targets = options.values(target_options if call.dialect == POSIX else "--destination --newname")
    if not targets:
        paths, targets = paths[:-1], paths[-1:]
    if options.has("--whatif") or (call.name == "rsync" and options.has("-n --dry-run")):
        return
    if call.name in MOVERS:
        yield from ((MOVE, path) for path in paths)
    for target in targets:
        if target in SCREEN:
            yield from ((PRINT, path) for path in paths)
        elif ":" in target[2:].partition("/")[0]:
            continue  # on another machine
        elif any(option.startswith(("--delete", "/mir", "/purge")) for option, _ in options.given):
            inside = call.name == "rsync" and not any(path.endswith(("/", ".")) for path in paths)
            yield WIPE, f"{target}/{os.path.basename(paths[0])}" if inside and paths else target
        else:
            into = os.path.isdir(locate(target, call))
            for path in [f"{target}/{os.path.basename(path)}" for path in paths] if into else [target]:
                replaces = os.path.lexists(locate(path, call)) and not options.has("-n --no-clobber")
                yield WRITE if replaces else TOUCH, path


def _read(call: Call) -> Iterator[tuple[str, str]]:
    options = _options(call, PRINTERS.get(call.name) or SEARCHERS.get(call.name, ""))
    gives_pattern = "-f" if call.name in ("jq", "yq") else "-e -f --regexp --expression --pattern"
    skips = call.name in SEARCHERS and not options.has(gives_pattern)
    in_place = (call.name in ("sed", "yq") and options.has("-i -I --in-place")) or "inplace" in call.args[:2]
    operands = [operand for operand in options.operands if operand]  # macOS: sed -i ''
    if call.name in ("jq", "yq"):
        operands = operands[skips:][-1:]
    elif call.name in SEARCHERS:  # after an option that we do not know, the pattern can pass for a file
        operands = [p for p in operands[skips:-1] if os.path.lexists(locate(p, call))] + operands[skips:][-1:]
    if not _is_discreet(call):
        for path in options.values("--path --literalpath --include") + operands:
            yield WRITE if in_place else PRINT, path


def _other(call: Call) -> Iterator[tuple[str, str]]:
    name, args = call.name, call.args
    if (at := "".join(call.words[:1]).lower().find("io.directory]::delete")) >= 0:
        yield WIPE, call.words[0][at + len("io.directory]::delete") :]  # its first argument is joined to it
    elif name == "dd":
        shows = not any(arg.startswith("of=") for arg in args)
        yield from ((PRINT if shows else WRITE, arg[3:]) for arg in args if arg.startswith("if=" if shows else "of="))
    elif name in ("perl", "ruby"):
        options = Options(args, "-e -E -I -M")
        if options.has("-i -p -n") or any(arg.startswith(("-pi", "-i")) for arg in args):
            yield from ((WRITE if options.has("-i") else PRINT, path) for path in options.operands)
    elif name == "tar" and args:
        options = Options([args[0] if args[0][:1] == "-" else f"-{args[0]}", *args[1:]], "-C -f --directory --file")
        yield from ((TOUCH, path) for path in options.values("-C --directory") if options.has("-x --extract"))
    elif name == "git" and args:
        yield from _git(call)


def _git(call: Call) -> Iterator[tuple[str, str]]:
    from .git_commands import Git

    git = Git(call)
    command, has, paths = git.command, git.options.has, git.options.operands
    shows = command in ("show", "diff", "blame") or (command == "log" and has("-p --patch"))
    shows |= command == "cat-file" and not has("-e")
    if shows and not has("--stat --name-only --name-status --quiet"):
        yield from ((PRINT, locate(path.rpartition(":")[2], git.here)) for path in paths if path[:1] != ":")
    elif command in ("rm", "mv") and not has("--cached -n --dry-run"):
        effect = MOVE if command == "mv" else WIPE if has("-r") else DELETE
        yield from ((effect, locate(path, git.here)) for path in paths if path)
