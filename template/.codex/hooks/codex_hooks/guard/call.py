"""One program call, and what can be known of its input and output without running it."""

from __future__ import annotations

import os

from .options import Options, WindowsOptions
from .shell import POSIX, POWERSHELL, unescape

UNKNOWN = "\x01"  # stands in a word for a value that only running the command would give
MAX_PATH = 4096
ECHO = {"echo", "printf", "write-output", "write-host"}
PASS_LINES_ON = {
    "grep",
    "egrep",
    "sort",
    "uniq",
    "head",
    "tail",
    "tee",
    "cat",
    "select-object",
    "sort-object",
    "select",
}
WHERE = {"where-object", "where", "?"}
LIST_FOLDER = {"get-childitem", "gci", "ls", "dir"}
FIND_NAMES = {"-name", "-iname", "-path", "-ipath", "-wholename"}
FIND_FILTERS = {
    *("-regex", "-iregex", "-empty", "-size", "-newer", "-newermt", "-mtime", "-mmin", "-atime", "-amin"),
    *("-ctime", "-cmin", "-xtype", "-lname", "-inum", "-samefile", "-perm", "-user", "-nouser"),
}
SOME = "some-files"  # a name for whatever a filter selects


class Call:
    def __init__(self, words: list[str], cwd: str, dialect: str, source: Call | None) -> None:
        self.cwd, self.dialect = cwd, dialect
        self.source = source  # piped into this call
        self.sink: Call | None = None  # takes this call's output: through a pipe, as an argument, or as its wrapper
        self.inner: Call | None = None  # what a wrapper runs
        self.redirects: list[tuple[str, str]] = []
        self.set_words(words)

    def set_words(self, words: list[str]) -> None:
        self.words, self.args = words, words[1:]
        self.name = program(words[0]) if words else ""

    def starts(self, words: list[str], cwd: str = "") -> Call:
        """Return a call that this one makes."""
        call = Call(words, locate(cwd, self) if cwd else self.cwd, self.dialect, self.source)
        call.redirects = [redirect for redirect in self.redirects if redirect[0].startswith("<")]
        return call

    def stdin(self) -> str:
        """Return the text that the call reads, as far as it is known."""
        documents = [text for operator, text in self.redirects if operator == "<<<"]
        return documents[-1] if documents else "\n".join(self.source.output()) if self.source else UNKNOWN

    def output(self) -> list[str]:
        """Return what the call prints. A list of files is given as globs, in which ** means a search."""
        name, args = self.name, self.args
        if name == "find":
            return found_by(args)
        if self.inner:
            return self.inner.output()
        if name in ECHO:
            words = [arg for arg in args if arg not in ("-e", "-n", "--")]
            words = words[1:] if name == "printf" and words[1:] and "%" in words[0] else words
            return [unescape(" ".join(words)) if name == "printf" or "-e" in args else " ".join(words)]
        if name in ("pwd", "get-location"):
            return [self.cwd]
        if name == "mktemp":
            options = Options(args, "-p --suffix")
            folder = "".join(options.values("-p --tmpdir")[-1:]) or "/tmp"
            return [options.operands[0] if options.operands and not options.given[1:] else f"{folder}/{SOME}"]
        if name == "git" and args == ["rev-parse", "--show-toplevel"]:
            return [top_of(self.cwd)]
        if name in ("which", "command", "realpath", "resolve-path", "get-item", "get-command") and args:
            return [args[-1]]
        if name in ("date", "uname", "whoami"):
            return [SOME]
        if self.dialect == POWERSHELL and name in LIST_FOLDER:
            return listed_by(WindowsOptions(args, switches=False))
        if name == "join-path":
            return ["/".join(arg for arg in args if arg[:1] != "-")]
        if name in WHERE and self.source:
            return [f"{path.rstrip('*')}{SOME}" if path.endswith("*") else path for path in self.source.output()]
        if name in PASS_LINES_ON and (name != "cat" or args in ([], ["-"])):
            return [self.stdin()] if self.redirects or not self.source else self.source.output()
        is_text = self.dialect == POWERSHELL and self.words and not self.source  # 'a', 'b' | ...
        return self.words if is_text and (" " in self.words[0] or not _is_command(self)) else [UNKNOWN]


def _is_command(call: Call) -> bool:
    """Tell a PowerShell command from a list of strings, now that the quotes are gone."""
    verb, _, noun = call.words[0].partition("-")
    return (verb.istitle() and noun[:1].isupper()) or verb == "get" or call.name in ("git", "gc", "type", "npm")


def program(word: str) -> str:
    """Return a program's name without its folder, letter case or Windows suffix."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().lstrip("@")
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat", ".com", ".ps1")) else name


def locate(path: str, call: Call) -> str:
    """Return a path from the call's folder. `..` stays in it, as it may follow a symlink."""
    has_drive = path[1:2] == ":" and path[0].isalpha() and path[2:3] in ("", "/", "\\")
    if call.dialect != POSIX or has_drive:
        path = path.replace("\\", "/")
    if path.startswith("~"):
        head, slash, rest = path.partition("/")
        path = (
            {"~": os.path.expanduser("~"), "~+": call.cwd, "~-": UNKNOWN}.get(head, f"/home/{head[1:]}") + slash + rest
        )
    elif has_drive and os.sep == "/":
        path = f"/{path}"  # somewhere else, on a system that has no drives
    path = path if path.startswith(UNKNOWN) else os.path.join(call.cwd, path)
    return path if len(path) <= MAX_PATH else UNKNOWN


def top_of(folder: str) -> str:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return UNKNOWN
    return folder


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
            specific = [name for name in branch if name.strip("*")]
            names += [] if pruned else [name for name in specific if name != SOME][:1] or specific[:1] or ["*"]
            branch = []
            if acts:
                break
        elif arg in FIND_NAMES and not negated:
            branch.append("".join(args[n + 1 : n + 2]).removeprefix("./").removeprefix("*/"))
        elif (arg in FIND_FILTERS and not negated) or args[n : n + 2] == ["-type", "l"]:
            branch.append(SOME)
    return [f"{start}/**/{name}" for start in (args[:end] or ["."])[:100] for name in names[:100]]


def listed_by(options: Options) -> list[str]:
    """Return globs for what Get-ChildItem lists."""
    starts = options.values("--path --literalpath") + options.operands[:1]
    names = options.values("--filter --include") + options.operands[1:]
    middle = "/**/" if options.has("--recurse") else "/"
    return [
        start if "*" in start and not names else start + middle + name
        for start in starts or ["."]
        for name in names or ["*"]
    ]
