"""The answers, under the organisation's, the team's and the developer's entries."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from .records import Json, Record
from .sources import ORGANISATION, REPOSITORY, Source, sources_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Action = Literal["deny", "note", "exempt"]

GUARDS = ("secrets", "commands", "infrastructure", "approvals", "output")
LISTS = ("checks", "changed_together", "rules", "lint_when", "trial")
ANSWERS = {
    "lint": (str, "text"),
    "lint_command": (str, "text"),
    "guards": (list, "a list"),
    "hook_timeout": (int, "a whole number"),
    "lint_timeout": (int, "a whole number"),
}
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
    source: str = REPOSITORY


class Settings(Record):
    lint: str
    lint_command: str
    guards: Sequence[str]
    hook_timeout: int
    lint_timeout: int
    checks: Sequence[TeamCheck]
    reminders: Sequence[Reminder]
    rules: Sequence[TeamRule]
    lint_when: Sequence[str]
    trial: Sequence[str]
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


def load(hooks_dir: str, repository: str, *, is_shared: bool) -> Settings:
    """`repository` is its .codex folder, or "" if its files are not to be honoured."""
    rendered = os.path.join(repository, "hooks", "settings.json")
    if is_shared:
        plugin = os.path.join(os.path.dirname(hooks_dir), ".codex-plugin")
        stored = _answers(os.path.join(plugin, "settings.json"))
        if repository and os.path.exists(rendered):  # but Codex has our own timeouts
            timeouts = {key: stored[key] for key in ("hook_timeout", "lint_timeout")}
            stored = {**_answers(rendered), **timeouts}
    else:
        stored = _answers(rendered)
    entries, errors = _entries(hooks_dir, stored, sources_of(hooks_dir, repository))
    return Settings(
        lint=stored["lint"],
        lint_command=stored["lint_command"],
        guards=stored["guards"],
        hook_timeout=stored["hook_timeout"],
        lint_timeout=stored["lint_timeout"],
        checks=[TeamCheck(**entry) for entry in entries["checks"]],
        reminders=list(map(_reminder, entries["changed_together"])),
        rules=[TeamRule(**entry) for entry in entries["rules"]],
        lint_when=entries["lint_when"],
        trial=entries["trial"],
        errors=errors,
    )


def _answers(path: str) -> Json:
    label = ".codex/hooks/settings.json"
    try:
        with open(path, "rb") as file:
            stored = json.load(file)  # given bytes, json copes with a BOM and UTF-16
    except ValueError as error:
        raise ValueError(f"{label} is not valid JSON: {error}") from None
    for key, (kind, name) in ANSWERS.items():
        if not isinstance(stored, dict) or not isinstance(stored.get(key), kind):
            raise ValueError(f'{label}: "{key}" must be {name}')
    if min(stored["hook_timeout"], stored["lint_timeout"]) < 1:
        raise ValueError(f"{label}: a timeout must be at least 1")
    return stored


def _entries(
    hooks_dir: str, stored: Json, sources: list[Source]
) -> tuple[dict[str, list[Json]], list[str]]:
    """Return the valid entries of each list, and a message for each mistake."""
    lists = {key: stored.get(key, []) for key in LISTS}
    if not sources and all(value == [] for value in lists.values()):
        return lists, []
    from .schema import Reader

    reader = Reader(hooks_dir)
    reader.add(
        Source(name=ORGANISATION, label=".codex/hooks/settings.json", path=""), lists
    )
    for source in sources:
        reader.add_file(source)
    return reader.entries, reader.errors


def _reminder(entry: Json) -> Reminder:
    say = entry.get("say", "These usually change together.")
    return Reminder(changed=entry["if"], expected=entry["then"], say=say)
