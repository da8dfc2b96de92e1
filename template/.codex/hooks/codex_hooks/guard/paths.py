"""Which paths are protected, and from what."""

from __future__ import annotations

import os
import re
from functools import cached_property

from ..project import Project, fold, within
from ..protocol import TooLargeError
from .access import DELETE, MOVE, PRINT, PRINTERS, TOUCH, WIPE
from .call import MAX_PATH, UNKNOWN, Call, locate

MAX_MATCHES = 1_000
SECRET_NAMES = (
    ".env",
    ".envrc",
    ".flaskenv",
    ".netrc",
    "_netrc",
    ".pgpass",
    ".pypirc",
    ".git-credentials",
    ".dev.vars",
)
SECRET_ENDINGS = ("/.aws/credentials", "/.codex/auth.json", "/.docker/config.json", "/.kube/config", "/gh/hosts.yml")
KEY_NAMES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
KEY_STORES = (".p12", ".pfx", ".ppk", ".jks", ".keystore", ".p8")
NOT_SECRET = {
    "example",
    "examples",
    "sample",
    "template",
    "tmpl",
    "tpl",
    "dist",
    "default",
    "defaults",
    "schema",
    "pub",
}
CODE = (".js", ".ts", ".mjs", ".cjs", ".mts", ".j2", ".py", ".md")
DISKS = (
    "/dev/sd",
    "/dev/hd",
    "/dev/vd",
    "/dev/xvd",
    "/dev/nvme",
    "/dev/mmcblk",
    "/dev/disk",
    "/dev/rdisk",
    "/dev/mapper/",
)


def spellings(path: str, call: Call) -> list[str]:
    """Return the paths that braces stand for, and the files that wildcards match, with the patterns."""
    found, pending = [], [path]
    while pending:
        path = pending.pop()
        if "{" in path and len(path) <= MAX_PATH and (braces := re.search(r"\{([^{},]*,[^{}]*)\}", path)):
            pending += [path[: braces.start()] + choice + path[braces.end() :] for choice in braces[1].split(",")]
        else:
            found.append(locate(path, call))
        if len(found) + len(pending) > MAX_MATCHES:
            raise TooLargeError(f"braces that stand for more than {MAX_MATCHES} paths")
    prints = call.name in PRINTERS  # elsewhere a bare wildcard is judged as its folder
    patterns = [
        path
        for path in found
        if _is_wild(path) and "**" not in path and (prints or not _is_bare(os.path.basename(path)))
    ]
    if patterns:
        from glob import iglob

        found += [match for pattern in patterns for _, match in zip(range(MAX_MATCHES), iglob(pattern))]
    return found


def resolve(path: str, effect: str) -> str:
    """Resolve .. and symlinks. Deleting a link removes only the link, unless a slash follows it."""
    if path.startswith((UNKNOWN, "//", "\\\\")):  # resolving a share's name would use the network
        return os.path.normpath(path[1:] if path.startswith("//") and os.sep == "/" else path)
    folder, name = os.path.split(path)
    if effect in (MOVE, DELETE, WIPE) and name not in ("", ".", ".."):
        return os.path.join(os.path.realpath(folder), name)
    return os.path.realpath(path)


