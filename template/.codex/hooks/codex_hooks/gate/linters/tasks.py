"""Runners that belong to no language: make, just, shell scripts and pre-commit."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from ...core.paths import read_bytes
from ...shell.options import Options
from ..folder import Folder
from ..places import user_cache
from . import recipes
from .linter import (
    Checker,
    Inner,
    KeepGoing,
    Language,
    Linter,
    Runner,
    Setup,
    is_installed,
)

MAKEFILES = "GNUmakefile makefile Makefile"
JUSTFILES = "justfile Justfile .justfile"
PRE_COMMIT = ".pre-commit-config.yaml"
NEEDS_ITS_SHELL = r"[$`{]|\[\[|\bsource\b|&>"


def _target(program: str, files: str) -> Callable[[Folder], Setup | None]:
    def find(folder: Folder) -> Setup | None:
        name = folder.first(files)
        text = folder.text(name) if name else ""
        if not re.search(r"(?m)^@?lint\b(?![-.])[^:\n]*:(?!=)", text):
            return None
        return Setup(
            command=f"{program} lint",
            why=f"{folder.join(name)} has a lint target",
            behind=recipes.text_behind("lint", text),
            missing="" if is_installed(program, folder) else f"Install {program}.",
        )

    return find


def _expand_make(words: list[str], folder: Folder) -> list[Inner] | None:
    options = Options(words[1:], "-C --directory")
    folder = folder.child(options.value("-C --directory") or ".")
    plain = ("-C", "--directory", "-k", "-s", "--no-print-directory", "--keep-going")
    if any(name not in plain for name, _ in options.given):
        return None
    book = recipes.of_makefile(folder.text(folder.first(MAKEFILES)))
    return recipes.lines(book, options.operands, folder) if book else None


def _make_keeps_going(words: list[str], folder: Folder) -> KeepGoing:
    """With -i it runs every line, exits 0, and marks each failure as ignored."""
    options = Options(words[1:], "-C -f --directory --file")
    folder = folder.child(options.value("-C --directory") or ".")
    text = folder.text(options.value("-f --file") or folder.first(MAKEFILES))
    behind = "\n".join(recipes.text_behind(name, text) for name in options.operands)
    return KeepGoing(
        flags="-i",
        after_program=True,
        fails_if=r"(?m)^g?make.*\[.*\] .*\d+ \(.*\)$",
        may_hide="&&" in behind,
        behind=behind,
    )


def _expand_just(words: list[str], folder: Folder) -> list[Inner] | None:
    book = recipes.of_justfile(folder.text(folder.first(JUSTFILES)))
    return recipes.lines(book, words[1:], folder) if book else None


def _just_keeps_going(words: list[str], folder: Folder) -> KeepGoing:
    behind = recipes.text_behind(words[-1], folder.text(folder.first(JUSTFILES)))
    return KeepGoing(may_hide=behind.strip().count("\n") > 1, behind=behind)


def _expand_script(words: list[str], folder: Folder) -> list[Inner] | None:
    """A script that is only a list of commands is split like any other."""
    if words[0].endswith(".sh"):
        words = ["sh", *words]
    if len(words) != 2:
        return None
    text = re.sub(r"(?m)^\s*#.*", "", folder.text(words[1]))
    if not text.strip() or re.search(NEEDS_ITS_SHELL, text):
        return None
    return [Inner(text=text, folder=folder)]


def _pre_commit_home() -> str:
    return os.environ.get("PRE_COMMIT_HOME") or os.path.join(user_cache(), "pre-commit")


def _pre_commit(folder: Folder) -> Setup | None:
    text = re.sub(r"(?m)^\s*#.*", "", folder.text(PRE_COMMIT))
    if not text.strip() or folder.project.absolute(folder.path) != folder.project.top:
        return None
    sources = set(re.findall(r"""(?m)\brepo:\s*["']?([^\s"']+)""", text)) - {
        "local",
        "meta",
    }
    store = read_bytes(os.path.join(_pre_commit_home(), "db.db"))
    missing = ""
    if not is_installed("pre-commit", folder):
        missing = "Install pre-commit, and run `pre-commit install-hooks` once."
    elif not all(each.encode() in store for each in sources):
        missing = "Run `pre-commit install-hooks` once."
    return Setup(
        command="pre-commit run --all-files",
        why=f"{folder.join(PRE_COMMIT)} configures it",
        behind="\n".join(re.findall(r"(?m)\b(?:id|entry):.*", text)),
        missing=missing,
    )


MAKE = Runner(expand=_expand_make, keep_going=_make_keeps_going)
LANGUAGE = Language(
    name="any",
    linters=[
        Linter(name="make", role="declared", find=_target("make", MAKEFILES)),
        Linter(name="just", role="declared", find=_target("just", JUSTFILES)),
        Linter(
            name="pre-commit",
            role="declared",
            mention=r"pre[-_]commit run|\bprek\b",
            find=_pre_commit,
        ),
    ],
    checkers=[
        Checker(words="shellcheck"),
        Checker(words="yamllint"),
        Checker(words="hadolint"),
    ],
    runners={
        **dict.fromkeys(("make", "gmake"), MAKE),
        **dict.fromkeys(("sh", "bash"), Runner(expand=_expand_script)),
        "just": Runner(expand=_expand_just, keep_going=_just_keeps_going),
    },
    manifests=f"{MAKEFILES} {JUSTFILES}",
    configuration=f"{PRE_COMMIT} .shellcheckrc .yamllint* .markdownlint* .ignore",
)
