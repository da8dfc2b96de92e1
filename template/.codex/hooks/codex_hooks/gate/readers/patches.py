"""What a fixer did to a private copy. Each line that it changed is a problem."""

from __future__ import annotations

import re
from collections.abc import Callable

from .lines import clean
from .output import MAX_PROBLEMS
from .shapes import Found

HUNK = r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@"
MAX_QUOTED = 120


class Fixes:
    """Reads a diff that has no context and no prefixes."""

    def __init__(self, diff: bytes, from_top: Callable[[str], str]) -> None:
        self.found: list[Found] = []
        self._shifts: dict[str, list[tuple[int, int]]] = {}  # (new line, lines lost)
        for section in f"\n{clean(diff)}".split("\ndiff --git ")[1:]:
            head, *hunks = re.split(r"\n(?=@@ -)", section)
            names = head.partition("\n")[0]
            path = from_top(names[: len(names) // 2].strip('"'))  # it is given twice
            for hunk in hunks:
                self._read_hunk(path, hunk)
            if not hunks:
                self.found.append(
                    Found(path=path, message="the check would change it", is_fix=True)
                )
        del self.found[MAX_PROBLEMS:]

    def _read_hunk(self, path: str, hunk: str) -> None:
        header = re.match(HUNK, hunk)
        if not header:
            return
        start, removed, new_start, added = (int(each or 1) for each in header.groups())
        shift = (new_start + max(added, 1), removed - added)
        self._shifts.setdefault(path, []).append(shift)
        replacements = [line[1:] for line in hunk.split("\n") if line.startswith("+")]
        for offset in range(max(removed, 1)):
            if offset < len(replacements):
                message = f"the check wants `{replacements[offset][:MAX_QUOTED]}` here"
            else:
                message = "the check would remove this line"
            place = str(max(start + offset, 1))
            self.found.append(
                Found(path=path, place=place, message=message, is_fix=True)
            )

    def unshifted(self, found: Found) -> Found:
        """A fixer numbers what remains by the lines of the fixed file."""
        line, colon, column = found.place.partition(":")
        if not line or found.path not in self._shifts:
            return found
        lost = sum(
            count for start, count in self._shifts[found.path] if start <= int(line)
        )
        return found.but(place=f"{max(int(line) + lost, 1)}{colon}{column}")
