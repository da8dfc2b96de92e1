"""Where Python's editable installs take a project's code from."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from glob import escape, glob

from ..core.paths import WINDOWS, read_bytes, within
from ..core.project import Project
from . import places

PACKAGES = os.path.join("Lib" if WINDOWS else "lib/*", "site-packages")
MAPPED = r"(?m)^MAPPING\b.*"  # setuptools' finder has {'name': 'its path'} there


def sources(project: Project, folder: str) -> list[str]:
    """Return the folders that they import from, from the top of the checkout."""
    main = places.lender(project)
    checkout = main or project.top
    found = []
    for tools in places.search_path(project, folder):
        packages = os.path.join(escape(os.path.dirname(tools)), PACKAGES)
        for path in _named_in(packages):
            if within(path, checkout):
                found.append(os.path.relpath(path, checkout))
    if main:  # also where the environment is out of our sight, as Poetry's is
        here = os.path.relpath(project.absolute(folder), project.top)
        found += [os.path.join(here, "src"), here]
    return found


def _named_in(packages: str) -> Iterator[str]:
    for text in _texts(packages, "*.pth"):
        yield from text.splitlines()
    for text in _texts(packages, "__editable__*_finder.py"):
        mapping = "".join(re.findall(MAPPED, text)).replace("\\\\", "\\")
        yield from map(os.path.dirname, re.findall(r"': '([^']+)'", mapping))


def _texts(packages: str, names: str) -> list[str]:
    paths = glob(os.path.join(packages, names))
    return list(map(os.fsdecode, map(read_bytes, paths)))
