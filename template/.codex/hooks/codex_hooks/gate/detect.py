"""`codex_lint: auto`: finds the lint that a repository has chosen for each part."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from ..core.globs import matches
from ..core.paths import within, within_any
from ..core.records import Record
from ..system import git
from . import steps
from .check import Step
from .folder import Folder
from .linters import index
from .linters.linter import Language, Linter, Setup

MAX_DEPTH = 3
MAX_PARTS = 60
NOT_PARTS = """
.* node_modules vendor third_party fixtures __fixtures__ testdata test tests examples
example samples templates template benchmarks docs
""".split()


class Part(Record):
    folder: Folder
    linter: Linter
    setup: Setup
    steps: list[Step]
    tools: dict[str, Language]  # the known linters and formatters that it runs
    languages: list[Language]  # those that it lints

    def text(self) -> str:
        return "\n".join([self.setup.behind, *(step.line for step in self.steps)])


def parts(root: Folder) -> list[Part]:
    found: list[Part] = []
    for folder in _candidates(root):
        found += _parts_in(folder, found)
    return found[:MAX_PARTS]


def offers(root: Folder, text: str) -> Iterator[tuple[Language, Linter, Folder, Setup]]:
    """Yield the type checks and tests that the text does not run yet."""
    seen: defaultdict[str, list[str]] = defaultdict(list)
    for folder in _candidates(root):
        for language, linter in _rows("offered"):
            is_covered = _any_holds(seen[linter.name], folder.path)
            if is_covered or _mentions(text, linter):
                continue
            setup = linter.find(folder)
            if setup and setup.command not in text:
                seen[linter.name].append(folder.path)
                yield language, linter, folder, setup


def _candidates(root: Folder) -> list[Folder]:
    """Return the root and the folders with a manifest, outermost first."""
    names = " ".join(language.manifests for language in index.LANGUAGES).split()
    try:
        paths = git.files_named(root.project, names)
    except git.GitError:
        paths = []
    paths += [path for path in root.earlier if posixpath.basename(path) in names]
    folders = {
        posixpath.dirname(path) for path in paths if path.count("/") <= MAX_DEPTH
    }
    inner = [path for path in folders if path and not matches(path, NOT_PARTS)]
    return [
        root,
        *map(root.child, sorted(inner, key=lambda path: (path.count("/"), path))),
    ]


def _rows(role: str) -> list[tuple[Language, Linter]]:
    return [
        (language, linter)
        for language in index.LANGUAGES
        for linter in language.linters
        if linter.role == role
    ]


def _mentions(text: str, linter: Linter) -> bool:
    return bool(re.search(linter.mention or re.escape(linter.name), text))


def _holds(folder: str, path: str) -> bool:
    return folder == "." or within(path, folder)


def _any_holds(folders: list[str], path: str) -> bool:
    return "." in folders or within_any(path, folders)


def _parts_in(folder: Folder, earlier: list[Part]) -> list[Part]:
    """Prefer what is declared. Fall back where its environment was never built."""
    declared = sorted(_rows("declared"), key=lambda row: row[1].name == "pre-commit")
    ready: list[Part] = []
    unbuilt: list[Part] = []
    for language, linter in [*declared, *_rows("linter"), *_rows("formatter")]:
        setup = linter.find(folder)
        if not setup:
            continue
        part = _part(folder, language, linter, setup)
        others = [each for each in earlier if _reaches(each, folder, language)] + ready
        is_final = linter.name == "package script"  # its tools are missing too
        if _adds_something(part, others):
            (ready if is_final or not setup.missing else unbuilt).append(part)
    has_linter = any(part.linter.role != "formatter" for part in ready)
    if not has_linter:
        return unbuilt[:1] + ready
    return [_standing_in(part, unbuilt) for part in ready]


def _standing_in(part: Part, unbuilt: list[Part]) -> Part:
    """Make its reason say what was passed over, and how to get that."""
    reasons = [part.setup.why]
    for other in unbuilt:
        remedy = other.setup.missing.rstrip(".")
        reasons.append(f"`{other.setup.command}` is not ready ({remedy})")
    return part.but(setup=part.setup.but(why="; ".join(reasons)))


def _part(folder: Folder, language: Language, linter: Linter, setup: Setup) -> Part:
    split = steps.split(setup.command, folder)
    text = "\n".join([setup.behind, *(step.label for step in split)])
    if "pre-commit run" in text:
        hooks = folder.text(".pre-commit-config.yaml")
        hooks = hooks.replace("repo:", "#")
        text += hooks.replace("ruff-pre", "")  # the repository of two different hooks
    rows = [(language, linter)]
    if linter.role == "declared":
        rows = [
            row
            for row in _rows("linter") + _rows("formatter")
            if _mentions(text, row[1])
        ]
    languages = [each for each, tool in rows if tool.role == "linter"]
    if not languages and linter.role == "declared" and linter.name != "pre-commit":
        languages = _assumed_languages(folder, language)
    return Part(
        folder=folder,
        linter=linter,
        setup=setup,
        steps=split,
        tools={tool.name: each for each, tool in rows},
        languages=languages,
    )


def _assumed_languages(folder: Folder, language: Language) -> list[Language]:
    """A lint that we cannot see into is taken to cover what its folder holds."""
    if language.sources:
        return [language]
    return [each for each in index.LANGUAGES if folder.first(each.manifests)]


def _reaches(outer: Part, folder: Folder, language: Language) -> bool:
    """Tell whether a part further out also lints this folder."""
    if not _holds(outer.folder.path, folder.path):
        return False
    text = outer.text()
    visited = {step.folder for step in outer.steps}
    is_named = folder.path in text or folder.path in visited
    if is_named or outer.linter.name == "pre-commit":
        return True
    if language.sources:
        return not folder.first(language.locks)
    return not any(folder.first(each.locks) for each in index.LANGUAGES)


def _adds_something(part: Part, others: list[Part]) -> bool:
    """Never run a tool twice, nor second-guess a lint that the repository declares."""
    if any(part.tools.keys() & other.tools.keys() for other in others):
        return False
    their_text = "\n".join(map(Part.text, others))
    is_run_by_others = _mentions(their_text, part.linter)
    if part.linter.role == "formatter":
        return not is_run_by_others
    if part.linter.role != "declared":
        declared = [other for other in others if other.linter.role == "declared"]
        return _adds_language(part, declared)
    if part.linter.mention and is_run_by_others:
        return False
    return _adds_language(part, others)


def _adds_language(part: Part, others: list[Part]) -> bool:
    if not part.languages:
        return not others
    covered = []
    for other in others:
        covered += other.languages
    return any(language not in covered for language in part.languages)


class Reach:
    """Which files a part's lint could read."""

    def __init__(self, part: Part, everything: list[Part]) -> None:
        self._part = part
        self._home = part.folder.path
        homes = [other.folder.path for other in everything]
        self._elsewhere = [home for home in homes if not _holds(home, self._home)]
        self._languages = _known_languages(part)

    def includes(self, path: str) -> bool:
        if index.shapes_lint(path) or posixpath.basename(path) == ".gitignore":
            return self._is_on_our_branch(posixpath.dirname(path) or ".")
        if not _holds(self._home, path):
            return self._may_import(path)
        if not self._languages:
            return True
        language = index.language_of(path)
        if language:
            return language in self._languages
        return any(_reads_other(each, self._part, path) for each in self._languages)

    def _is_on_our_branch(self, folder: str) -> bool:
        return _holds(self._home, folder) or _holds(folder, self._home)

    def _may_import(self, path: str) -> bool:
        """Shared code is in its language, and belongs to no other part."""
        if index.language_of(path) not in self._part.languages:
            return False
        return not _any_holds(self._elsewhere, path)


def _known_languages(part: Part) -> list[Language]:
    """Return nothing if any step runs a program that could read anything."""
    if not all(step.is_harmless for step in part.steps):
        return []
    programs = {step.label.split()[0] for step in part.steps}
    if len(part.tools) < len(programs):
        return []
    return list(part.tools.values())


def _reads_other(language: Language, part: Part, path: str) -> bool:
    if not posixpath.splitext(path)[1] and not path.isupper():
        return True  # perhaps a script
    if language.reads_other is None:
        return False
    formats = any(linter.name in part.tools for _, linter in _rows("formatter"))
    return formats or language.reads_other(part.folder, path)
