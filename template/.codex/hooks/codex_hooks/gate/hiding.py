"""Finds the ways in which a change can make a check pass without fixing anything."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator

from ..core.globs import matches
from ..core.jsonc import at
from ..core.text import listed, quoted
from . import plan
from .diffs import Diffs
from .folder import Folder
from .linters import index

BYTES_FOR_PLACES = 200
PROSE = (".md", ".rst", ".txt", ".mdx", ".adoc", ".lock", ".snap")
SUPPRESSION = r"""(?ix)
(?: \#\s*(?:(?:ruff|flake8):\s*)?noqa | \#\s*(?:type|ty|pyright|pyrefly):\s*ignore
  | \#\s*pylint:\s*(?:disable|skip)
  | \#\s*mypy:\s*(?:ignore|disable|allow)
  | \#\s*pyright:\s*\w+=false
  | \#\s*(?:nosec|fmt:\s*(?:off|skip)|isort:\s*(?:skip|off)|ruff:\s*(?:ignore|disable))
  | \#\s*rubocop:\s*(?:disable|todo)
  | \#\s*(?:shellcheck|yamllint)\s+disable
  | \#\s*hadolint\s+ignore
  | (?://|/\*|<!--)\s*(?:(?:es|ox|ts|style|markdown)lint[-:]disable|eslint\s+[\w/@-]+:\s*\W?(?:off|0))
  | (?://|/\*|<!--|\#)\s*(?:biome-ignore|prettier-ignore|deno-(?:lint|fmt)-ignore)
  | (?://|/\*)\s*@ts-(?:ignore|nocheck|expect-error)
  | //\s*(?:nolint|lint:(?:file-)?ignore)
  | \#!?\[(?:(?:allow|expect)\(|rustfmt::skip)
).*
"""
SKIP = r"""(?x)
(?: \bpytest\.(?:mark\.)?(?:skip|xfail)
  | \bunittest\.(?:skip|expectedFailure)
  | \bself\.skipTest
  | \b(?:it|test|describe|suite|context)\.(?:skip|only|todo|fails|fixme)\b
  | \bx(?:it|test|describe)\b[ (] | \bt\.Skip | \#\[ignore | ^\s*(?:@?skip|pending)\b
).*
"""
TEST = r"""(?mx)^\s*
(?: (?:async\s)?def\stest
  | x?(?:it|test)(?:\.\w+)*\s*[("'`]
  | func\sTest
  | \#\[(?:tokio::)?test
)"""
ASSERTION = r"""(?mx)
^(?!\s*(?:\#|//)).*  # not in a comment
(?: \bassert
  | \bexpect[ (]
  | \.should\b
  | \bt\.(?:Error|Fatal|is|deepEqual)
  | \brequire\.
  | \.raises\(
)
(?!\s*\(?(?:True|true|1)\)?;?$)  # not of a constant
"""
TEST_FILES = (
    "test",
    "tests",
    "spec",
    "__tests__",
    "test_*",
    "*_test.*",
    "*.test.*",
    "*.spec.*",
    "*_spec.rb",
    "*.rs",
)
# Shared file -> the parts of it that decide what is checked
PYPROJECT_TOOLS = "ruff flake8 pylint mypy pyright black isort pytest ty".split()
PACKAGE_KEYS = ("eslintConfig", "eslintIgnore", "prettier", "xo", "standard")
INI_SECTION = r"""(?msx)
^\[(?:flake8|pycodestyle|pylint|mypy|isort|tool:pytest|pytest|testenv:lint)
.*?(?=^\[|\Z)  # up to the next section
"""


def report(diffs: Diffs, before: Folder, subject: str = "This turn") -> str:
    """Return a line or two for the user, or ""."""
    now = Folder(before.project, {})
    findings = {
        "added suppressions": _added(SUPPRESSION, diffs, _is_code),
        "changed what lint checks": [
            *_reconfigured(diffs, before, now),
            *_ignored(diffs),
        ],
        "skipped tests": _added(SKIP, diffs, _is_test),
        "removed tests or their assertions": _weakened(diffs),
    }
    parts = [
        f"{what} ({listed(places, BYTES_FOR_PLACES, ', ')})"
        for what, places in findings.items()
        if places
    ]
    return f"{subject} {'; '.join(parts)}. Check that you wanted that." if parts else ""


def _is_code(path: str) -> bool:
    return not path.endswith(PROSE) and not path.startswith(".codex/")


def _is_test(path: str) -> bool:
    return bool(index.language_of(path)) and matches(path, TEST_FILES)


def _added(pattern: str, diffs: Diffs, applies: Callable[[str], bool]) -> list[str]:
    """Return the places of the marks that there are more of than before, anywhere."""
    paths = list(filter(applies, diffs.before))
    now = {path: list(_marks(pattern, diffs.read(path))) for path in paths}
    if not any(now.values()):
        return []
    old = [
        mark for path in paths for _, mark in _marks(pattern, diffs.before[path] or "")
    ]
    surplus = Counter(mark for marks in now.values() for _, mark in marks) - Counter(
        old
    )
    return [
        quoted(f"{path}:{line}")
        for path in sorted(paths)
        for line, mark in now[path]
        if mark in surplus and line in diffs.of(path).added
    ]


def _marks(pattern: str, text: str) -> Iterator[tuple[int, str]]:
    """A mark is known by its rules, so that rewording its explanation adds nothing."""
    line = 1
    counted = 0
    for match in re.finditer(pattern, text, re.MULTILINE):
        line += text.count("\n", counted, match.end())
        counted = match.end()
        is_skip = pattern is SKIP
        directive = re.split(
            r"\(" if is_skip else r" -- | - |\s#|\*/|: \w+ \w+ ", match[0]
        )[0]
        yield line, "".join(directive.split())


def _weakened(diffs: Diffs) -> list[str]:
    paths = [path for path in diffs.before if _is_test(path)]
    for pattern in (TEST, ASSERTION):
        losses = {
            path: len(re.findall(pattern, diffs.before[path] or ""))
            - len(re.findall(pattern, diffs.read(path)))
            for path in paths
        }
        if sum(losses.values()) > 0:
            return [quoted(path) for path in sorted(paths) if losses[path] > 0]
    return []


def _reconfigured(diffs: Diffs, before: Folder, now: Folder) -> list[str]:
    changed = [
        path
        for path in sorted(diffs.before)
        if _rules(before, path) != _rules(now, path)
    ]
    may_hold_commands = [
        path for path in diffs.before if index.shapes_lint(path) or path.endswith(".sh")
    ]
    if may_hold_commands and not changed and _commands(before) - _commands(now):
        changed = sorted(may_hold_commands)
    changed += [
        path for path in may_hold_commands if _replaces_script(before, now, path)
    ]
    return list(map(quoted, dict.fromkeys(changed)))


def _replaces_script(before: Folder, now: Folder, path: str) -> bool:
    """A workspace runner reaches scripts that the plan does not list."""
    if posixpath.basename(path) != "package.json":
        return False
    old, new = (at(root.json(path), "scripts", "lint") for root in (before, now))
    return bool(old) and old != new


def _commands(root: Folder) -> set[tuple[str, str]]:
    return {
        (step.folder, step.label) for check in plan.checks(root) for step in check.steps
    }


def _rules(root: Folder, path: str) -> object:
    """Return the part of a file that decides what is checked."""
    folder = root.child(posixpath.dirname(path) or ".")
    name = posixpath.basename(path)
    if name == "pyproject.toml":
        return [at(folder.pyproject, "tool", tool) for tool in PYPROJECT_TOOLS]
    if name == "package.json":
        return [at(folder.package, key) for key in PACKAGE_KEYS]
    if name == "Cargo.toml":
        manifest = folder.toml(name)
        return [at(manifest, "lints"), at(manifest, "workspace", "lints")]
    if name in ("setup.cfg", "tox.ini"):
        return "".join(re.findall(INI_SECTION, folder.text(name))).split()
    if index.is_configuration(path) or path == ".codex/checks.json":
        return re.sub(r"(?m)^\s*(?:#|//|rev:).*", "", folder.text(name)).split()
    return None


def _ignored(diffs: Diffs) -> list[str]:
    """A new line in .gitignore counts if it covers source that lint would have read."""
    found = []
    for path in diffs.before:
        if posixpath.basename(path) != ".gitignore":
            continue
        folder = posixpath.dirname(path)
        for line, pattern in diffs.of(path).added.items():
            if pattern.strip()[:1] not in "#!" and _covers_source(
                pattern.strip(), folder, diffs
            ):
                found.append(quoted(f"{path}:{line}"))
    return found


def _covers_source(pattern: str, folder: str, diffs: Diffs) -> bool:
    sources = [path for path in diffs.before if index.language_of(path)]
    inside = [posixpath.relpath(path, folder or ".") for path in sources]
    names_source = index.language_of(pattern) and diffs.read(
        posixpath.join(folder, pattern.lstrip("/"))
    )
    return bool(names_source) or any(matches(path, [pattern]) for path in inside)
