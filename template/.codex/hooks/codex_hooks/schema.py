"""Checks a team's entries against checks.schema.json, so that editors and hooks apply the same rules."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TYPES = {"object": (dict, "an object"), "array": (list, "a list"), "string": (str, "text")}


class Reader:
    """Adds a file's valid entries to `lists`, and a message for each mistake to `errors`."""

    def __init__(self, schema: Any, lists: dict[str, list[Any]], errors: list[str]) -> None:
        self.schema, self.lists, self.errors = schema, lists, errors

    def fold_keys(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """Build a JSON object in which the letter case of names does not matter."""
        found: dict[str, Any] = {}
        for name, value in pairs:
            key = name.lower()
            if key in found:
                self.errors.append(f".codex/checks.json: {json.dumps(key)} is given twice in one object.")
            found.setdefault(key, value.strip().lower() if key in ("on", "do") and isinstance(value, str) else value)
        return found

    def add(self, file: str, document: Any) -> None:
        if not isinstance(document, dict):
            self.errors.append(f"{file} must be an object.")
            return
        for key, value in document.items():
            if key in self.lists and isinstance(value, list):
                for index, entry in enumerate(value):
                    if found := mistake(entry, self.schema["properties"][key]["items"]):
                        self.errors.append(f"{file}: {key}[{index}]{found}")
                    else:
                        self.lists[key].append(entry)
            elif found := mistake({key: value}, self.schema):
                self.errors.append(f"{file}: {found.lstrip('.: ')}")


def mistake(value: Any, schema: Any) -> str:
    """Return the first mistake as ".place: what is wrong", or "". Knows only the keywords that we use."""
    if "type" in schema:
        kind, name = TYPES[schema["type"]]
        if not isinstance(value, kind):
            return f": must be {name}."
        if ("minLength" in schema and not str(value).strip()) or ("minItems" in schema and not value):
            return ": must not be empty."
    if "enum" in schema and value not in schema["enum"]:
        return f": {unknown('value', value, schema['enum'])}"
    if "items" in schema:
        return next((f"[{i}]{found}" for i, item in enumerate(value) if (found := mistake(item, schema["items"]))), "")
    if "properties" in schema:
        for key, item in value.items():
            if key in schema["properties"]:
                if found := mistake(item, schema["properties"][key]):
                    return f".{key}{found}"
            elif "additionalProperties" in schema:
                return f": {unknown('key', key, list(schema['properties']))}"
    for key in schema.get("required", ()):
        if key not in value:
            return f': "{key}" is missing.'
    for case in schema.get("allOf", ()):
        applies = all(value[key] in allowed["enum"] for key, allowed in case["if"]["properties"].items())
        if applies and (found := mistake(value, case["then"])):
            return found
    return ""


def unknown(what: str, given: object, valid: list[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(str(given)[:40], valid, 1, 0)[0]
    return f'unknown {what} {json.dumps(given)[:40]}. Did you mean "{nearest}"? Valid here: {", ".join(valid)}.'
