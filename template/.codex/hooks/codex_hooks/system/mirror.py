"""A private copy of the work tree, for a check that insists on writing.

This runs inside the sandbox, so it can copy only what the check may read, and a link
that a check left in the copy leads nowhere that the check could not go.
"""

from __future__ import annotations

import json
import os
import shutil
import stat
import subprocess

from ..core.paths import common_dir_of, git_dir_of, read_bytes, within_any
from ..core.secret_files import is_secret
from . import files

MAX_IGNORED_FILE = 10_000_000  # a larger one is linked
ENVIRONMENTS = (".tox", ".nox")  # hold one in each folder, and write logs there
TOX_RECORD = ".tox-info.json"  # tox rebuilds an environment that is not where this says
LOGS = ("log", "tmp")
NEVER_LINKED = ("__pycache__", ".git", ".cache", ".tmp", ".vite", ".vite-temp")
ALWAYS_IGNORED = ("node_modules", ".venv", "__pycache__")
OUR_FILES = "**/.codex/hooks/codex_hooks/"
LISTING = ("ls-files", "-z", "--exclude-standard")


class Copy:
    """See Job in sandbox.py."""

    def __init__(self, description: str) -> None:
        fields = json.loads(description)
        self.folder: str = fields["folder"]
        self.source: str = fields["source"]
        self.program: str = fields["git"]
        self.is_stale: bool = fields["is_stale"]
        self.tools: str = fields["tools"]  # another checkout, with node_modules
        self.commit: str = fields["commit"]  # to copy in place of the work tree

    def git(self, *args: str, folder: str = "", check: bool = True) -> bytes:
        safely = ["--no-optional-locks", "-c", "core.fsmonitor="]
        return subprocess.run(
            [self.program, "-C", folder or self.folder, *safely, *args],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            check=check,
        ).stdout

    def listed(self, folder: str, *options: str) -> list[str]:
        where = []
        if not git_dir_of(folder):
            where = [f"--git-dir={self.folder}/.git", f"--work-tree={folder}"]
            options += tuple(f"--exclude={name}" for name in ALWAYS_IGNORED)
        found = os.fsdecode(self.git(*where, *LISTING, *options, folder=folder))
        return [path.rstrip("/") for path in found.split("\0") if path]

    def visible(self, folder: str) -> list[str]:
        """Return the files that git sees, also in submodules."""
        found = []
        for path in self.listed(folder, "-co"):
            inner = os.path.join(folder, path)
            if os.path.islink(inner) or os.path.isfile(inner):
                found.append(path)
            elif git_dir_of(inner):
                found += [f"{path}/{name}" for name in self.visible(inner)]
        return found


def refresh(description: str) -> None:
    """Bring the copy up to date. What it ignores stays, so its caches are warm."""
    copy = Copy(description)
    if not copy.is_stale:
        return
    _initialise(copy)
    wanted = copy.visible(copy.source)
    for path in set(copy.listed(copy.folder, "-co")).difference(wanted):
        _remove(os.path.join(copy.folder, path))
    for path in wanted:
        _copy(os.path.join(copy.source, path), os.path.join(copy.folder, path))
    for checkout in filter(None, (copy.tools, copy.source)):
        _lend_ignored(copy, checkout)
    copy.git("add", "-A", check=False)
    if copy.commit:
        copy.git("read-tree", "-u", "--reset", copy.commit)
    copy.git("rm", "-rqf", "--cached", f":(glob){OUR_FILES}**", check=False)


def print_and_revert_changes(description: str) -> None:
    copy = Copy(description)
    plainly = ["--no-color", "--no-ext-diff", "--no-renames", "--no-prefix", "-U0"]
    changes = copy.git("-c", "core.quotePath=false", "diff", *plainly, check=False)
    with open(1, "wb", closefd=False) as output:
        output.write(changes)
    if changes:
        copy.git("checkout", "-q", "--", ".", check=False)


