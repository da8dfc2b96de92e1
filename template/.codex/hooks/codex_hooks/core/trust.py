"""Whether the user has told Codex to trust a repository. In doubt, they have not."""

from __future__ import annotations

import os

from .paths import codex_home, common_dir_of, fold, read_bytes

AS_CODEX_WRITES_IT = '\n[projects."{}"]\ntrust_level = "trusted"\n'


def is_trusted(top: str, git_dir: str) -> bool:
    config = read_bytes(os.path.join(codex_home(), "config.toml"))
    if os.fsencode(AS_CODEX_WRITES_IT.format(top)) in config:  # parsing is slow
        return True
    folders = list(filter(None, [top, _main_checkout(top, git_dir)]))
    if not any(
        os.fsencode(os.path.basename(each)).lower() in config.lower()
        for each in folders
    ):
        return False
    from . import toml
    from .jsonc import at, table

    projects = table(toml.loads(config), "projects")
    levels = {fold(path): at(entry, "trust_level") for path, entry in projects.items()}
    said = [levels[fold(folder)] for folder in folders if fold(folder) in levels]
    return said[:1] == ["trusted"]


def _main_checkout(top: str, git_dir: str) -> str:
    """Any folder can claim to be a worktree, so the main checkout must agree."""
    common = common_dir_of(git_dir)
    if os.path.dirname(git_dir) != os.path.join(common, "worktrees"):
        return ""
    pointer = os.fsdecode(read_bytes(os.path.join(git_dir, "gitdir"))).strip()
    is_listed = os.path.realpath(os.path.join(git_dir, pointer)) == os.path.join(
        top, ".git"
    )
    return (
        os.path.dirname(common)
        if is_listed and common.endswith(f"{os.sep}.git")
        else ""
    )
