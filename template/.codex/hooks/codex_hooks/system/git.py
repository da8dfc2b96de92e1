"""Read-only questions to git. They take no lock, and run no program of a repository's.

Paths are git's: from the top of the repository that is asked.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cache, cached_property

from ..core.paths import find_program, git_dir_of, read_bytes
from ..core.project import Project
from ..core.records import Record
from .capture import Captured, start

STATUS = """
status --porcelain=v2 -z --branch --no-ahead-behind --no-renames
--ignore-submodules=dirty
""".split()
FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
MARKED_ENTRY = rb"\0[a-zS] ([^\0]+)"
UNTRACKED = "??"
IN_CONFLICT = "UU"
LFS = ("git-lfs clean -- %f", "git-lfs filter-process")
MAX_MESSAGE = 200
UNFINISHED = -1  # in place of an exit code


class GitError(Exception):
    """Git is missing, too slow, or refused."""


class Status(Record):
    branch: str  # "" when detached
    heads: dict[str, str]  # by folder, for inner repositories too; "" with no commit
    files: dict[str, str]  # path -> git's two status letters


class Question:
    """Git starts work on it at once."""

    def __init__(self, project: Project, args: Sequence[str], folder: str) -> None:
        self._project = project
        program = find_program("git", project.system_path)
        if not program:
            raise GitError("git is not on PATH")
        environment = {
            **os.environ,
            "PATH": os.pathsep.join(project.system_path),
            "GIT_NO_LAZY_FETCH": "1",
        }
        safely = ["--no-optional-locks", "-c", "core.fsmonitor="]
        words = [program, "-C", folder or project.top, *safely, *args]
        try:
            self._wait = start(words, environment)
        except OSError as error:
            raise GitError(error.strerror) from None

    @cached_property
    def _done(self) -> Captured:
        try:
            return self._wait(self._project.deadline.left())
        except OSError as error:
            cause = error.strerror or "git took too long"
            return Captured(code=UNFINISHED, out=b"", errors=cause.encode())

    def answer(self, ok: Sequence[int]) -> bytes:
        done = self._done
        if done.code in ok:
            return done.out
        message = done.errors.decode(errors="replace").strip().partition("\n")[0]
        message = message.replace(self._project.top, ".")[:MAX_MESSAGE]
        raise GitError(message or f"git exited with {done.code}")


def output(
    project: Project, *args: str, folder: str = "", ok: Sequence[int] = (0,)
) -> bytes:
    return Question(project, args, folder).answer(ok)


def run(
    project: Project, *args: str, folder: str = "", ok: Sequence[int] = (0,)
) -> str:
    return os.fsdecode(output(project, *args, folder=folder, ok=ok))


def paths(project: Project, *args: str, folder: str = "") -> list[str]:
    """Run a command that was given -z."""
    return [path for path in run(project, *args, folder=folder).split("\0") if path]


def status(project: Project, untracked: str, folder: str = "") -> Status:
    """Return the uncommitted files, also of submodules and nested repositories."""
    folder = folder or project.top
    options = [*_no_filters(project, folder), *STATUS, f"-u{untracked}"]
    found = _read_status(paths(project, *options, folder=folder))
    # Left to itself, git would enter a submodule with that one's filters switched on.
    for path in _inner_repositories(folder, found.files):
        try:
            inner = status(project, untracked, os.path.join(folder, path))
        except GitError:
            continue  # someone else's clone, say: the rest of the answer still holds
        for name, code in inner.files.items():
            found.files[f"{path}/{name}"] = code
        for name, head in inner.heads.items():
            found.heads[f"{path}/{name}".rstrip("/")] = head
    return found


def _read_status(records: list[str]) -> Status:
    headers = {}
    files: dict[str, str] = {}
    for record in records:
        kind = record[0]
        if kind == "#":
            _, name, value = record.split(" ", 2)
            headers[name] = value
            continue
        path = record.split(" ", FIELDS_BEFORE_PATH[kind])[-1]
        if path in files:  # `git rm --cached` is listed twice
            files[path] = files[path][0] + "?"
        else:
            files[path] = {"?": UNTRACKED, "u": IN_CONFLICT}.get(kind, record[2:4])
    return Status(
        branch=headers["branch.head"].replace("(detached)", ""),
        heads={"": headers["branch.oid"].replace("(initial)", "")},
        files=files,
    )


def _inner_repositories(folder: str, files: dict[str, str]) -> list[str]:
    names = {path[:-1] for path in files if path.endswith("/")}
    modules = os.fsdecode(read_bytes(os.path.join(folder, ".gitmodules")))
    for line in modules.splitlines():
        key, _, value = line.partition("=")
        if key.strip() == "path":
            names.add(value.strip('\t "'))
    return sorted(name for name in names if _is_repository_in(folder, name))


def _is_repository_in(folder: str, name: str) -> bool:
    inner = os.path.normpath(os.path.join(folder, name))
    is_inside = inner.startswith(folder + os.sep) and not os.path.islink(inner)
    return is_inside and bool(git_dir_of(inner))


def prepare_status(project: Project) -> None:
    """Let git answer what status() asks first, while the caller does other work."""
    try:
        _ask_for_filters(project, project.top)
    except GitError:
        pass  # status() will say why


@cache
def _ask_for_filters(project: Project, folder: str) -> Question:
    question = ["config", "-z", "--get-regexp", r"^filter\..*\.(clean|process)$"]
    return Question(project, question, folder)


def _no_filters(project: Project, folder: str) -> list[str]:
    """Return options that switch off content filters, which may be scripts here.

    Git LFS stays on, unless the model or a stranger could have given it extensions.
    """
    found = os.fsdecode(_ask_for_filters(project, folder).answer(ok=(0, 1)))
    may_use_lfs = folder == project.top and project.is_trusted
    options = []
    for entry in filter(None, found.split("\0")):
        key, _, command = entry.partition("\n")
        if "=" in key:
            raise GitError("a content filter has = in its name, and cannot be disabled")
        if not (may_use_lfs and command in LFS):
            name = key.rpartition(".")[0]
            options += ["-c", f"{key}=", "-c", f"{name}.required=false"]
    return options


def commit_of(project: Project, name: str) -> str:
    """Return the commit that a name stands for, or ""."""
    if name.startswith((".", "-")):
        return ""
    try:
        question = ["rev-parse", "--verify", "--quiet", f"{name}^{{commit}}"]
        return run(project, *question, ok=(0, 1)).strip()
    except (GitError, ValueError):  # ValueError: no program can be given this name
        return ""


def changed_between(project: Project, folder: str, old: str, new: str) -> list[str]:
    """Return the paths that differ between two commits. Either may be ""."""
    if old == new:
        return []
    listing = ["-r", "-z", "--name-only"]
    if old and new:
        return paths(project, "diff-tree", *listing, old, new, folder=folder)
    return paths(project, "ls-tree", *listing, old or new, folder=folder)


def files_named(project: Project, names: Sequence[str]) -> list[str]:
    """Return the files below the root that git sees and that have one of the names."""
    globs = [f":(glob)**/{name}" for name in names]
    listing = ["ls-files", "-z", "-co", "--exclude-standard"]
    return paths(project, *listing, "--", *globs, folder=project.root)


def overlooked(project: Project) -> list[str]:
    """Return the files marked assume-unchanged or skip-worktree: status omits them."""
    listing = output(project, "ls-files", "-vz")
    marked = re.findall(MARKED_ENTRY, b"\0" + listing)
    return list(map(os.fsdecode, marked))


def ignored_in(project: Project, path: str) -> list[str]:
    """Return the ignored files, and the ignored folders with a / after each."""
    listing = ["ls-files", "-z", "-oi", "--exclude-standard", "--directory"]
    return paths(project, "--literal-pathspecs", *listing, "--", path)


def ignored_folders(project: Project) -> list[str]:
    return [path[:-1] for path in ignored_in(project, ".") if path.endswith("/")]
