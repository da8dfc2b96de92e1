"""What a call would print, where that can be known without running it."""

from __future__ import annotations

import os
import re

from .call import ECHO, FD, SOME, UNKNOWN, Call, is_cmdlet, top_of
from .options import Options, WindowsOptions
from .shell import POSIX, POWERSHELL, unescape

PASS_LINES_ON = ("grep egrep sort uniq head tail tee cat select-object sort-object select").split()
WHERE = {"where-object", "where", "?"}
LIST_FOLDER = {"get-childitem", "gci", "ls", "dir"}
FIND_NAMES = {"-name", "-iname", "-path", "-ipath", "-wholename"}
FIND_FILTERS = (
    "-regex -iregex -empty -size -newer -newermt -mtime -mmin -atime -amin -ctime -cmin -xtype -lname -inum "
    "-samefile -perm -user -nouser"
).split()
FD_FILTERS = "-S -o --size --owner --changed-within --changed-before --newer --older"
FD_VALUED = (
    f"{FD_FILTERS} -t -e -E -d -j -c --type --extension --exclude --max-depth --min-depth --exact-depth --threads "
    "--color --max-results --batch-size --and --search-path --base-directory"
)


def output(call: Call) -> list[str]:
    """Return what the call prints. A list of files is given as globs, in which ** means a search."""
    name, args = call.name, call.args
    if name == "find":
        return found_by(args)
    if name in FD:
        return found_by_fd(split_fd(args)[0])
    if call.inner:
        return call.inner.output()
    if name in ECHO:
        words = [arg for arg in args if arg not in ("-e", "-n", "--")]
        words = words[1:] if name == "printf" and words[1:] and "%" in words[0] else words
        return [unescape(" ".join(words)) if name == "printf" or "-e" in args else " ".join(words)]
    if name in ("pwd", "get-location"):
        return [call.cwd]
    if name == "mktemp":
        options = Options(args, "-p --suffix")
        folder = "".join(options.values("-p --tmpdir")[-1:]) or "/tmp"
        return [options.operands[0] if options.operands and not options.given[1:] else f"{folder}/{SOME}"]
    if name == "git" and args == ["rev-parse", "--show-toplevel"]:
        return [top_of(call.cwd)]
    if name in ("which", "command", "realpath", "resolve-path", "get-item", "get-command") and args:
        return [args[-1]]
    if name in ("date", "uname", "whoami", "seq"):
        return [SOME]
    if name in LIST_FOLDER:
        return listed_by(Options(args) if call.dialect == POSIX else WindowsOptions(args, switches=False))
    if name == "git" and "--name-only" in args:
        return [f"./**/{SOME}"]
    if (name, args[:1]) in (("git", ["ls-files"]), ("rg", ["--files"])):
        narrowed = {"-d", "--deleted", "-i", "--ignored", "-g"}.intersection(args)
        return [f"./**/{SOME}"] if narrowed else [f"./**/{path}" for path in Options(args[1:]).operands or ["*"]]
    if name == "join-path":
        return ["/".join(arg for arg in args if arg[:1] != "-")]
    if (name in WHERE or (name in ("grep", "egrep") and not Options(args).has("-v"))) and call.source:
        return [f"{path.rstrip('*')}{SOME}" if path.endswith("*") else path for path in call.source.output()]
    if name in PASS_LINES_ON and (name != "cat" or args in ([], ["-"])):
        return [call.stdin()] if call.redirects or not call.source else call.source.output()
    is_text = call.dialect == POWERSHELL and call.words and not call.source  # 'a', 'b' | ...
    return call.words if is_text and not (is_cmdlet(call.words[0]) or name in ("git", "gc", "npm")) else [UNKNOWN]


def found_by(args: list[str]) -> list[str]:
    """Return globs for what `find` selects: START/**/NAME, or START/**/* when nothing narrows it."""
    args = args[next((n for n, arg in enumerate(args) if arg not in ("-H", "-L", "-P", "-E", "-x", "--")), 0) :]
    end = next((n for n, arg in enumerate(args) if arg.startswith(("-", "(", "!"))), len(args))
    names: list[str] = []
    branch: list[str] = []  # the tests since the last -o
    for n, arg in enumerate([*args[end:], "-o"], end):
        negated = n > 0 and args[n - 1] in ("!", "-not")
        acts = arg in ("-delete", "-exec", "-execdir", "-ok", "-okdir")
        if acts or arg in ("-o", "-or"):
            pruned = n < len(args) and not acts and "-prune" in args[max(n - 2, 0) : n]
            names = [] if pruned and args[n - 2] == ")" else names
            specific = [name for name in branch if name.strip("*")]
            names += [] if pruned else [name for name in specific if name != SOME][:1] or specific[:1] or ["*"]
            branch = []
            if acts:
                break
        elif arg in FIND_NAMES and not negated:
            branch.append("".join(args[n + 1 : n + 2]).removeprefix("./").removeprefix("*/"))
        elif (arg in FIND_FILTERS and not negated) or args[n : n + 2] == ["-type", "l"]:
            branch.append(SOME)
    return _searches(args[:end], names)


def split_fd(args: list[str]) -> tuple[list[str], list[str]]:
    """Return the arguments of fd's search, and the command that it runs on each result."""
    for n, arg in enumerate(args):
        if arg[:1] == "-" and arg[1:].lstrip("HIusigFaLp") in ("x", "X", "-exec", "-exec-batch"):
            end = [*args, ";"].index(";", n)
            return args[:n] + args[end + 1 :], args[n + 1 : end]
    return args, []


def found_by_fd(args: list[str]) -> list[str]:
    """Return globs for what fd selects. A pattern with literal text in it is taken for a name."""
    options = Options(args, FD_VALUED)
    pattern = "".join(options.operands[:1])
    has_literal = re.sub(r"\\[A-Za-z]|\[[^][]*\]|\{[\d,]*\}", "", pattern).strip("^$.*+?()|\\")
    name = pattern.strip("^$").replace("\\", "")
    narrowed = options.has(FD_FILTERS) or {"e", "empty", "l", "symlink"}.intersection(options.values("-t --type"))
    endings = [f"*.{ending}" for ending in options.values("-e --extension")]
    names = [name] if has_literal else endings or [SOME if narrowed else "*"]
    starts = options.operands[1:] + options.values("--search-path") or ["."]
    return _searches([os.path.join(*options.values("--base-directory")[-1:], start) for start in starts], names)


def _searches(starts: list[str], names: list[str]) -> list[str]:
    return [f"{start}/**/{name}" for start in starts[:100] or ["."] for name in names[:100]]


def listed_by(options: Options) -> list[str]:
    """Return globs for what ls or Get-ChildItem lists."""
    first = 1 if isinstance(options, WindowsOptions) else len(options.operands)  # the rest are filters
    starts = options.values("--path --literalpath") + options.operands[:first]
    names = options.values("--filter --include") + options.operands[first:]
    middle = "/**/" if options.has("--recurse") else "/"
    return [
        start if "*" in start and not names else start + middle + name
        for start in starts or ["."]
        for name in names or ["*"]
    ]
