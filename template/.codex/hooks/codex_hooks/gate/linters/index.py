"""Every language that the gate knows. A new one is a file, and a line here."""

from __future__ import annotations

import os
from functools import cache

from ...core.globs import matches
from ...shell.call import program_name
from . import go, javascript, python, ruby, rust, tasks
from .linter import Checker, Language, Runner

LANGUAGES = (
    javascript.LANGUAGE,
    tasks.LANGUAGE,
    python.LANGUAGE,
    go.LANGUAGE,
    rust.LANGUAGE,
    ruby.LANGUAGE,
)


def runner_of(word: str) -> Runner | None:
    name = "sh" if word.endswith(".sh") else program_name(word)
    return next(
        (each.runners[name] for each in LANGUAGES if name in each.runners), None
    )


def checker_of(words: list[str]) -> Checker | None:
    for language in LANGUAGES:
        for checker in language.checkers:
            wanted = checker.words.split()
            if words[: len(wanted)] == wanted:
                return checker
    return None


def language_of(path: str) -> Language | None:
    ending = os.path.splitext(path)[1]
    return next((each for each in LANGUAGES if ending in each.sources.split()), None)


@cache
def _globs(field: str) -> list[str]:
    return " ".join(getattr(language, field) for language in LANGUAGES).split()


def is_configuration(path: str) -> bool:
    """Tell whether a file's one job is to configure a linter."""
    return matches(os.path.basename(path), _globs("configuration"))


def shapes_lint(path: str) -> bool:
    """Tell whether a change to the file can alter the result for other files."""
    name = os.path.basename(path)
    return name in (*_globs("manifests"), *_globs("locks")) or is_configuration(path)
