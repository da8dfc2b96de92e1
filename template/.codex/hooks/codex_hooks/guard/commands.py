"""The commands guard: judges every call in a shell text, and every path that it or a patch touches."""

from __future__ import annotations

import os

from ..project import Project, within
from ..protocol import TooLargeError
from . import access, rules
from .call import UNKNOWN, Call, program
from .paths import Paths, resolve, spellings
from .walk import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

DISK_TOOLS = ("mkfs", "mke2fs", "wipefs", "blkdiscard")
LEADING_VALUED = (
    "-C",
    "-c",
    "-n",
    "--git-dir",
    "--work-tree",
    "--context",
    "--namespace",
    "--prefix",
    "--filter",
    "--profile",
)


class Judge:
    """Collects findings. `was_clean` tells whether a file, by its path from the root, was clean at the turn's start."""

    def __init__(self, project: Project, was_clean: Callable[[str], bool]) -> None:
        self.project, self.was_clean, self.paths = project, was_clean, Paths(project)
        self.findings: list[rules.Finding] = []
        self.edited: list[str] = []  # files of the repository that would change, from the root
        self.calls: list[Call] = []
        self._path_rules = project.settings.rules("path")
        self._seen: set[tuple[str, str]] = set()

    def patch(self, text: str, cwd: str) -> None:
        for effect, path in access.of_patch(text):
            self._path(effect, os.path.join(cwd, path), exempt=False)

    def shell(self, text: str, cwd: str) -> None:
        self.calls = Walker(self.project).read(text, cwd)
        command_rules = CommandRules(self.project.settings.rules("command"))
        for call in self.calls:
            team = command_rules.findings(call)
            exempt = any(finding.do == "exempt" for finding in team)
            self.findings += team
            if not exempt and (rule := self._broken_rule(call)):
                self.findings.append(rules.built_in(rule))
            touched = []
            for pair in access.of_call(call):
                self._check_time()
                touched.append(pair)
            shown = any(effect == access.PRINT for effect, _ in touched) and access.is_shown(call)
            for effect, path in touched:
                if path and (effect != access.PRINT or shown):
                    for spelling in spellings(path, call):
                        self._path(effect, spelling, exempt=exempt)

    def _broken_rule(self, call: Call) -> str:
        if call.name == "git":
            from .git_commands import broken_rule

            return broken_rule(call, self.project, lambda path: self._was_clean(resolve(path, access.DELETE)))
        formats = call.name.partition(".")[0] in DISK_TOOLS and any(arg.startswith("/dev/") for arg in call.args)
        formats |= call.name == "format" and any(arg[1:] == ":" for arg in call.args)
        return "disk" if formats or call.name in ("format-volume", "clear-disk") else ""

    def _check_time(self) -> None:
        if not self.project.time_left():
            raise TooLargeError("too many paths to judge within the hook's timeout")

    def _was_clean(self, path: str) -> bool:
        return within(path, self.project.top) and self.was_clean(self.project.relative(path))

    def _path(self, effect: str, written: str, *, exempt: bool) -> None:
        self._check_time()
        if (effect, written) in self._seen:
            return
        path = resolve(written, effect)
        relative = self.project.relative(path)
        if effect != access.PRINT and within(path, self.project.top) and UNKNOWN not in path:
            self.edited.append(relative)
        if self._path_rules:
            from ..globs import matches

            team = [rules.of_team(rule) for rule in self._path_rules if matches(relative, [rule["match"]])]
            self.findings += [finding for finding in team if effect != access.PRINT or finding.do == "exempt"]
            if any(finding.do == "exempt" for finding in team):
                return
        if not exempt:
            self._seen.add((effect, written))
            if rule := self.paths.broken_rule(effect, path, written):
                self.findings.append(rules.built_in(rule))


class CommandRules:
    """Rules whose `match` is a run of leading words."""

    def __init__(self, team: Iterable[dict[str, str]]) -> None:
        self._by_program: dict[str, list[tuple[list[str], dict[str, str]]]] = {}
        for rule in team:
            first, *rest = rule["match"].split()
            self._by_program.setdefault(program(first), []).append((rest, rule))

    def findings(self, call: Call) -> list[rules.Finding]:
        found, start = [], 0
        while start < len(call.args) and call.args[start][:1] == "-" and call.name in self._by_program:
            start += 2 if call.args[start] in LEADING_VALUED else 1  # git -C x push is git push
        for words, rule in self._by_program.get(call.name, ()):
            if words in (call.args[: len(words)], call.args[start : start + len(words)]):
                found.append(rules.of_team(rule))
        return found
