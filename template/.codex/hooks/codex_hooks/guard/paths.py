"""Which paths are protected, and from what."""

from __future__ import annotations

import os
import re

from ..core.access import DELETE, MOVE, PRINT, TOUCH, UNKNOWN, WIPE, Access
from ..core.globs import is_bare
from ..core.paths import common_dir_of, fold, temp_folders, within
from ..core.project import Project
from ..core.reasons import ASK, DISK, Reason
from ..core.secret_files import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..programs.program import Checkout

DISKS = tuple(
    f"/dev/{name}" for name in "sd hd vd xvd nvme mmcblk disk rdisk mapper/".split()
)
WINDOWS_TEMP = (
    r"(?i)/[a-z]:/(?:.*/)?te?mp/."  # as judged on another system  # codespell:ignore
)

DELETE_PROJECT = Reason(
    id="delete-project",
    why="This deletes the whole project.",
    instead="Name the files or folders to delete.",
)
DELETE_OUTSIDE = Reason(
    id="delete-outside",
    why="This deletes recursively outside the project and the temp directory.",
    instead=f"Stay inside them, or {ASK}.",
)
DELETE_UNKNOWN = Reason(
    id="delete-unknown",
    why="The target of this recursive deletion cannot be known beforehand.",
    instead="Write the path out in full.",
)
DELETE_WORK = Reason(
    id="delete-work",
    why="This folder holds uncommitted work that is not from this turn.",
    instead=f"Delete your own files by name, work in another folder, or {ASK}.",
)
PROTECTED_PATH = Reason(
    id="protected-path",
    why=".git and .codex may not be changed directly.",
    instead=f"Use a git command, or {ASK}.",
)
SECRET_FILE = Reason(
    id="secret-file",
    why="A secret file (.env, a private key) may not be printed, changed or deleted.",
    instead=f"Let the program load it, list its names with `cut -d= -f1`, or {ASK}.",
)


def objection(access: Access, project: Project) -> Reason | None:
    if is_recursive(access) and (reason := _to_deletion(access, project)):
        return reason
    if access.effect == MOVE and within(project.root, access.path):
        return DELETE_PROJECT
    if access.effect != PRINT:
        if _is_protected(access.path, project):
            return PROTECTED_PATH
        if access.path.startswith(DISKS):
            return DISK
    return SECRET_FILE if _exposes_secret(access, project) else None


def deletes_work(access: Access, checkout: Checkout) -> bool:
    folder = _emptied_folder(access.path)
    is_only_a_link = folder == access.path and os.path.islink(folder)
    if is_only_a_link or not is_recursive(access):
        return False
    return os.path.isdir(folder) and checkout.holds_work(folder)


def is_recursive(access: Access) -> bool:
    if access.effect == DELETE:
        return "**" in access.path or is_bare(os.path.basename(access.path))
    return access.effect == WIPE


def _to_deletion(access: Access, project: Project) -> Reason | None:
    if UNKNOWN in access.written:
        return DELETE_UNKNOWN
    folder = _emptied_folder(access.path)
    if within(project.root, folder):
        return DELETE_PROJECT if within(folder, project.top) else DELETE_OUTSIDE
    if within(folder, project.root) or is_temporary(access.path, project):
        return None
    return DELETE_OUTSIDE


def _emptied_folder(path: str) -> str:
    """Everything in a folder is as good as the folder."""
    while is_bare(os.path.basename(path)):
        path = os.path.dirname(path)
    return path


def _exposes_secret(access: Access, project: Project) -> bool:
    if access.effect == TOUCH:
        return False
    if not (is_secret(access.path) or is_secret(access.written)):
        return False
    is_new = access.effect != PRINT and not os.path.exists(access.path)
    return not (is_new and is_temporary(access.path, project))


def _home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def is_temporary(path: str, project: Project) -> bool:
    """Tell whether it is below a temp directory, and not beside a project or home."""
    if path[2:3] == ":" and re.match(WINDOWS_TEMP, path):
        return True
    for temp in map(os.path.realpath, temp_folders()):
        if not within(path, temp) or fold(path) == fold(temp):
            continue
        name = path[len(temp) :].lstrip(os.sep).partition(os.sep)[0]
        branch = os.path.join(temp, name)
        if not (within(project.top, branch) or within(_home(), branch)):
            return True
    return False


def _is_protected(path: str, project: Project) -> bool:
    lower = path.lower().replace(f"{os.sep}**{os.sep}", os.sep).removeprefix(UNKNOWN)
    in_git_dir = bool(project.git_dir) and within(path, project.git_dir)
    if ".git" not in lower and ".codex" not in lower and not in_git_dir:
        return False
    folders = _protected_folders(project)
    if within(path, project.top):  # Codex keeps worktrees under ~/.codex
        folders = [folder for folder in folders if not within(project.top, folder)]
    return any(within(lower, folder.lower()) for folder in folders)


def _protected_folders(project: Project) -> list[str]:
    folders = [os.path.join(_home(), ".codex")]
    for parent in (project.root, project.top, "/"):
        folders += [os.path.join(parent, ".git"), os.path.join(parent, ".codex")]
    if project.git_dir:
        folders.append(common_dir_of(project.git_dir))
    return folders
