"""Reads the plain kind of Makefile and justfile. Any other is left to its program."""

from __future__ import annotations

import os
import re
import shlex

from ...core.records import Record
from ..folder import Folder
from .linter import Inner

MAX_ROUNDS = 20
RULE = r"(?m)^@?([\w.-]+)[ \t]*:(?![:=])([^\n#]*).*((?:\n(?:[ \t].*|#.*|))*)"
MAKE_VARIABLE = r"(?m)^(export\s+)?(\w+)[ \t]*([:?+]*)=[ \t]*([^#\n]*)"
MAKE_IS_CLEVER = r"""(?mx)^\s*
(?: -?include
  | ifn?eq | ifn?def
  | define | override
  | \.ONESHELL
  | export[ \w]*$
  | [\w.-]+\s*:.*=  # a variable for one target
)"""
JUST_VARIABLE = r"""(?m)^(export\s+)?([\w-]+)\s*:=\s*(.*)"""
JUST_IS_CLEVER = r"""(?mx)^
(?: import | mod
  | \[(?:working|no-cd|script|linux|macos|unix|windows)
  | set[ ](?!shell|windows|quiet|positional)
)"""
NEEDS_BASH = r"\[\[|<\(|\bsource\b|&>|\{\w*,"


class Recipe(Record):
    needs: list[str]
    lines: list[str]


class Book(Record):
    recipes: dict[str, Recipe]
    variables: dict[str, str]
    exported: list[str]
    reference: str  # a pattern for a use of a variable
    is_make: bool


def _recipes(text: str) -> dict[str, Recipe]:
    found: dict[str, Recipe] = {}
    for name, needs, body in re.findall(RULE, re.sub(r"\\\n\s*", " ", text)):
        lines = [line.strip() for line in body.split("\n") if line[:1] in (" ", "\t")]
        earlier = found.get(name, Recipe(needs=[], lines=[]))
        found[name] = Recipe(
            needs=earlier.needs + needs.split(),
            lines=list(filter(None, lines)) or earlier.lines,
        )
    return found


def text_behind(name: str, text: str) -> str:
    """Return a recipe and all that it needs, with the values that they mention."""
    recipes = _recipes(text)
    names = [name]
    lines = []
    for each in names:  # grows as we go
        recipe = recipes.get(each, Recipe(needs=[], lines=[]))
        names += [need for need in recipe.needs if need not in names]
        lines += recipe.lines
    used = set(re.findall(r"\w+", " ".join(lines)))
    values = [row[3] for row in re.findall(MAKE_VARIABLE, text) if row[1] in used]
    return "\n".join(lines) + " ".join(["", *values])


def of_makefile(text: str) -> Book | None:
    if re.search(MAKE_IS_CLEVER, re.sub(MAKE_VARIABLE, "", text)):
        return None
    variables = {"MAKE": "make"}
    exported = []
    for export, name, kind, value in re.findall(
        MAKE_VARIABLE, re.sub(r"\\\n\s*", " ", text)
    ):
        if kind == "+":
            value = f"{variables.get(name, '')} {value}"
        elif kind == "?":
            value = variables.get(name) or os.environ.get(name) or value
        variables[name] = value.strip()
        if export or name in os.environ:
            exported.append(name)
    return Book(
        recipes=_recipes(text),
        variables=variables,
        exported=[name for name in exported if name != "SHELL"],
        reference=r"(?<!\$)\$[({](\w+)[)}]",
        is_make=True,
    )


def of_justfile(text: str) -> Book | None:
    if re.search(JUST_IS_CLEVER, text):
        return None
    rows = re.findall(JUST_VARIABLE, text)
    variables = {}
    for _, name, value in rows:
        literal = re.fullmatch(r"""(["'])([^"'\\]*)\1\s*""", value)
        variables[name] = literal[2] if literal else "{{ }}"
    return Book(
        recipes=_recipes(text),
        variables=variables,
        exported=[name for export, name, _ in rows if export],
        reference=r"\{\{\s*([\w-]+)\s*\}\}",
        is_make=False,
    )


def lines(book: Book, targets: list[str], folder: Folder) -> list[Inner] | None:
    """Return what the targets would run, or None unless every line is understood."""
    try:
        prefix = tuple(
            f"export {name}={shlex.quote(_resolved(book, book.variables[name]))}"
            for name in book.exported
        )
        order: list[str] = []
        for target in targets:
            _visit(book, target, folder, order, 0)
        texts = [
            _command(book, line) for name in order for line in book.recipes[name].lines
        ]
    except LookupError:
        return None
    return [Inner(text=text, folder=folder, prefix=prefix) for text in texts] or None


def _visit(book: Book, name: str, folder: Folder, order: list[str], depth: int) -> None:
    phony = book.recipes.get(".PHONY", Recipe(needs=[], lines=[])).needs
    may_be_up_to_date = book.is_make and name not in phony and folder.has(name)
    if may_be_up_to_date or depth > MAX_ROUNDS:
        raise LookupError(name)
    for need in book.recipes[name].needs:
        _visit(book, need, folder, order, depth + 1)
    if name not in order:
        order.append(name)


def _command(book: Book, line: str) -> str:
    text = _resolved(book, line)
    bare = text.lstrip("@-+ ")
    if line.startswith("#!") or re.search(NEEDS_BASH, bare):
        raise LookupError(line)
    may_fail = "-" in text[: len(text) - len(bare)]
    return f"{bare} || true" if may_fail else bare


def _resolved(book: Book, text: str) -> str:
    for _ in range(MAX_ROUNDS):
        text, count = re.subn(book.reference, lambda use: book.variables[use[1]], text)
        if not count:
            break
    if not book.is_make:
        if "{{" in text:
            raise LookupError(text)
        return text
    if "$" in text.replace("$$", ""):
        raise LookupError(text)
    return text.replace("$$", "$")
