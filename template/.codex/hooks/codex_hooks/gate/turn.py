"""Where a turn began, and what it has changed since. Paths are relative to the project's root."""

from __future__ import annotations

import os
import stat
import time
from types import SimpleNamespace

from ..core.paths import fold
from ..core.project import Project
from ..system import git
from .state import State, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

MAX_HASHED = 1_000_000  # a larger file is known by its size and time


class Tree(SimpleNamespace):
    """A fingerprint of everything that git sees."""

    head: str
    files: dict[str, str]  # uncommitted path -> stamp


class Turn(SimpleNamespace):
    id: str
    time: float
    is_open: bool  # until a Stop has finished with it
    tree: Tree | None  # None where git failed
    foreign: dict[
        str, str
    ]  # path -> stamp, for what the developer changed after an interruption
    inherited: list[str] | None = (
        None  # the uncommitted paths at the prompt that followed an interruption
    )


def snapshot(project: Project) -> Tree | None:
    try:
        status = git.status(project, untracked="all")
    except git.GitError:
        return None
    files = {}
    for path in _from_root(project, status.files):
        if not project.deadline.left():
            return None
        files[path] = stamp(project, path)
    return Tree(head=status.head, files=files)


def stamp(project: Project, path: str) -> str:
    path = os.path.join(project.root, path)
    try:
        info = os.lstat(path)
        if stat.S_ISDIR(
            info.st_mode
        ):  # a submodule: its files are listed by themselves
            return git.run(project, "rev-parse", "HEAD", folder=path, ok=(0, 128))[:12]
        if not stat.S_ISREG(info.st_mode) or info.st_size > MAX_HASHED:
            return f"{info.st_size}@{info.st_mtime_ns}"
        with open(path, "rb", buffering=0) as file:
            return digest(file.read()) + "x" * bool(info.st_mode & stat.S_IXUSR)
    except (OSError, git.GitError):
        return "gone"


def differences(
    project: Project, old: Tree, new: Tree, moved: Iterable[str] = ()
) -> set[str]:
    """Return the paths whose content differs, given those that HEAD moved. Staging changes nothing."""
    return {
        path
        for path in {*old.files, *new.files, *moved}
        if path not in old.files
        or old.files[path] != (new.files.get(path) or stamp(project, path))
    }


def load(state: State) -> Turn | None:
    record = state.load("turn")
    return (
        Turn(**{**record, "tree": record["tree"] and Tree(**record["tree"])})
        if record
        else None
    )


def begin(state: State, turn_id: str, end_of: Callable[[str], float]) -> None:
    """Record the turn's start, unless an unfinished turn has changes that no Stop has checked yet."""
    project, earlier = state.project, load(state)
    if not (earlier and earlier.is_open):
        _save(
            state,
            Turn(
                id=turn_id,
                time=time.time(),
                is_open=True,
                tree=snapshot(project),
                foreign={},
            ),
        )
    elif (
        earlier.id != turn_id
    ):  # it was interrupted; the same id would be a message sent mid-turn
        change, ended = Change(state), end_of(earlier.id)
        developers = {path for path in change.paths if _modified(project, path) > ended}
        if change.paths - developers:
            earlier.id, earlier.inherited = (
                turn_id,
                list(change.now.files if change.now else change.paths),
            )
            earlier.foreign.update({path: stamp(project, path) for path in developers})
            _save(state, earlier)
        else:
            close(state, turn_id, change.now, is_open=True)


def close(
    state: State, turn_id: str, tree: Tree | None, *, is_open: bool = False
) -> None:
    """End the turn. If another hook sends Codex back, the next Stop starts from here."""
    _save(
        state,
        Turn(id=turn_id, time=time.time(), is_open=is_open, tree=tree, foreign={}),
    )
    if edits := state.load("edits"):
        state.save(
            "earlier-edits", edits
        )  # other conversations may still be in their turns
        state.drop("edits")
    state.sweep()


def clean_at_start(state: State) -> Callable[[str], bool]:
    """Return a test for whether a path is known to have held nobody else's work when the turn began."""
    turn = load(state)
    if not (turn and turn.tree):
        return lambda _: False
    taken = set()
    for path in map(
        fold, (*turn.tree.files, *(turn.inherited or ()), *state.edits(turn.time)[1])
    ):
        while path and path not in taken:  # with its folders
            taken.add(path)
            path = path.rpartition("/")[0]
    return lambda path: fold(path) not in taken


class Change:
    """What the turn itself changed."""

    def __init__(self, state: State) -> None:
        self.project, turn = state.project, load(state)
        self.now = snapshot(self.project)
        self.start = turn.tree if turn else None
        self.certain = bool(
            turn
        )  # without a record of its start, all uncommitted work may be the turn's
        self.shared = False  # whether something other than the turn changed files too
        if not turn:
            self.paths = (
                set(self.now.files) if self.now else _modified_since(self.project, 0)
            )
            return
        try:
            changed, foreign = self._compare(self.start, self.now)
        except git.GitError:
            changed, foreign = _modified_since(self.project, turn.time), set()
        if changed:
            mine, others = state.edits(turn.time)
            foreign |= others - mine
            foreign |= {
                path
                for path, left in turn.foreign.items()
                if stamp(self.project, path) == left
            }
        self.paths, self.shared = (
            changed - foreign,
            bool(changed & foreign) or self.shared or bool(turn.foreign),
        )

    def _compare(
        self, start: Tree | None, now: Tree | None
    ) -> tuple[set[str], set[str]]:
        """Return the changed paths, and those that a pull or a switch of branch brought."""
        if not (start and now):
            raise git.GitError("no fingerprint")
        moved = set(
            _from_root(
                self.project, git.changed_between(self.project, start.head, now.head)
            )
        )
        own = git.committed_since(self.project, start.head) if moved else None
        brought = set() if own is None else moved - set(_from_root(self.project, own))
        self.shared = bool(brought)
        return differences(self.project, start, now, moved), brought - set(now.files)

    def touched(self, path: str) -> bool:
        """Tell whether the turn changed a file that a linter named, perhaps from a subfolder."""
        if path in self.paths or os.path.exists(os.path.join(self.project.root, path)):
            return path in self.paths
        return any(
            f"/{fold(changed)}".endswith(f"/{fold(path)}") for changed in self.paths
        )


def _save(state: State, turn: Turn) -> None:
    state.save("turn", {**vars(turn), "tree": turn.tree and vars(turn.tree)})


def _modified(project: Project, path: str) -> float:
    """Return when the file was changed; for a deleted one, when its folder was."""
    try:
        return os.lstat(os.path.join(project.root, path)).st_mtime
    except OSError:
        return _modified(project, os.path.dirname(path)) if path else 0


def _modified_since(project: Project, moment: float) -> set[str]:
    """Stand in for git where it fails. This misses deletions and hidden folders."""
    found = set()
    for folder, below, files in os.walk(project.root):
        below[:] = [
            name
            for name in below
            if name[0] != "." and name not in ("node_modules", "venv", "__pycache__")
        ]
        paths = (os.path.join(folder, file) for file in files)
        found |= {
            project.relative(path)
            for path in paths
            if _modified(project, path) >= moment
        }
    return found


def _from_root(project: Project, paths: Iterable[str]) -> Iterable[str]:
    """Convert git's paths, which start at the top of the repository."""
    if project.root == project.top:
        return paths
    return [project.relative(os.path.join(project.top, path)) for path in paths]
