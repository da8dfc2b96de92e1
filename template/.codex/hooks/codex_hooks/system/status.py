"""Which files are uncommitted, as git sees it and beyond."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from ..core.paths import git_dir_of, read_bytes
from ..core.project import Project
from ..core.records import Record
from . import files, filters, git, history

STATUS = """
status --porcelain=v2 -z --branch --no-ahead-behind --no-renames
--ignore-submodules=dirty
""".split()
FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
MARKED_ENTRY = rb"\0[a-zS] ([^\0]+)"
UNTRACKED = "??"
IN_CONFLICT = "UU"


class Status(Record):
    branch: str  # "" when detached
    heads: dict[str, str]  # by folder, for inner repositories too; "" with no commit
    files: dict[str, str]  # path -> git's two status letters
    ignored: list[str]  # if asked for; a folder ends in /, and stands for all in it


def read(
    project: Project, untracked: str, folder: str = "", *, with_ignored: bool = False
) -> Status:
    """Return the uncommitted files, also of submodules and nested repositories."""
    folder = folder or project.top
    options = [*filters.switched_off(project, folder), *STATUS, f"-u{untracked}"]
    if with_ignored:
        options.append("--ignored=matching")
    found = _parse(git.paths(project, *options, folder=folder))
    # Left to itself, git would enter a submodule with that one's filters switched on.
    for path in _inner_repositories(folder, found.files):
        try:
            inner = read(project, untracked, os.path.join(folder, path))
        except git.GitError:
            continue  # someone else's clone, say: the rest of the answer still holds
        for name, code in inner.files.items():
            found.files[f"{path}/{name}"] = code
        for name, head in inner.heads.items():
            found.heads[f"{path}/{name}".rstrip("/")] = head
    return found


def _parse(records: list[str]) -> Status:
    headers = {}
    files: dict[str, str] = {}
    ignored = []
    for record in records:
        kind = record[0]
        if kind == "!":
            ignored.append(record.removeprefix("! "))
            continue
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
        ignored=ignored,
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


def overlooked(project: Project) -> list[str]:
    """Return the files that may hold uncommitted work although status omits them.

    They are marked assume-unchanged or skip-worktree, or a filter strips them.
    """
    listing = git.output(project, "ls-files", "-vz")
    found = list(map(os.fsdecode, re.findall(MARKED_ENTRY, b"\0" + listing)))
    for name in filters.one_way(project):
        found += _stripped_by(project, name)
    return [path for path in found if os.path.lexists(f"{project.top}/{path}")]


def _stripped_by(project: Project, name: str) -> Iterator[str]:
    head = git.commit_of(project, "HEAD")
    if not head:
        return
    paths = git.paths(project, "ls-files", "-z", f":(attr:filter={name})")
    for path, blob in history.blobs(project, project.top, head, paths).items():
        info = files.info(f"{project.top}/{path}")
        if info and info.st_size != blob.size:
            yield path
