"""Beginning and ending a turn: the checkpoint, and the point that undoes it."""

from __future__ import annotations

import time

from ..core.text import names
from ..system import git, history
from . import keeping
from .memory import Memory
from .records import Deed, Tree, Turn
from .tree import Stamper
from .vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .change import Change


def begin(memory: Memory, turn_id: str) -> str:
    """Take the checkpoint. Return what the user should know about it, or ""."""
    with memory.lock_checkpoints():
        earlier = memory.turn()
        if earlier and earlier.is_open and earlier.id == turn_id:
            _keep_saves(memory, earlier)  # a message sent in the middle of the turn
            return ""
        unchecked = _unchecked_change(memory, earlier) if earlier else None
        moment = time.time()
        vault = Vault(memory)
        stamper = Stamper(memory, vault)
        tree = stamper.snapshot()
        vault.flush()
        stamper.remember()
        memory.start_journal()
        turn = _turn(memory, turn_id, moment, tree, unchecked)
        memory.save_turn(turn.but(ignored_secrets=stamper.ignored_secrets))
    if vault.failed and memory.first_time("no checkpoint"):
        return (
            "The checkpoint could not be written, so `undo` may not restore this turn."
        )
    too_big = [path for path in stamper.too_big if memory.first_time(f"big {path}")]
    return _about_too_big(too_big) if too_big else ""


def _about_too_big(paths: list[str]) -> str:
    return (
        f"Too big for the checkpoint, so `undo` cannot bring back: {names(paths)}. "
        f"It keeps files of up to {keeping.MAX_FILE // keeping.MEGABYTE} MB, and "
        f"{keeping.MAX_NEW_PER_PROMPT // keeping.MEGABYTE} MB for each prompt."
    )


def _unchecked_change(memory: Memory, earlier: Turn) -> Change | None:
    """Return what an interrupted turn, or a subagent that outlived one, has left."""
    if not (earlier.carried or has_acted(memory, earlier)):
        return None
    from . import change, points

    found = change.measure(memory, is_abandoned=True)
    points.save(memory, found)
    return found


def has_acted(memory: Memory, turn: Turn) -> bool:
    return any(deed.time >= turn.time for deed in memory.deeds() or ())


def _keep_saves(memory: Memory, turn: Turn) -> None:
    from . import journal, tree

    now = Stamper(memory).snapshot()
    paths = [
        memory.project.absolute(path)
        for path in (now.stamps if now else ())
        if tree.changed_at(memory.project, path, 0) >= turn.time
    ]
    copies = journal.copies(memory, paths[: journal.MAX_COPIES])
    memory.add_deed(Deed(time=time.time(), copies=copies))


def interrupt(memory: Memory, change: Change) -> None:
    """What the turn has done stays its own. What changes from now on is not."""
    memory.start_journal()
    memory.save_turn(_turn(memory, "", change.time, change.now, change))


def close(memory: Memory, change: Change) -> None:
    """If another hook sends Codex back, or a subagent goes on, it starts from here."""
    if any(deed.agent for deed in change.evidence.deeds):
        _keep_results(memory, change)
    turn = _turn(memory, change.turn.id, change.time, change.now, None)
    secrets = change.turn.ignored_secrets
    memory.save_turn(turn.but(is_open=False, ignored_secrets=secrets))


def _keep_results(memory: Memory, change: Change) -> None:
    """A subagent may go on, with no prompt to take a checkpoint."""
    with memory.lock_checkpoints():
        vault = Vault(memory)
        stamper = Stamper(memory, vault)
        for path in change.files:
            stamper.stamp_again(path)
        vault.flush()


def _turn(
    memory: Memory,
    turn_id: str,
    moment: float,
    tree: Tree | None,
    unchecked: Change | None,
) -> Turn:
    """Return a turn that begins on the tree, and store the tree."""
    if tree:
        memory.save_tree(tree)
    try:
        reflog = history.reflog_length(memory.project)
        stashes = history.stashes(memory.project)
    except git.GitError:
        reflog = 0
        stashes = []
    name = tree.id if tree else ""
    turn = Turn(
        id=turn_id,
        time=moment,
        is_open=True,
        tree=name,
        reflog=reflog,
        stashes=stashes,
        origin=name,
        origin_time=moment,
        carried={},
    )
    if not (unchecked and unchecked.own):
        return turn
    earlier = unchecked.turn
    return turn.but(
        origin=earlier.origin,
        origin_time=earlier.origin_time,
        carried=unchecked.own,
    )
