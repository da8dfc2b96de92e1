"""Before each tool call: note what it may change, and keep what it would replace."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Sequence

from ..core.access import MOVE, TOUCH, UNKNOWN, Access
from ..core.paths import within
from ..system import files
from .memory import Memory
from .records import Copy, Deed

FIRST_EDIT_PATIENCE = 2  # seconds
MAX_COPIES = 200  # for one call; the checkpoint has the rest as of the prompt


def record(
    memory: Memory,
    accesses: Sequence[Access],
    opaque_in: Sequence[str],
    stash_steps: Sequence[str],
    agent: str,
) -> None:
    project = memory.project
    writes = [access for access in accesses if _changes_something(access)]
    if any(_is_vague(access.path) for access in writes):
        opaque_in = [*opaque_in, project.root]
    writes = [access for access in writes if not _is_vague(access.path)]
    paths = list(dict.fromkeys(access.path for access in writes))
    inside = [path for path in paths if within(path, project.top)]
    if not (paths or opaque_in):
        return
    if inside:
        _let_baseline_finish(memory)
    deed = Deed(
        time=time.time(),
        wrote=list(map(project.relative, paths)),
        moved=[project.relative(each.path) for each in writes if each.effect == MOVE],
        copies=copies(memory, inside[:MAX_COPIES]),
        opaque_in=list(dict.fromkeys(opaque_in)),
        stash_steps=stash_steps,
        agent=agent,
    )
    memory.add_deed(deed)


def _changes_something(access: Access) -> bool:
    if access.path.startswith(("/dev/", "/proc/")):
        return False
    return access.effect != TOUCH or not os.path.isdir(access.path)


def _is_vague(path: str) -> bool:
    return UNKNOWN in path or "*" in path


def _let_baseline_finish(memory: Memory) -> None:
    """The turn's first edit waits a moment for a quick lint of the tree as it was."""
    if not memory.quick_lint_may_be_running():
        return
    if not any(deed.wrote for deed in memory.deeds() or ()):
        patience = min(FIRST_EDIT_PATIENCE, memory.project.deadline.left())
        memory.lock_background(patience).release()


def copies(memory: Memory, paths: Sequence[str]) -> list[Copy]:
    found = (_copy(memory, path) for path in paths)
    return list(filter(None, found))


def _copy(memory: Memory, path: str) -> Copy | None:
    relative = memory.project.relative(path)
    info = files.info(path)
    if not info:
        return Copy(path=relative, name="", mode=0, modified=0)
    if stat.S_ISDIR(info.st_mode):
        return None
    from . import keeping

    if not keeping.allows(memory.project, path, info):
        return None
    name = memory.new_pack_name()
    content = files.content(path, info)
    if content is None or not memory.checkpoints.put(name, content):
        return None
    modified = files.changed_at(info)
    return Copy(path=relative, name=name, mode=info.st_mode, modified=modified)
