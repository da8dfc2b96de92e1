"""What the doctor reports."""

from __future__ import annotations

from typing import NamedTuple


class Finding(NamedTuple):
    status: str  # ok, warning, or problem; only a problem makes the exit code 1
    check: str
    message: str
    fix: str = ""
