"""Which repository the hooks are working for, and how far it is trusted."""

from __future__ import annotations

import os
from functools import cached_property

from . import settings
from .limits import Deadline
from .paths import WINDOWS, folders_on_path, git_dir_of, up_to_top, within

HOOKS_DIR = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
TIMEOUT_BY_HAND = 60


class Project:
    """`root` holds .codex. `top` is the repository's top, higher in a monorepo.

    A shared copy, which is the template unrendered, serves every repository: as a
    plugin, or as managed hooks. It finds its project from the current folder.
    """

    def __init__(self, hooks_dir: str = HOOKS_DIR) -> None:
        self.hooks_dir = hooks_dir
        self.is_shared = os.path.exists(os.path.join(hooks_dir, "settings.json.jinja"))
        if self.is_shared:
            self.root = _root_for(os.getcwd())
        else:
            self.root = os.path.realpath(os.path.dirname(os.path.dirname(hooks_dir)))
        self.folders = up_to_top(self.root) or [self.root]
        self.top = self.folders[-1]
        self.git_dir = git_dir_of(self.top)
        self.deadline = Deadline(TIMEOUT_BY_HAND)

    @cached_property
    def is_trusted(self) -> bool:
        """Codex loads a project's own hooks only in a folder that the user trusts."""
        if not self.is_shared:
            return True
        from .trust import is_trusted

        return is_trusted(self.top, self.git_dir)

    def has_turns(self) -> bool:
        """Outside git, a shared copy may be in any folder, and keeps to the guards."""
        return bool(self.git_dir) or not self.is_shared

    @cached_property
    def settings(self) -> settings.Settings:
        repository = os.path.join(self.root, ".codex") if self.is_trusted else ""
        return settings.load(self.hooks_dir, repository, is_shared=self.is_shared)

    @cached_property
    def system_path(self) -> list[str]:
        """Return PATH without the folders that Codex can write to."""
        return [
            folder
            for folder in folders_on_path()
            if os.path.isabs(folder) and not self._holds(folder)
        ]

    def _holds(self, path: str) -> bool:
        return within(path, self.top) or within(os.path.realpath(path), self.top)

    def command(self, words: str) -> str:
        """Return one of our commands as the user can type it, for a message."""
        script = ".codex/hooks/checks.py"
        if self.is_shared:
            script = f'"{os.path.join(self.hooks_dir, "checks.py")}"'
        return f"`{'py -3' if WINDOWS else 'python3'} {script} {words}`"

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def relative(self, path: str) -> str:
        """Return an absolute path as globs and messages write it: from the root."""
        path = os.path.normpath(path)
        if within(path, self.root):
            path = path[len(self.root) :].lstrip(os.sep)
        elif within(path, self.top):
            path = os.path.relpath(path, self.root)
        return path.replace(os.sep, "/")


def _root_for(cwd: str) -> str:
    """Take the outermost folder with files of ours: the model can write below it."""
    folders = up_to_top(cwd) or [cwd]
    for folder in reversed(folders):
        for name in ("hooks/settings.json", "checks.json"):
            if os.path.exists(os.path.join(folder, ".codex", name)):
                return folder
    return folders[-1]