class Paths:
    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def home(self) -> str:
        return os.path.realpath(os.path.expanduser("~"))

    def broken_rule(self, effect: str, path: str, written: str) -> str:
        """Return the id of the rule that this access to a resolved path breaks, or ""."""
        recursive = effect == WIPE or (effect == DELETE and ("**" in path or _is_bare(os.path.basename(path))))
        if recursive and UNKNOWN in written:
            return "delete-unknown"
        if recursive and (rule := self._deletion(path)):
            return rule
        if effect == MOVE and within(self.project.root, path):
            return "delete-project"
        if effect != PRINT and self._is_protected(path):
            return "protected-path"
        if effect != PRINT and path.startswith(DISKS):
            return "disk"
        if effect == TOUCH or not (is_secret(path, self.home) or is_secret(written, self.home)):
            return ""
        return "" if effect != PRINT and not os.path.exists(path) and self._is_temporary(path) else "secret-file"

    def _deletion(self, path: str) -> str:
        root, folder = self.project.root, path
        while _is_bare(os.path.basename(folder)):  # everything in a folder is as good as the folder
            folder = os.path.dirname(folder)
        if within(root, folder):
            return "delete-project" if within(folder, self.project.top) else "delete-outside"
        return "delete-outside" if not (within(folder, root) or self._is_temporary(path)) else ""

    def _is_temporary(self, path: str) -> bool:
        """Tell whether the path is below a temp directory, and not beside a project or home that is kept there."""
        if re.match(r"(?i)/[a-z]:/(?:.*/)?te?mp/.", path):  # a Windows path, judged on another system
            return True
        for temp in (*filter(None, map(os.environ.get, ("TMPDIR", "TEMP", "TMP"))), "/tmp", "/var/tmp", "/private/tmp"):
            temp = os.path.realpath(temp)
            if within(path, temp) and fold(path) != fold(temp):
                branch = os.path.join(temp, path[len(temp) :].lstrip(os.sep).split(os.sep)[0])
                if not (within(self.project.top, branch) or within(self.home, branch)):
                    return True
        return False

    def _is_protected(self, path: str) -> bool:
        project = self.project
        lower = path.lower().replace(f"{os.sep}**{os.sep}", os.sep).removeprefix(UNKNOWN)
        if ".git" not in lower and ".codex" not in lower and not (project.git_dir and within(path, project.git_dir)):
            return False
        folders = [
            os.path.join(folder, name) for folder in (project.root, project.top, "/") for name in (".git", ".codex")
        ]
        folders += [os.path.join(self.home, ".codex"), project.git_dir.partition(f"{os.sep}worktrees{os.sep}")[0]]
        in_worktree = within(path, project.top)  # Codex keeps worktrees under ~/.codex
        return any(
            within(lower, folder.lower())
            for folder in folders
            if folder and not (in_worktree and within(project.top, folder))
        )


def is_secret(path: str, home: str) -> bool:
    lower = path.replace("\\", "/").lower()
    folder, _, name = lower.rpartition("/")
    name = name.rstrip("*") if name.strip(".*") else name
    if name.endswith(CODE) or NOT_SECRET.intersection(name.replace("-", ".").replace("_", ".").split(".")):
        return False
    if name in (".ssh", ".aws"):  # as a whole, such as by grep -r
        return True
    if name.endswith((".pem", ".key")):
        return _holds_private_key(path, name)
    is_env = name in SECRET_NAMES or name.startswith((".env.", ".env-", ".env_")) or name.endswith(".env")
    in_ssh = folder.endswith("/.ssh") and not name.startswith(("config", "known_hosts", "authorized_keys"))
    is_key = (
        (name.startswith(KEY_NAMES) and name.partition(".")[2] in ("", "bak", "old"))
        or name.endswith(KEY_STORES)
        or in_ssh
    )
    listed = lower.endswith(SECRET_ENDINGS) or (name == ".npmrc" and folder == home.replace("\\", "/").lower())
    return (is_env or is_key or listed) and not os.path.isdir(path)  # .env is also a name for a virtualenv


def _holds_private_key(path: str, name: str) -> bool:
    """Tell a key from a certificate: by content where there is a file, else by name."""
    if not name.endswith(".key") and os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            start = file.read(100_000)
        if b"-----BEGIN" in start:
            return b"PRIVATE KEY" in start
    return not any(word in name for word in ("cert", "chain", "pub", "crt", "csr", "bundle")) and name != "ca.pem"


def _is_wild(path: str) -> bool:
    return "*" in path or "?" in path or "[" in path


def _is_bare(name: str) -> bool:
    """Tell whether a name is a wildcard that narrows nothing: *, .*, *.*, .[!.]* and the like."""
    return "*" in name and not name.replace("[!.]", "").replace("[^.]", "").strip("*?.")
