"""Runs a line in Codex's sandbox, with the source read-only and no network.

The model can edit what a check executes, and hooks have no sandbox of their own.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from ..core import permissions, toml
from ..core.digest import long_digest
from ..core.paths import find_program, temp_folders
from ..core.project import Project
from ..core.records import Json, Record
from . import git, inside, process

PROFILE = "codex_hooks_gate"
START = (
    "import os,sys;sys.path.append(sys.argv[1]);from codex_hooks.system import inside;"
    "os._exit(inside.main(sys.argv[2:]))"
)
FORCES_COLOUR = ("FORCE_COLOR", "CLICOLOR_FORCE")
# Ignored folders that stay writable. Others may hold someone's work.
CACHES = """
node_modules target build dist out coverage tmp log logs obj .cache .turbo
.next .nuxt .nx .svelte-kit .astro .angular .gradle .hypothesis .yarn .wireit
""".split()
MAX_CACHES = 24  # each is several mounts


class Job(Record):
    folder: str  # absolute
    line: str
    variables: Mapping[str, str]
    is_harmless: bool = False  # may run in place even where it could write
    copy: str = ""  # the folder of the private copy that it runs in
    is_stale: bool = True  # the copy must be brought up to date first
    tools: str = ""  # another checkout, whose node_modules the copy gets
    commit: str = ""  # what the copy holds, if not the work tree


class Result(Record):
    output: process.Output
    started: bool = False
    source_open: bool = False  # it was not started, because it could have written
    changes: bytes = b""  # a diff of what it did to the copy
    sandboxed: bool = True


def find_codex(project: Project) -> str:
    """Return Codex's program. A hook's PATH may hold only its helpers."""
    helper = os.path.realpath(find_program("applypatch", project.system_path))
    if os.path.basename(helper).startswith("codex") and os.path.isfile(helper):
        return helper
    bundled = [
        os.path.join(os.path.dirname(folder), "bin")
        for folder in project.system_path
        if folder.endswith("codex-path")
    ]
    return find_program("codex", bundled + project.system_path)


def scratch_of(project: Project) -> str:
    """Return the folder for caches and copies that only the gate uses."""
    name = long_digest(os.path.expanduser("~") + project.root)
    return os.path.join(os.path.realpath(temp_folders()[0]), f"codex-hooks-{name}")


class Sandbox:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._permissions = permissions.load(project)
        self.scratch = scratch_of(project)
        self._codex = find_codex(project)

    def run(self, job: Job, meanwhile: Callable[[], object] = lambda: None) -> Result:
        """Use the first profile that proves to confine, leaving out broken ones."""
        if self._codex:
            for options, network in self._profiles():
                result = self._start(job, options, network, meanwhile)
                if result.started or result.source_open or result.output.code is None:
                    return result
            if self.works() or not self.project.deadline.left():
                return result
        return self._start(job, [], "", meanwhile).but(sandboxed=False)

    def works(self) -> bool:
        """Try it on an empty folder, where nothing in the project can make it fail."""
        from tempfile import TemporaryDirectory

        if not self._codex:
            return False
        with TemporaryDirectory() as empty:
            prefix = [self._codex, "sandbox", "-P", ":workspace", "-C", empty, "--"]
            words = [*prefix, sys.executable, "-I", "-S", "-c", ""]
            left = self.project.deadline.left()
            return process.run(words, self._environment(), left).code == 0

    def _profiles(self) -> Iterator[tuple[list[str], str]]:
        """Yield options for `codex sandbox`, each with the network that it must leave.

        On Linux the strict profile also bans socket pairs, which hangs Black and loses
        the output of Node's children. Proxy mode with no allowed domain does not, but
        it is experimental, and without it that profile would open the network.
        """
        here = ["-P", PROFILE, "-C", self.project.root]
        if network := inside.network():
            proxied = self._definition(network={"enabled": True})
            yield ["--enable", "network_proxy", *here, *proxied], network
        yield [*here, *self._definition()], ""
        if not self._permissions.filesystem:  # an administrator may forbid our profile
            yield ["-P", ":workspace", "-C", os.path.dirname(self.scratch)], ""

    def _definition(self, **more: Json) -> list[str]:
        filesystem = {
            ":tmpdir": "write",
            ":slash_tmp": "write",
            os.path.dirname(self.scratch): "write",
            self.project.top: "read",
            **dict.fromkeys(self._caches, "write"),
        }
        if self._permissions.reads_everything:
            more["extends"] = ":read-only"
        else:
            ours = [sys.prefix, sys.base_prefix, self.project.hooks_dir, self._codex]
            filesystem.update(dict.fromkeys(ours, "read"))
        profile = {"filesystem": {**self._permissions.filesystem, **filesystem}, **more}
        return ["-c", f"permissions.{PROFILE}={toml.inline(profile)}"]

    @cached_property
    def _caches(self) -> list[str]:
        try:
            names = git.ignored_folders(self.project)
        except git.GitError:
            names = ["node_modules", "target"]
        names.sort(key=lambda name: name.count("/"))
        paths = (os.path.normpath(f"{self.project.top}/{name}") for name in names)
        return list(filter(self._is_cache, paths))[:MAX_CACHES]

    def _is_cache(self, path: str) -> bool:
        if os.path.basename(path) not in CACHES or not path.isprintable():
            return False
        is_plain_folder = os.path.isdir(path) and os.path.realpath(path) == path
        inner = path[len(self.project.top) :]
        is_protected = ".codex" in inner or self._permissions.denies(path)
        return is_plain_folder and not is_protected and set(path).isdisjoint("*?[")

    def _environment(self) -> dict[str, str]:
        kept = {key: os.environ[key] for key in os.environ if key not in FORCES_COLOUR}
        return {**kept, "PATH": os.pathsep.join(self.project.system_path)}

    def _start(
        self,
        job: Job,
        options: list[str],
        network: str,
        meanwhile: Callable[[], object],
    ) -> Result:
        prefix = []
        if options:
            prefix = [
                self._codex,
                "sandbox",
                "--include-managed-config",
                *options,
                "--",
            ]
        must_protect = not (job.is_harmless or job.copy)
        words = [
            *prefix,
            *(sys.executable, "-I", "-S", "-X", "utf8", "-c", START),
            self.project.hooks_dir,
            job.folder,
            job.line,
            self.project.root if must_protect else "",
            self.scratch,
            network,
            self._copy_description(job),
            *(f"{name}={value}" for name, value in job.variables.items()),
        ]
        left = self.project.deadline.left()
        return _result(process.run(words, self._environment(), left, meanwhile), job)

    def _copy_description(self, job: Job) -> str:
        if not job.copy:
            return ""
        description = {
            "folder": job.copy,
            "source": self.project.top,
            "git": find_program("git", self.project.system_path),
            "is_stale": job.is_stale,
            "tools": job.tools,
            "commit": job.commit,
        }
        return json.dumps(description)


def _result(output: process.Output, job: Job) -> Result:
    before, started, data = output.data.partition(f"{inside.STARTED}\n".encode())
    if not started:
        return Result(output=output, source_open=inside.SOURCE_OPEN.encode() in before)
    changes = b""
    marker = f"\n{inside.CHANGES}\n".encode()
    if job.copy and marker in data:
        data, _, changes = data.rpartition(marker)
    return Result(output=output.but(data=data), started=True, changes=changes)
