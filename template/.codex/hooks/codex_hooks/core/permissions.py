"""What Codex's configuration keeps from the model. A check gets no more."""

from __future__ import annotations

import os
from functools import cache

from .paths import WINDOWS, codex_home, read_bytes
from .project import Project
from .records import Json, Record

WORKSPACE = ":workspace_roots"
DENIED = ("deny", "none")


class Permissions(Record):
    reads_everything: bool = True  # apart from what `filesystem` denies
    filesystem: dict[str, Json]  # as in a profile, with every "write" made "read"
    denied: list[str]  # absolute paths and globs, the administrator's too

    def denies(self, path: str) -> bool:
        if not self.denied:
            return False
        from .globs import matches

        return matches(path.replace(os.sep, "/").lstrip("/"), self.denied)


def system_folder() -> str:
    if WINDOWS:
        return os.path.join(os.environ.get("PROGRAMDATA", ""), "OpenAI", "Codex")
    return "/etc/codex"


@cache
def load(project: Project) -> Permissions:
    root = project.root
    layers = [
        read_bytes(os.path.join(folder, name))
        for folder, name in (
            (system_folder(), "requirements.toml"),
            (system_folder(), "config.toml"),
            (codex_home(), "config.toml"),
            (os.path.join(root, ".codex"), "config.toml"),
        )
    ]
    layers = [layer for layer in layers if b"permissions" in layer]
    if not layers:
        return Permissions(filesystem={}, denied=[])
    from . import toml
    from .jsonc import at, table

    config: dict[str, Json] = {}
    for layer in layers:
        _merge(config, toml.loads(layer))
    chain = _active_profiles(config)
    filesystem: dict[str, Json] = {}
    for profile in reversed(chain):
        _merge(filesystem, table(profile, "filesystem"))
    denied = at(config, "permissions", "filesystem", "deny_read") or []
    is_allow_list = "default_permissions" in config and _stands_alone(chain)
    return Permissions(
        reads_everything=not is_allow_list,
        filesystem=_without_writing(filesystem),
        denied=[*map(os.path.expanduser, denied), *_denied(filesystem, root)],
    )


def _merge(lower: dict[str, Json], upper: dict[str, Json]) -> None:
    for key, value in upper.items():
        if isinstance(value, dict) and isinstance(lower.get(key), dict):
            _merge(lower[key], value)
        else:
            lower[key] = value


def _active_profiles(config: dict[str, Json]) -> list[Json]:
    """Return the default profile and those that it extends.

    With no default, one may have been chosen on the command line, so all count.
    """
    profiles = dict(config.get("permissions", {}))
    profiles.pop("filesystem", None)  # the administrator's
    if "default_permissions" not in config:
        return list(profiles.values())
    chain = []
    name = config["default_permissions"]
    while name in profiles:
        chain.append(profiles.pop(name))
        name = chain[-1].get("extends")
    return chain


def _stands_alone(chain: list[Json]) -> bool:
    return bool(chain) and "extends" not in chain[-1]


def _without_writing(table: dict[str, Json]) -> dict[str, Json]:
    found: dict[str, Json] = {}
    for path, access in table.items():
        if isinstance(access, dict):
            found[path] = _without_writing(access)
        elif access in ("read", "write", *DENIED):
            found[path] = access.replace("write", "read")
    return found


def _denied(table: dict[str, Json], folder: str) -> list[str]:
    found = []
    for name, access in table.items():
        path = os.path.join(folder, os.path.expanduser(name.replace(WORKSPACE, ".")))
        if isinstance(access, dict):
            found += _denied(access, path)
        elif access in DENIED:
            found.append(os.path.normpath(path))
    return found
