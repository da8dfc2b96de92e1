"""The shapes in which a language's file describes its tools."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from ...core.jsonc import at
from ...core.paths import find_program
from ...core.records import Record
from ...core.text import any_starts
from ..folder import Folder
from ..places import search_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Role = Literal["declared", "linter", "formatter", "offered"]


class Setup(Record):
    """A command that a folder's files call for."""

    command: str
    why: str
    behind: str = ""  # the text of what it runs, where steps.py cannot follow
    missing: str = ""  # what to do, if its environment has not been built


class Linter(Record):
    name: str
    role: Role  # a declared one is a script or target; an offered one is for the doctor
    find: Callable[[Folder], Setup | None]
    mention: str = ""  # a pattern for it in another command; by default, its name


class Checker(Record):
    """A program known to edit nothing, once it has lost `drop` and gained `add`."""

    words: str
    drop: str = ""
    add: str = ""
    unless: str = ""  # flags that already do what `add` does
    needs: str = ""  # it is harmless only with this flag
    fails_if: str = ""

    def checking(self, text: str, words: list[str]) -> str:
        for flag in self.drop.split():
            text = re.sub(rf"\s+{flag}(?=\s|$)", "", text)
        given = {word.partition("=")[0] for word in words}
        if not self.add or given.intersection((self.unless or self.add).split()):
            return text
        name = r"\S*\s+".join(map(re.escape, self.words.split())) + r"\S*"
        return re.sub(rf"\b{name}", rf"\g<0> {self.add}", text, count=1)

    def is_harmless(self, words: list[str]) -> bool:
        has_odd_fix = any_starts(words, ("--fix=t", "--write="))
        return not has_odd_fix and (not self.needs or self.needs in words)


class Inner(Record):
    """Shell text that a runner would run."""

    text: str
    folder: Folder
    prefix: tuple[str, ...] = ()
    wrapper: str = ""


class KeepGoing(Record):
    """How to run a runner whose steps we cannot read."""

    flags: str = ""
    after_program: bool = False  # or else at the end
    fails_if: str = ""
    may_hide: bool = False
    wants_copy: bool = False
    behind: str = ""


class Runner(Record):
    expand: Callable[[list[str], Folder], list[Inner] | None] | None = None
    keep_going: Callable[[list[str], Folder], KeepGoing | None] | None = None


class Language(Record):
    name: str
    linters: Sequence[Linter]  # of two with the same role, the first is preferred
    checkers: Sequence[Checker] = ()
    runners: Mapping[str, Runner]
    manifests: str = ""  # a folder with one of these may be a part of its own
    locks: str = ""  # with one of these, a parent's lint does not reach it
    sources: str = ""  # endings of its files
    configuration: str = ""  # globs for files that decide what its linters check
    caches: str = ""  # variables that name a cache, which the gate gives its own
    # Whether its linters could read a file that is no language's source.
    reads_other: Callable[[Folder, str], bool] | None = None


def configured(
    command: str | Callable[[Folder], str],
    *,
    files: str = "",
    table: str = "",
    section: str = "",
    key: str = "",
) -> Callable[[Folder], Setup | None]:
    """Find a tool by its files, pyproject's table, an INI section or package.json."""

    def evidence(folder: Folder) -> str:
        if table and at(folder.pyproject, "tool", *table.split(".")) is not None:
            return "pyproject.toml"
        if key and at(folder.package, key) is not None:
            return "package.json"
        for name in ("setup.cfg", "tox.ini") if section else ():
            if re.search(rf"(?m)^\[{section}[\].]", folder.text(name)):
                return name
        return folder.first(files)

    def find(folder: Folder) -> Setup | None:
        found = evidence(folder)
        if not found:
            return None
        line = command if isinstance(command, str) else command(folder)
        return Setup(command=line, why=f"{folder.join(found)} configures it")

    return find


def is_installed(program: str, folder: Folder) -> bool:
    return bool(find_program(program, search_path(folder.project, folder.path)))


def with_endings(names: str, endings: str) -> str:
    return " ".join(name + each for name in names.split() for each in endings.split())
