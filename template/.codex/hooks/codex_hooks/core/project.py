"""Where the hooks are installed, and how much time this call has."""

from __future__ import annotations

import os
from functools import cached_property

from . import settings
from .limits import Deadline
from .paths import git_dir_of, up_to_top, within

HOOKS_DIR = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
TIMEOUT_BY_HAND = 60


class Project:
    """`root` holds .codex. `top` is the repository's top, higher in a monorepo."""

    def __init__(self, hooks_dir: str = HOOKS_DIR) -> None:
        self.hooks_dir = hooks_dir
        self.root = os.path.realpath(os.path.dirname(os.path.dirname(hooks_dir)))
        self.folders = up_to_top(self.root) or [self.root]
        self.top = self.folders[-1]
        self.git_dir = git_dir_of(self.top)
        self.deadline = Deadline(TIMEOUT_BY_HAND)

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load(self.hooks_dir)

    @cached_property
    def system_path(self) -> list[str]:
        """Return PATH without the folders that Codex can write to."""
        return [
            folder
            for folder in os.get_exec_path()
            if os.path.isabs(folder) and not self._holds(folder)
        ]

    def _holds(self, path: str) -> bool:
        return within(path, self.top) or within(os.path.realpath(path), self.top)

    def command(self, words: str) -> str:
        """Return one of our commands as the user can type it, for a message."""
        return f"`python3 .codex/hooks/checks.py {words}`"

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