def _initialise(copy: Copy) -> None:
    """Make the copy a repository that has the source's HEAD, and converts nothing."""
    own = os.path.join(copy.folder, ".git")
    os.makedirs(os.path.join(own, "info"), exist_ok=True)
    copy.git("init", "-q", "--template=")
    files.remove(os.path.join(own, "index.lock"))  # a killed run left it
    _write(own, "info/attributes", "* -text -filter -ident -working-tree-encoding\n")
    _write(own, "info/exclude", "\n".join([*ALWAYS_IGNORED, OUR_FILES]))
    theirs = git_dir_of(copy.source)
    if not theirs:
        return
    objects = os.path.join(common_dir_of(theirs), "objects")
    _write(own, "objects/info/alternates", objects + "\n")
    head = copy.git(
        "rev-parse", "-q", "--verify", "HEAD", folder=copy.source, check=False
    )
    if head:
        copy.git("update-ref", "--no-deref", "HEAD", head.decode().strip(), check=False)


def _write(folder: str, name: str, text: str) -> None:
    files.replace(os.path.join(folder, name), os.fsencode(text))


def _lend_ignored(copy: Copy, checkout: str) -> None:
    """Give the copy the dependencies and generated files that git does not see."""
    ignored = copy.listed(checkout, "-oi", "--directory")
    for path in ignored:
        is_wanted = checkout == copy.source or os.path.basename(path) in ALWAYS_IGNORED
        is_inside_another = within_any(os.path.dirname(path), ignored)
        if is_wanted and not is_inside_another:
            _lend(
                os.path.join(checkout, path), os.path.join(copy.folder, path), depth=0
            )


def _lend(source: str, target: str, depth: int) -> None:
    """A folder becomes one of links, so that workspace links stay within the copy."""
    name = os.path.basename(source)
    info = files.info(source)
    if not info or _is_rebuilt(source) or not os.access(source, os.R_OK):
        return
    is_folder = stat.S_ISDIR(info.st_mode)
    if is_folder and (not depth or name.startswith("@") or _is_environment(source)):
        for entry in os.listdir(source):
            _lend(os.path.join(source, entry), os.path.join(target, entry), depth + 1)
    elif is_folder or info.st_size > MAX_IGNORED_FILE or is_secret(source):
        _link(source, target)
    elif name == TOX_RECORD:
        _copy_with_new_folder(source, target)
    elif "cache" not in name or not os.path.exists(target):
        _copy(source, target)


def _copy_with_new_folder(source: str, target: str) -> None:
    old = os.fsencode(json.dumps(os.path.dirname(source)))
    new = os.fsencode(json.dumps(os.path.dirname(target)))
    _make_room(target)
    files.replace(target, read_bytes(source).replace(old, new))


def _is_rebuilt(path: str) -> bool:
    """Tell whether a tool writes there, so that the copy needs its own."""
    parent, name = os.path.split(path)
    if name in LOGS:
        return _is_environment(parent)
    return name in NEVER_LINKED or name.endswith("_cache")


def _is_environment(path: str) -> bool:
    return os.path.basename(os.path.dirname(path)) in ENVIRONMENTS


def _copy(source: str, target: str) -> None:
    info = files.info(source)
    if info and stat.S_ISLNK(info.st_mode):
        _link(os.readlink(source), target)
        return
    if not info or not stat.S_ISREG(info.st_mode):
        return
    if _signature(info) == _signature(files.info(target)):
        return
    _make_room(target)
    try:
        shutil.copyfile(source, target)
    except (PermissionError, FileNotFoundError):
        return  # the sandbox denies it, or it has just been deleted
    os.chmod(target, stat.S_IMODE(info.st_mode))
    os.utime(target, ns=(info.st_atime_ns, info.st_mtime_ns))


def _signature(info: os.stat_result | None) -> tuple[int, ...]:
    return (info.st_mode, info.st_size, info.st_mtime_ns) if info else ()


def _link(destination: str, target: str) -> None:
    if os.path.islink(target) and os.readlink(target) == destination:
        return
    _make_room(target)
    if os.name == "nt" and os.path.isdir(destination):  # a symlink needs privileges
        words = ["cmd", "/c", "mklink", "/j", target, destination]
        subprocess.run(words, capture_output=True, check=False)
    elif os.name != "nt":
        os.symlink(destination, target)


def _make_room(target: str) -> None:
    _remove(target)
    os.makedirs(os.path.dirname(target), exist_ok=True)


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path, ignore_errors=True)
    files.remove(path)
