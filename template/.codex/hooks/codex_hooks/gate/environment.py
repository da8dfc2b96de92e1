"""The variables that a check runs with."""

from __future__ import annotations

import os
import re

from ..core.digest import digest
from ..core.paths import find_program
from ..core.project import Project
from ..system import files
from . import places
from .check import Check, Step
from .linters import index

# Plain output, no questions, no daemons, and no tool that installs on first use.
ALWAYS = {
    "CI": "1",
    "NO_COLOR": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONIOENCODING": "utf-8",
    "MYPY_FORCE_TERMINAL_WIDTH": "10000",
    "COREPACK_ENABLE_NETWORK": "0",
    "UV_NO_SYNC": "1",
    "UV_OFFLINE": "1",
    "UV_NO_CACHE": "1",
    "PIP_NO_INDEX": "1",
    "GOPROXY": "off",
    "CARGO_NET_OFFLINE": "true",
    "YARN_ENABLE_NETWORK": "0",
    "NX_DAEMON": "false",
    "NX_ISOLATE_PLUGINS": "false",
    "NEXT_TELEMETRY_DISABLED": "1",
    "TURBO_TELEMETRY_DISABLED": "1",
    "npm_config_update_notifier": "false",
    "npm_config_yes": "false",
    "pnpm_config_verify_deps_before_run": "false",
    "pnpm_config_pm_on_fail": "ignore",
    # pnpm 10 reads these.
    "npm_config_verify_deps_before_run": "false",
    "npm_config_manage_package_manager_versions": "false",
}
# These folders of the user's cache hold programs. A check may read them, never write.
INSTALLED_IN_CACHE = {
    "PRE_COMMIT_HOME": "pre-commit",
    "POETRY_CACHE_DIR": "pypoetry",
    "COREPACK_HOME": "node/corepack",
    "DENO_DIR": "deno",
    "PLAYWRIGHT_BROWSERS_PATH": "ms-playwright",
    "CYPRESS_CACHE_FOLDER": "Cypress",
    "HF_HOME": "huggingface",
}
SECRET_NAME = r"""(?ix)
    key | token | secret | passw | _pass\b | _pwd\b | credential
  | auth | private | dsn | webhook | cookie
"""
MIN_SECRET = 6


def variables(
    project: Project, step: Step, scratch: str, top: str, *, is_old_commit: bool
) -> dict[str, str]:
    """`top` is the work tree that the step runs in, which may be a copy."""
    cache = os.path.join(scratch, "cache")
    found = {**ALWAYS, "XDG_CACHE_HOME": cache}
    for language in index.LANGUAGES:
        found.update(
            {name: os.path.join(cache, name) for name in language.caches.split()}
        )
    found["TURBO_CACHE_DIR"] += digest(top)  # it replays absolute paths
    for name, folder in INSTALLED_IN_CACHE.items():
        theirs = os.path.join(places.user_cache(), folder)
        if name not in os.environ and os.path.isdir(theirs):
            found[name] = theirs
    pytest_cache = f"-o cache_dir='{cache}/pytest'"
    found["PYTEST_ADDOPTS"] = f"{os.environ.get('PYTEST_ADDOPTS', '')} {pytest_cache}"
    found["PATH"] = os.pathsep.join(places.search_path(project, step.folder))
    if is_old_commit or places.lender(project):  # an editable install is of other code
        from . import editable

        sources = editable.sources(project, step.folder)
        first = [os.path.join(top, source) for source in sources]
        inherited = filter(None, [os.environ.get("PYTHONPATH")])
        found["PYTHONPATH"] = os.pathsep.join([*first, *inherited])
    return found


def tools(project: Project, check: Check) -> str:
    """Return a checksum that changes when the check's tools are installed anew."""
    paths = set()
    for step in check.steps:
        paths.update(places.own_folders(project, step.folder))
        search_path = places.search_path(project, step.folder)
        paths.add(
            os.path.realpath(
                find_program(step.label.partition(" ")[0], search_path) or "/"
            )
        )
    times = [
        info.st_mtime_ns for info in map(files.info, sorted(paths - {"/"})) if info
    ]
    packages = [path for path in sorted(paths) if path.endswith(".bin")]
    names = [
        sorted(each for each in os.listdir(os.path.dirname(path)) if each[0] != ".")
        for path in packages
    ]
    return digest(str([times, names]))


def without_secret_values(data: bytes) -> bytes:
    """A check inherits Codex's environment, and may print it."""
    by_length = sorted(os.environ.items(), key=lambda item: -len(item[1]))
    for name, value in by_length:
        if len(value) < MIN_SECRET or os.fsencode(value) not in data:
            continue
        is_harmless = (
            os.path.exists(value) or "AUTHOR_" in name or name.startswith("GIT_CONFIG")
        )
        if re.search(SECRET_NAME, name) and not is_harmless:
            data = data.replace(os.fsencode(value), f"[masked ${name}]".encode())
    return data
