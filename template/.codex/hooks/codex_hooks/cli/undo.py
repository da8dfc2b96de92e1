"""`checks.py undo`: put back what a turn changed."""

from __future__ import annotations

import os
import time
from argparse import Namespace

from ..core.access import DELETE, resolve
from ..core.limits import Deadline
from ..core.project import Project
from ..core.text import names
from ..system.git import GitError
from ..turn import undo
from ..turn.memory import Memory
from ..turn.records import Point

TIMEOUT = 600
BYTES_IN_A_ROW = 120
BYTES_FOR_NAMES = 2_000
KINDS = {"turn": "a turn", "partway": "a later edit in a turn", "undo": "an undo"}


def run(project: Project, arguments: Namespace) -> bool:
    project.deadline = Deadline(TIMEOUT)
    memory = Memory(project)
    paths = [
        project.relative(resolve(os.path.abspath(each), DELETE))
        for each in arguments.paths
    ]
    with memory.lock_checkpoints():
        points = undo.all_points(memory)
        if arguments.list:
            _list(points, paths)
            return True
        chosen = _chosen(project, points, paths, arguments.to)
        try:
            changes = undo.plan(memory, chosen, paths)
            since = chosen[0].time
            outcome = undo.restore(memory, changes, since, force=arguments.force)
        except GitError as error:
            raise ValueError(
                f"nothing was changed, because git failed: {error}"
            ) from None
    return _tell(project, outcome, chosen, paths)


def _list(points: list[Point], paths: list[str]) -> None:
    rows = [
        point
        for point in reversed(points)
        if undo.relevant(point, paths) and (paths or point.kind != "partway")
    ]
    print(f"{'N':>4}  {'WHEN':<16}  BEFORE" if rows else "There is nothing to undo.")
    for point in rows:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(point.time))
        files = names(sorted(undo.relevant(point, paths)), BYTES_IN_A_ROW)
        print(f"{point.number:>4}  {when}  {KINDS[point.kind]} that changed {files}")


def _chosen(
    project: Project, points: list[Point], paths: list[str], number: int | None
) -> list[Point]:
    """Return the points to take back, oldest first."""
    if number is None:
        turns = [
            each
            for each in points
            if each.kind == "turn" and undo.relevant(each, paths)
        ]
        if not (turns or paths):
            raise ValueError("there is nothing to undo")
        if not turns:
            raise ValueError("no turn that is still kept has changed such a file")
        return turns[-1:]
    numbers = [point.number for point in points]
    if number not in numbers:
        raise ValueError(
            f"there is no point {number}. See {project.command('undo --list')}"
        )
    return points[numbers.index(number) :]


def _tell(
    project: Project, outcome: undo.Outcome, chosen: list[Point], paths: list[str]
) -> bool:
    foreign = [
        path for path, each in chosen[0].changes.items() if not (each.is_own or paths)
    ]
    groups = {
        "Put back": outcome.restored,
        "Deleted": outcome.deleted,
        "Left, as older than the turn (--force deletes them)": outcome.older,
        "Left, as changed since (--force replaces them)": outcome.changed_since,
        "Left, as no copy is kept of a secret or very large file": outcome.not_kept,
        "Left, as not known to be Codex's doing (name them to undo them)": foreign,
    }
    for label, found in groups.items():
        if found:
            print(f"{label}: {names(found, BYTES_FOR_NAMES)}")
    for path, reason in outcome.failed.items():
        print(f"Could not write {names([path])}: {reason}")
    left = [*outcome.older, *outcome.changed_since, *outcome.not_kept, *outcome.failed]
    is_whole = not left
    if outcome.point:
        print(
            f"To take this back, run {project.command(f'undo --to {outcome.point}')}."
        )
    elif is_whole:
        print(f"The files are already as they were before point {chosen[0].number}.")
    return is_whole
