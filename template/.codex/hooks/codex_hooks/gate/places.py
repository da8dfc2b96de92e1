"""Where a project's tools are: here, or in the main checkout of a fresh worktree."""

from __future__ import annotations

import os
from functools import cache

from ..core.paths import (
    WINDOWS,
    common_dir_of,
    find_program,
    folders_on_path,
    read_bytes,
    within,
)
from ..core.project import Project

PROGRAMS = "Scripts" if WINDOWS else "bin"
TOOL_FOLDERS = (f".venv/{PROGRAMS}", f"venv/{PROGRAMS}", "node_modules/.bin")
# Of each pair, the first file that exists says which versions are installed.
DEPENDENCIES = (
    "package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb package.json",
    "uv.lock poetry.lock pdm.lock requirements-dev.txt requirements.txt pyproject.toml",
)


def user_cache() -> str:
    return os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")


def main_checkout(project: Project) -> str:
    """Return the top of the main checkout if this is a linked worktree, or else ""."""
    common = common_dir_of(project.git_dir)
    is_linked = common != project.git_dir and os.path.basename(common) == ".git"
    return os.path.dirname(common) if is_linked else ""


@cache
def lender(project: Project) -> str:
    """Return the main checkout, if its tools are the ones that we would install."""
    main = main_checkout(project)
    if not main or _tool_folders(project.root, project.top):
        return ""
    return (
        main
        if _same_dependencies(project.root, _beside(project, main, project.root))
        else ""
    )


def _beside(project: Project, main: str, path: str) -> str:
    return main + path[len(project.top) :]


def _same_dependencies(here: str, there: str) -> bool:
    for names in DEPENDENCIES:
        present = [name for name in names.split() if os.path.exists(f"{here}/{name}")]
        for name in present[:1]:
            if read_bytes(f"{here}/{name}") != read_bytes(f"{there}/{name}"):
                return False
    return True


def _tool_folders(folder: str, top: str) -> list[str]:
    found = []
    while within(folder, top):
        found += [os.path.normpath(f"{folder}/{name}") for name in TOOL_FOLDERS]
        if folder == top:
            break
        folder = os.path.dirname(folder)
    return list(filter(os.path.isdir, found))


def own_folders(project: Project, folder: str) -> list[str]:
    here = project.absolute(folder)
    found = _tool_folders(here, project.top)
    main = "" if found else lender(project)
    if main and _same_dependencies(here, _beside(project, main, here)):
        return _tool_folders(_beside(project, main, here), main)
    if elsewhere := os.environ.get("UV_PROJECT_ENVIRONMENT"):
        found.append(os.path.join(here, elsewhere, PROGRAMS))
    return found


def has_own(project: Project, folder: str, program: str) -> bool:
    return bool(find_program(program, own_folders(project, folder)))


def search_path(project: Project, folder: str) -> list[str]:
    """Return PATH for a check: the project's own tools come first."""
    return [*own_folders(project, folder), *folders_on_path()]
