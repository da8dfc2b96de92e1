"""A folder of the project as the turn found it: editing a script is no way out."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator, Mapping
from functools import cached_property

from ..core import jsonc
from ..core.paths import read_bytes
from ..core.project import Project
from ..core.records import Json

MAX_CONFIGURATION = 2_000_000


class Folder:
    """`earlier` has the text of files that have changed, or None for a new one."""

    def __init__(
        self, project: Project, earlier: Mapping[str, str | None], path: str = "."
    ) -> None:
        self.project = project
        self.earlier = earlier
        self.path = posixpath.normpath(path.replace("\\", "/"))

    def child(self, name: str) -> Folder:
        return Folder(self.project, self.earlier, self.join(name))

    def join(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.path, name))

    def upwards(self) -> Iterator[Folder]:
        """Yield it and its parents, up to the top of the repository."""
        folder = self
        yield folder
        while len(self.project.absolute(folder.path)) > len(self.project.top):
            folder = folder.child("..")
            yield folder

    def has(self, name: str) -> bool:
        path = self.join(name)
        if path in self.earlier:
            return self.earlier[path] is not None
        return os.path.exists(self.project.absolute(path))

    def first(self, names: str) -> str:
        """Return the first of the files that is here, or ""."""
        return next(filter(self.has, names.split()), "")

    def above(self, names: str) -> Folder | None:
        """Return the nearest folder, from here up, that has one of the files."""
        return next((each for each in self.upwards() if each.first(names)), None)

    def _bytes(self, name: str) -> bytes:
        path = self.join(name)
        if path in self.earlier:
            return (self.earlier[path] or "").encode()
        return read_bytes(self.project.absolute(path), MAX_CONFIGURATION)

    def text(self, name: str) -> str:
        return self._bytes(name).decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def json(self, name: str) -> Json:
        try:
            return jsonc.loads(self._bytes(name))
        except (ValueError, RecursionError):
            return {}

    def toml(self, name: str) -> Json:
        if not self.has(name):
            return {}
        from ..core import toml

        return toml.loads(self._bytes(name))

    @cached_property
    def package(self) -> Json:
        return self.json("package.json")

    @cached_property
    def pyproject(self) -> Json:
        return self.toml("pyproject.toml")
