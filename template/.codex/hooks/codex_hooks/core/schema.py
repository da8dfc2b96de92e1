"""Holds entries to checks.schema.json, so that editors and hooks agree."""

from __future__ import annotations

import json
import os
from functools import partial

from . import jsonc
from .paths import read_bytes
from .records import Json
from .sources import Source

TYPES = {
    "object": (dict, "an object"),
    "array": (list, "a list"),
    "string": (str, "text"),
}
KEYS_OF_CHOICES = ("on", "do")
MAX_QUOTED = 40
CLOSE = 0.65  # "rnu" is that close to "run"


class Reader:
    """Collects the valid entries of several files, and a message for each mistake."""

    def __init__(self, hooks_dir: str) -> None:
        path = os.path.join(hooks_dir, "checks.schema.json")
        self._schema = json.loads(read_bytes(path))
        self.errors: list[str] = []
        self.entries: dict[str, list[Json]] = {
            key: []
            for key, rule in self._schema["properties"].items()
            if "items" in rule
        }

    def add_file(self, source: Source) -> None:
        try:
            with open(source.path, "rb") as file:
                document = jsonc.loads(file.read(), partial(self._fold, source.label))
        except (OSError, ValueError, RecursionError) as error:
            cause = getattr(error, "strerror", error)
            self.errors.append(f"{source.label} cannot be read: {cause}.")
        else:
            self.add(source, document)

    def _fold(self, label: str, pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        """Build an object in which letter case does not matter."""
        found: dict[str, Json] = {}
        for name, value in pairs:
            key = name.lower()
            if key in found:
                twice = f"{json.dumps(key)} is given twice in one object."
                self.errors.append(f"{label}: {twice}")
            elif key in KEYS_OF_CHOICES and isinstance(value, str):
                found[key] = value.strip().lower()
            else:
                found[key] = value
        return found

    def add(self, source: Source, document: Json) -> None:
        if not isinstance(document, dict):
            self.errors.append(f"{source.label} must be an object.")
            return
        for key, value in document.items():
            if key in self.entries and isinstance(value, list):
                self._add_list(source, key, value)
            elif found := mistake({key: value}, self._schema):
                self.errors.append(f"{source.label}: {found.lstrip('.: ')}")

    def _add_list(self, source: Source, key: str, entries: list[Json]) -> None:
        schema = self._schema["properties"][key]["items"]
        for index, entry in enumerate(entries):
            if found := mistake(entry, schema) or source.overreach(key, entry):
                self.errors.append(f"{source.label}: {key}[{index}]{found}")
            elif key == "rules":
                self.entries[key].append({**entry, "source": source.name})
            else:
                self.entries[key].append(entry)


def mistake(value: Json, schema: Json) -> str:
    """Return the first mistake as ".place: what is wrong", or ""."""
    for keyword, check in KEYWORDS.items():
        if keyword in schema and (found := check(value, schema)):
            return found
    return ""


def _type(value: Json, schema: Json) -> str:
    kind, name = TYPES[schema["type"]]
    return "" if isinstance(value, kind) else f": must be {name}."


def _filled(value: Json, _schema: Json) -> str:
    content = value.strip() if isinstance(value, str) else value
    return "" if content else ": must not be empty."


def _choice(value: Json, schema: Json) -> str:
    if value in schema["enum"]:
        return ""
    return _unknown("value", value, schema["enum"])


def _items(value: Json, schema: Json) -> str:
    for index, item in enumerate(value):
        if found := mistake(item, schema["items"]):
            return f"[{index}]{found}"
    return ""


def _properties(value: Json, schema: Json) -> str:
    known = schema["properties"]
    for key, item in value.items():
        if key not in known and "additionalProperties" in schema:
            return _unknown("key", key, list(known))
        if found := mistake(item, known.get(key, {})):
            return f".{key}{found}"
    return ""


def _required(value: Json, schema: Json) -> str:
    for key in schema["required"]:
        if key not in value:
            return f': "{key}" is missing.'
    return ""


def _cases(value: Json, schema: Json) -> str:
    for case in schema["allOf"]:
        conditions = case["if"]["properties"].items()
        applies = all(value[key] in allowed["enum"] for key, allowed in conditions)
        if applies and (found := mistake(value, case["then"])):
            return found
    return ""


def _unknown(what: str, given: object, valid: list[str]) -> str:
    from difflib import get_close_matches

    parts = [f": unknown {what} {json.dumps(given)[:MAX_QUOTED]}."]
    for nearest in get_close_matches(str(given)[:MAX_QUOTED], valid, 1, CLOSE):
        parts.append(f'Did you mean "{nearest}"?')
    parts.append(f"Valid here: {', '.join(valid)}.")
    return " ".join(parts)


# The keywords of JSON Schema that we use, in the order in which they are checked.
KEYWORDS = {
    "type": _type,
    "minLength": _filled,
    "minItems": _filled,
    "enum": _choice,
    "items": _items,
    "properties": _properties,
    "required": _required,
    "allOf": _cases,
}
