"""The commands guard: judges each call, and each path that it or a patch touches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..core.access import PRINT, Access
from ..core.project import Project
from . import findings, paths
from .findings import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..programs.program import Checkout
    from ..programs.reading import Action, Line


def of_shell(line: Line, project: Project, checkout: Checkout) -> Iterator[Finding]:
    for action in line.actions + line.mishaps:
        yield from _of_action(action, project, checkout)


def _of_action(
    action: Action, project: Project, checkout: Checkout
) -> Iterator[Finding]:
    from . import matching

    settings = project.settings
    rules = matching.team_rules(settings.rules_on("command"), action.call)
    team = list(map(findings.of_team, rules))
    exempt = findings.is_exempt(team)
    if not exempt:
        broken = matching.broken_rule(action.call, checkout, settings.guards)
        if broken:
            yield findings.built_in(broken.reason)
    if "commands" in settings.guards:
        yield from team
        yield from _of_paths(action.accesses, project, checkout, exempt=exempt)


def of_patch(accesses: Iterable[Access], project: Project) -> Iterator[Finding]:
    return _of_paths(accesses, project, None, exempt=False)


def _of_paths(
    accesses: Iterable[Access],
    project: Project,
    checkout: Checkout | None,
    *,
    exempt: bool,
) -> Iterator[Finding]:
    for access in accesses:
        project.deadline.check()
        team = list(_team_findings(access, project))
        yield from team
        if exempt or findings.is_exempt(team):
            continue
        if reason := paths.objection(access, project):
            yield findings.built_in(reason)
        elif checkout and paths.deletes_work(access, checkout):
            yield findings.built_in(paths.DELETE_WORK)


def _team_findings(access: Access, project: Project) -> Iterator[Finding]:
    rules = project.settings.rules_on("path")
    if not rules:
        return
    from ..core.globs import matches

    relative = project.relative(access.path)
    for rule in rules:
        applies = access.effect != PRINT or rule.do == "exempt"
        if applies and matches(relative, [rule.match]):
            yield findings.of_team(rule)
