"""The answers in settings.json, with the team's .codex/checks.json on top."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from .records import Json, Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Action = Literal["deny", "note", "exempt"]

LISTS = ("checks", "changed_together", "rules")
MAX_ERRORS_SHOWN = 5


class TeamCheck(Record):
    name: str
    run: str
    when: Sequence[str] = ()  # globs; none means any change
    cwd: str = "."


class Reminder(Record):
    changed: Sequence[str]
    expected: Sequence[str]
    say: str


class TeamRule(Record):
    on: str
    match: str
    do: Action
    say: str = ""


class Settings(Record):
    lint: str
    lint_command: str
    guards: Sequence[str]
    hook_timeout: int
    lint_timeout: int
    checks: Sequence[TeamCheck]
    reminders: Sequence[Reminder]
    rules: Sequence[TeamRule]
    errors: Sequence[str]  # a mistake costs only the entry that holds it

    def rules_on(self, subject: str) -> list[TeamRule]:
        return [rule for rule in self.rules if rule.on == subject]

    def complaint(self) -> str:
        """Return the errors as a message for the user, or ""."""
        if not self.errors:
            return ""
        lines = list(self.errors[:MAX_ERRORS_SHOWN])
        if len(self.errors) > MAX_ERRORS_SHOWN:
            lines.append(f"There are {len(self.errors) - MAX_ERRORS_SHOWN} more.")
        lines.append(
            "Until that is fixed it is ignored. The built-in checks still run."
        )
        return "\n".join(lines)


def load(hooks_dir: str) -> Settings:
    try:
        with open(os.path.join(hooks_dir, "settings.json"), "rb") as file:
            stored = json.load(file)  # given bytes, json copes with a BOM and UTF-16
    except ValueError as error:
        problem = f".codex/hooks/settings.json is not valid JSON: {error}"
        raise ValueError(problem) from None
    entries, errors = _entries(hooks_dir, stored)
    return Settings(
        lint=stored["lint"],
        lint_command=stored["lint_command"],
        guards=stored["guards"],
        hook_timeout=stored["hook_timeout"],
        lint_timeout=stored["lint_timeout"],
        checks=[TeamCheck(**entry) for entry in entries["checks"]],
        reminders=[_reminder(entry) for entry in entries["changed_together"]],
        rules=[TeamRule(**entry) for entry in entries["rules"]],
        errors=errors,
    )


def _entries(hooks_dir: str, stored: Json) -> tuple[dict[str, list[Json]], list[str]]:
    """Return the valid entries of each list, and a message for each mistake."""
    lists = {key: stored[key] for key in LISTS}
    team_file = os.path.join(os.path.dirname(hooks_dir), "checks.json")
    if not any(lists.values()) and not os.path.lexists(team_file):
        return lists, []
    from .schema import Reader

    reader = Reader(hooks_dir)
    reader.add(".codex/hooks/settings.json", lists)
    reader.add_file(".codex/checks.json", team_file)
    return reader.entries, reader.errors


def _reminder(entry: Json) -> Reminder:
    say = entry.get("say", "These usually change together.")
    return Reminder(changed=entry["if"], expected=entry["then"], say=say)
