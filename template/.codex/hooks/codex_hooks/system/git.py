"""Read-only questions to git. They take no lock, and run no program that a repository names."""

from __future__ import annotations

import os
import re
import subprocess
from functools import cache
from types import SimpleNamespace

from ..core.paths import find_program, git_dir_of
from ..core.project import Project

STATUS = "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --ignore-submodules=dirty"
FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class GitError(Exception):
    """Git is missing, too slow, or refused."""


class Status(SimpleNamespace):
    head: str  # "" before the first commit
    branch: str  # "" when detached
    files: dict[
        str, str
    ]  # path from the top -> git's two status letters; "??" untracked, "UU" in conflict


def run(
    project: Project, *args: str, folder: str = "", ok: tuple[int, ...] = (0,)
) -> str:
    path = project.system_path
    program = find_program("git", path)
    if not program:
        raise GitError("git is not on PATH")
    try:
        done = subprocess.run(
            [program, "--no-optional-locks", "-c", "core.fsmonitor=", *args],
            cwd=folder or project.top,
            env={**os.environ, "PATH": os.pathsep.join(path), "GIT_NO_LAZY_FETCH": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=project.deadline.left(),
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(getattr(error, "strerror", "git took too long")) from None
    if done.returncode not in ok:
        message = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(
            message.replace(project.top, ".")[:200]
            or f"git exited with {done.returncode}"
        )
    return os.fsdecode(done.stdout)


def status(project: Project, untracked: str, folder: str = "") -> Status:
    """Return the uncommitted files, also those inside submodules and nested repositories."""
    folder = folder or project.top
    output = run(
        project,
        *_no_filters(project, folder),
        *STATUS.split(),
        f"-u{untracked}",
        folder=folder,
    )
    headers: dict[str, str] = {}
    files: dict[str, str] = {}
    for record in output.split("\0"):
        if record.startswith("# "):
            name, _, headers[name] = record[2:].partition(" ")
        elif record:
            path = record.split(" ", FIELDS_BEFORE_PATH[record[0]])[-1]
            code = {"?": "??", "u": "UU"}.get(record[0], record[2:4])
            files[path] = (
                files[path][0] + "?" if path in files else code
            )  # `git rm --cached` is listed twice
    # Left to itself, git would enter each submodule with that submodule's own filters switched on.
    for path in {
        *_submodules(folder),
        *(path[:-1] for path in files if path.endswith("/")),
    }:
        inner = os.path.normpath(os.path.join(folder, path))
        if (
            inner.startswith(folder + os.sep)
            and not os.path.islink(inner)
            and git_dir_of(inner)
        ):
            try:
                files.update(
                    {
                        f"{path}/{name}": code
                        for name, code in status(
                            project, untracked, inner
                        ).files.items()
                    }
                )
            except GitError:
                continue  # someone else's clone, say: the rest of the answer still holds
    head, branch = headers["branch.oid"], headers["branch.head"]
    return Status(
        head="" if head == "(initial)" else head,
        branch="" if branch == "(detached)" else branch,
        files=files,
    )


@cache
def _no_filters(project: Project, folder: str) -> list[str]:
    """Return options that switch off content filters, since one may be a script in the work tree.

    Git LFS stays on, except in an inner repository, whose LFS extensions the model could have configured.
    """
    found = run(
        project,
        "config",
        "-z",
        "--get-regexp",
        r"^filter\..*\.(clean|process)$",
        folder=folder,
        ok=(0, 1),
    )
    options = []
    for key, _, command in (
        entry.partition("\n") for entry in found.split("\0") if entry
    ):
        if "=" in key:
            raise GitError(
                "a content filter has = in its name, so it cannot be switched off"
            )
        if folder != project.top or command not in (
            "git-lfs clean -- %f",
            "git-lfs filter-process",
        ):
            options += [
                "-c",
                f"{key}=",
                "-c",
                f"{key.rpartition('.')[0]}.required=false",
            ]
    return options


def _submodules(folder: str) -> list[str]:
    path = os.path.join(folder, ".gitmodules")
    if not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        return [
            name.strip('\r\t "')
            for name in re.findall(r"(?m)^[ \t]*path *=(.*)", os.fsdecode(file.read()))
        ]


def changed_between(project: Project, old: str, new: str) -> set[str]:
    """Return the paths that differ between two commits. Either may be "", for no commit."""
    if old == new:
        return set()
    command = ["diff-tree", old, new] if old and new else ["ls-tree", old or new]
    return set(
        run(project, command[0], "-r", "-z", "--name-only", *command[1:]).split("\0")
    ) - {""}


def committed_since(project: Project, old: str) -> set[str] | None:
    """Return the paths committed here since HEAD was `old`, not pulled or checked out. None if unknown."""
    reflog = run(
        project,
        "log",
        "-g",
        "-n200",
        "--no-show-signature",
        "--format=%H %gs",
        "HEAD",
        "--",
        ok=(0, 128),
    )
    own: list[str] = []
    for line in reflog.splitlines():
        commit, _, action = line.partition(" ")
        if commit == old:
            show = [
                "show",
                "--no-show-signature",
                "--no-renames",
                "--format=",
                "--name-only",
                "-z",
                *own,
                "--",
            ]
            return set(run(project, *show).split("\0")) if own else set()
        if action.startswith(("commit", "revert", "cherry-pick", "am:")):
            own.append(commit)
    return None


def commit_of(project: Project, name: str) -> str:
    """Return the commit that a name stands for, or ""."""
    if name.startswith((".", "-")):
        return ""
    try:
        words = ("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
        return run(project, *words, ok=(0, 1)).strip()
    except (GitError, ValueError):  # ValueError: no program can be given this name
        return ""
