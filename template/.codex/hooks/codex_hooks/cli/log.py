"""`checks.py log`: the latest entries, without tool calls that passed in silence."""

from __future__ import annotations

from argparse import Namespace

from ..core.project import Project
from ..system import log

MAX_ROWS = 30
MAX_LINES = 6
MAX_WIDTH = 160
ROW = "{:<21} {:<18} {:<8} {}"


def run(project: Project, _arguments: Namespace) -> bool:
    entries = [
        each for each in log.entries(project) if each.detail or "Tool" not in each.event
    ]
    if not entries:
        print("No hook has run in this checkout yet.")
        return True
    print(ROW.format("TIME", "EVENT", "STATUS", "DETAIL"))
    for entry in entries[-MAX_ROWS:]:
        start, *more = map(_printable, entry.detail.split("\n")[:MAX_LINES])
        print(ROW.format(_printable(entry.time), entry.event, entry.status, start))
        for line in filter(None, more):
            print(ROW.format("", "", "", line))
    return True


def _printable(line: str) -> str:
    return "".join(filter(str.isprintable, line))[:MAX_WIDTH]
