"""The answers in settings.json, with the team's .codex/checks.json on top."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LISTS = ("checks", "changed_together", "rules")


def read_json(path: str, **options: Any) -> Any:
    with open(path, "rb") as file:
        return json.loads(file.read(), **options)  # given bytes, json copes with a BOM and UTF-16


class Settings:
    """A mistake in checks.json costs only the entry that holds it, and is listed in `errors`."""

    def __init__(self, hooks_dir: str) -> None:
        try:
            stored = read_json(os.path.join(hooks_dir, "settings.json"))
        except ValueError as error:
            raise ValueError(f".codex/hooks/settings.json is not valid JSON: {error}") from None
        self.lint: str = stored["lint"]
        self.lint_command: str = stored["lint_command"]
        self.guards: list[str] = stored["guards"]
        self.hook_timeout: int = stored["hook_timeout"]
        self.lint_timeout: int = stored["lint_timeout"]
        self.errors: list[str] = []
        lists: dict[str, list[dict[str, Any]]] = {key: [] for key in LISTS}
        team_file = os.path.join(os.path.dirname(hooks_dir), "checks.json")
        if any(stored[key] for key in LISTS) or os.path.lexists(team_file):
            from .schema import Reader

            reader = Reader(read_json(os.path.join(hooks_dir, "checks.schema.json")), lists, self.errors)
            reader.add(".codex/hooks/settings.json", {key: stored[key] for key in LISTS})
            try:
                reader.add(".codex/checks.json", read_json(team_file, object_pairs_hook=reader.fold_keys))
            except FileNotFoundError:
                pass
            except (OSError, ValueError, RecursionError) as error:
                self.errors.append(f".codex/checks.json cannot be read: {getattr(error, 'strerror', error)}.")
        self.checks, self.changed_together, self._rules = (lists[key] for key in LISTS)

    def rules(self, on: str) -> list[dict[str, str]]:
        return [rule for rule in self._rules if rule["on"] == on]

    def complaint(self) -> str:
        """Return the errors as a message for the user, or ""."""
        if not self.errors:
            return ""
        more = [f"There are {len(self.errors) - 5} more."] if len(self.errors) > 5 else []
        return "\n".join([*self.errors[:5], *more, "Until that is fixed it is ignored. The built-in checks still run."])
