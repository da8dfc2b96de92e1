"""The host's tools that no file inside .codex can keep off our code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..core.project import Project
from ..core.records import Record
from ..gate.folder import Folder
from .finding import Finding, warning


class Tool(Record):
    name: str
    does: str
    files: str  # where it is configured
    sign: str  # a pattern that shows, in one of those, that it reaches us
    line: str  # what to add
    place: str = ""
    settled_in: str = ""  # another file that may already leave us out


TOOLS = (
    Tool(
        name="flake8",
        does="reports problems in",
        files=".flake8 setup.cfg tox.ini",
        sign=r"(?m)^\[flake8\]",
        line="extend-exclude = .codex",
        place=" under [flake8]",
    ),
    Tool(
        name="pre-commit",
        does="lets its hooks rewrite",
        files=".pre-commit-config.yaml",
        sign=r"\bid:",
        line=r"exclude: ^(\.codex/|\.copier-answers)",
        place=" at the top level",
    ),
    Tool(
        name="Black",
        does="reformats",
        files="pyproject.toml",
        sign=r"(?m)^\[tool\.black\]\s*^\w",
        line=r"force-exclude = '^/\.codex/'",
        place=" under [tool.black]",
    ),
    Tool(
        name="The sdist",
        does="ships",
        files="pyproject.toml",
        sign=r"(?s)hatchling\.build(?!.*targets\.sdist\][^[]*include)",
        line='exclude = ["/.codex"]',
        place=" under [tool.hatch.build.targets.sdist]",
    ),
    Tool(
        name="The sdist",
        does="ships",
        files="pyproject.toml setup.py",
        sign=r"setuptools[-_]scm",
        line="prune .codex",
        settled_in="MANIFEST.in",
    ),
    Tool(
        name="Biome 1",
        does="reformats",
        files="biome.json biome.jsonc",
        sign=r"schemas/1\.",
        line='"ignore": [".codex"]',
        place=' under "files"',
    ),
)


def examine(project: Project) -> Iterator[Finding]:
    root = Folder(project, {})
    for tool in TOOLS:
        for name in tool.files.split():
            text = root.text(name)
            target = tool.settled_in or name
            if re.search(tool.sign, text) and ".codex" not in root.text(target):
                fix = f"Add this to {target}{tool.place}: {tool.line}"
                yield warning("guest", f"{tool.name} {tool.does} .codex.", fix)
                break
