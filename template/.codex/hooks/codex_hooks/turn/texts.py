"""The text of the files that a turn changed: as it found them, and as they are."""

from __future__ import annotations

from collections.abc import Mapping

from ..core.paths import read_bytes
from ..core.project import Project
from ..system import git, history
from .memory import Memory
from .records import GONE, Version
from .vault import Vault

MAX_TEXT = 2_000_000
MAX_FILES = 5_000


def now(project: Project, path: str) -> str:
    return _text(read_bytes(project.absolute(path), MAX_TEXT))


def then(memory: Memory, versions: Mapping[str, Version]) -> dict[str, str | None]:
    """Return None for a file that did not exist, and nothing for an unknown one."""
    vault = Vault(memory)
    found: dict[str, str | None] = {}
    wanted = dict(list(versions.items())[:MAX_FILES])
    for path, version in wanted.items():
        if version.stamp == GONE:
            found[path] = None
        elif version.stamp and (content := vault.content(version.stamp)) is not None:
            found[path] = _text(content[:MAX_TEXT])
    try:
        found.update(_committed(memory.project, wanted))
    except git.GitError:
        pass
    return found


def committed_blobs(
    project: Project, versions: Mapping[str, Version]
) -> dict[tuple[str, str], dict[str, history.Blob | None]]:
    """Look the versions up in their commits. The keys are a folder and a commit."""
    groups: dict[tuple[str, str], dict[str, str]] = {}
    for path, version in versions.items():
        if version.commit:
            folder = project.absolute(version.repository)
            inner = project.absolute(path)[len(folder) + 1 :].replace("\\", "/")
            groups.setdefault((folder, version.commit), {})[path] = inner
    found = {}
    for (folder, commit), paths in groups.items():
        blobs = history.blobs(project, folder, commit, list(paths.values()))
        found[folder, commit] = {
            path: blobs.get(inner) for path, inner in paths.items()
        }
    return found


def _committed(
    project: Project, versions: Mapping[str, Version]
) -> dict[str, str | None]:
    found: dict[str, str | None] = {}
    for (folder, _), blobs in committed_blobs(project, versions).items():
        small = [blob for blob in blobs.values() if blob and blob.size <= MAX_TEXT]
        contents = history.contents(project, folder, small)
        for path, blob in blobs.items():
            if not blob:
                found[path] = None
            elif blob.id in contents:
                found[path] = _text(contents[blob.id])
    return found


def _text(content: bytes) -> str:
    if b"\0" in content:
        return ""
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
