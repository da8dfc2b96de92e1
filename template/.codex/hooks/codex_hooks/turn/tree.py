"""Takes the fingerprint of a work tree, and compares two."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterable

from ..core.digest import long_digest
from ..core.project import Project
from ..core.secret_files import is_secret
from ..system import files, filters, git, status
from . import keeping
from .memory import Memory
from .records import GONE, Tree, Version
from .vault import Vault, stamp_of

SETTLED = 2  # seconds; until then a file can change again and keep its times
MAX_HASHED = 10 * keeping.MEGABYTE  # a larger file is known by its size and time
SKIPPED_FOLDERS = ("node_modules", "venv", "__pycache__", "target")


class Stamper:
    """Gives files their stamps. With a vault, it keeps their content too."""

    def __init__(self, memory: Memory, vault: Vault | None = None) -> None:
        self._memory = memory
        self._root = memory.project.root + os.sep
        self._vault = vault
        self._known = memory.known_stamps()
        self._seen: dict[str, str] = {}
        self._settled_before = time.time() - SETTLED
        self.too_big: list[str] = []
        self.ignored_secrets: list[str] = []

    def stamp(self, path: str) -> str:
        """Return "" for a folder that is a repository: it has stamps of its own."""
        info = files.info(self._root + path)
        if not info:
            return GONE
        if stat.S_ISDIR(info.st_mode):
            return "" if os.path.exists(f"{self._root}{path}/.git") else GONE
        signature = _signature(info)
        stamp = self._known.get(signature)
        if not stamp or (self._vault and not self._vault.has(stamp)):
            stamp = self._read(path, info)
        if files.changed_at(info) < self._settled_before:
            self._seen[signature] = stamp
        return stamp

    def _read(self, path: str, info: os.stat_result) -> str:
        full = self._root + path
        outline = f"{info.st_mode:o}-{info.st_ino}-{info.st_size}-{info.st_mtime_ns}"
        if keeping.is_private(self._memory.project, full):
            return outline
        vault = self._vault if self._has_room(path, info) else None
        is_large = info.st_size > MAX_HASHED
        if is_large and not vault:
            return outline
        content = files.content(full, info)
        if content is None:
            return outline
        stamp = outline if is_large else stamp_of(content, info.st_mode)
        if vault:
            vault.keep(stamp, content)
        return stamp

    def _has_room(self, path: str, info: os.stat_result) -> bool:
        if not self._vault:
            return False
        fits = info.st_size <= keeping.MAX_FILE
        if info.st_size > MAX_HASHED:  # large files must not crowd out small ones
            fits &= self._memory.project.deadline.left() > SETTLED
            fits &= self._vault.added < keeping.MAX_NEW_PER_PROMPT / 2
        if fits and self._vault.added < keeping.MAX_NEW_PER_PROMPT:
            return True
        self.too_big.append(path)
        return False

    def stamp_again(self, path: str) -> str:
        """For a path that git did not just list: a folder above may now be a link."""
        folder = os.path.dirname(self._memory.project.absolute(path))
        return self.stamp(path) if os.path.realpath(folder) == folder else GONE

    def snapshot(self) -> Tree | None:
        """Return None where git fails, or time runs out."""
        project = self._memory.project
        try:
            state = status.read(project, "all", with_ignored=bool(self._vault))
            overlooked = from_root(project, self._overlooked())
        except git.GitError:
            return None
        ignored = from_root(project, [path for path in state.ignored if ".env" in path])
        self.ignored_secrets = [
            path for path in ignored if is_secret(self._root + path)
        ]
        stamps = {}
        for path, code in zip(from_root(project, state.files), state.files.values()):
            if not project.deadline.left():
                return None
            stamp = self.stamp_again(path) if "D" in code else self.stamp(path)
            if stamp:
                stamps[path] = stamp
        for path in overlooked:  # last, so that they crowd no other work out
            stamp = self.stamp_again(path)
            if stamp not in ("", GONE):
                stamps[path] = stamp
        heads = dict(zip(from_root(project, state.heads), state.heads.values()))
        rows = sorted(f"{path}\0{stamp}" for path, stamp in {**heads, **stamps}.items())
        return Tree(id=long_digest("\0".join(rows)), heads=heads, stamps=stamps)

    def _overlooked(self) -> list[str]:
        project = self._memory.project
        index = files.info(os.path.join(project.git_dir, "index"))
        if not index:
            return []
        key = " ".join([_signature(index), *filters.one_way(project)])
        paths = self._memory.overlooked(key)
        if paths is None:
            paths = status.overlooked(project)
            self._memory.save_overlooked(key, paths)
        return paths

    def remember(self) -> None:
        if self._seen != self._known:
            self._memory.save_known_stamps(self._seen)


def _signature(info: os.stat_result) -> str:
    return f"{info.st_ino}-{info.st_size}-{info.st_mtime_ns}-{info.st_ctime_ns}"


def from_root(project: Project, paths: Iterable[str]) -> list[str]:
    """Convert git's paths, which start at the top of the repository."""
    if project.root == project.top:
        return list(paths)
    return [project.relative(os.path.join(project.top, path)) for path in paths]


def moved_by_head(project: Project, old: Tree, new: Tree) -> set[str]:
    found = set()
    for name in old.heads.keys() & new.heads.keys():
        folder = project.absolute(name)
        for path in git.changed_between(
            project, folder, old.heads[name], new.heads[name]
        ):
            found.add(project.relative(os.path.join(folder, path)))
    return found - old.heads.keys()


def differences(project: Project, old: Tree, new: Tree) -> set[str]:
    """Return the paths that may differ. Staging changes nothing."""
    if old.id == new.id:
        return set()
    listed = old.stamps.keys() | new.stamps.keys()
    found = {path for path in listed if old.stamps.get(path) != new.stamps.get(path)}
    return found | (moved_by_head(project, old, new) - listed)


def changed_since(memory: Memory, old: Tree, now: Tree) -> dict[str, str]:
    """Return the new stamp of each file that differs. Committing changes nothing."""
    paths = differences(memory.project, old, now)
    if not paths:
        return {}
    stamper = Stamper(memory)
    changed = {}
    for path in paths:
        stamp = now.stamps.get(path) or stamper.stamp_again(path)
        if stamp not in ("", old.stamps.get(path)):
            changed[path] = stamp
    return changed


def version_in(project: Project, tree: Tree, path: str) -> Version:
    if path in tree.stamps:
        return Version(stamp=tree.stamps[path])
    repository = project.relative(project.top)
    for name in sorted(tree.heads):
        if path.startswith(f"{name}/") and name.strip("./"):
            repository = name
    commit = tree.heads.get(repository)
    if not commit:
        return Version(stamp=GONE)
    return Version(repository=repository, commit=commit)


def changed_at(project: Project, path: str, since: float) -> float:
    """Return when a file changed. If it is gone, or older, its folders tell."""
    info = files.info(project.absolute(path))
    moment = files.changed_at(info) if info else 0
    if moment >= since or not path.strip("./"):
        return moment
    return changed_at(project, os.path.dirname(path), since)


def modified_since(project: Project, moment: float) -> list[str]:
    """Stand in for git where it fails. This misses deletions and hidden folders."""
    found = []
    for folder, below, names in os.walk(project.root):
        below[:] = filter(_may_hold_source, below)
        for name in names:
            path = os.path.join(folder, name)
            info = files.info(path)
            if info and info.st_mtime >= moment:
                found.append(project.relative(path))
    return found


def _may_hold_source(name: str) -> bool:
    is_hidden = name.startswith(".")
    return not is_hidden and name not in SKIPPED_FOLDERS
