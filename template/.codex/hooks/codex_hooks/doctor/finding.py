"""What the doctor reports."""

from __future__ import annotations

from typing import Literal

from ..core.records import Record

RESTORE = "Restore the file with git, or run `copier recopy --overwrite`."
CHANGE_ANSWER = "copier update --defaults --vcs-ref=:current: -d"


class Finding(Record):
    status: Literal["ok", "warning", "problem"]  # only a problem makes the exit code 1
    check: str
    message: str
    fix: str = ""


def ok(check: str, message: str) -> Finding:
    return Finding(status="ok", check=check, message=message)


def warning(check: str, message: str, fix: str) -> Finding:
    return Finding(status="warning", check=check, message=message, fix=fix)


def problem(check: str, message: str, fix: str) -> Finding:
    return Finding(status="problem", check=check, message=message, fix=fix)
