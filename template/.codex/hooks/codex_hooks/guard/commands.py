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
    from ..programs.reading import Action


def of_shell(
    actions: Iterable[Action], project: Project, checkout: Checkout
) -> Iterator[Finding]:
    from . import matching

    rules = project.settings.rules_on("command")
    for action in actions:
        team = list(map(findings.of_team, matching.team_rules(rules, action.call)))
        yield from team
        exempt = findings.is_exempt(team)
        if not exempt and (rule := matching.broken_rule(action.call, checkout)):
            yield findings.built_in(rule.reason)
        yield from of_paths(action.accesses, project, exempt=exempt)


def of_paths(
    accesses: Iterable[Access], project: Project, *, exempt: bool = False
) -> Iterator[Finding]:
    for access in accesses:
        project.deadline.check()
        team = list(_team_findings(access, project))
        yield from team
        if exempt or findings.is_exempt(team):
            continue
        if reason := paths.objection(access, project):
            yield findings.built_in(reason)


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
