"""What a rule says about some input, and how findings become a verdict."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.protocol import Verdict
from ..core.reasons import ASK, Reason
from ..core.records import Record
from ..core.settings import Settings, TeamRule
from ..core.sources import REPOSITORY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.settings import Action

TEAM = "rules"  # the part that `trial` names for them
MAX_ON_TRIAL = 600


class Finding(Record):
    do: Action
    rule: str  # safe to log: it holds nothing of the input
    part: str  # a guard's name, or TEAM
    text: str
    kinds: str = ""  # of credential
    counted_as: str = ""  # in the report, if the rule's name would give too much away


def built_in(reason: Reason) -> Finding:
    text = f"{reason.why} {reason.instead}"
    return Finding(do="deny", rule=reason.id, part=reason.guard, text=text)


def of_team(rule: TeamRule) -> Finding:
    from ..core.secrets import mask

    owner = "team" if rule.source == REPOSITORY else rule.source
    say = rule.say or f"The {owner} rules forbid this. Find another way, or {ASK}."
    kind = f"{owner} {rule.on} rule"
    name = mask(f"{kind}: {rule.match}")
    return Finding(do=rule.do, rule=name, part=TEAM, text=mask(say), counted_as=kind)


def on_text(rules: Sequence[TeamRule], text: str) -> list[Finding]:
    if not rules:
        return []
    lower = text.casefold()
    return [of_team(rule) for rule in rules if rule.match.casefold() in lower]


def is_exempt(findings: Sequence[Finding]) -> bool:
    return any(finding.do == "exempt" for finding in findings)


def verdict(findings: Sequence[Finding], settings: Settings) -> Verdict:
    """Refuse if any finding does, unless it is on trial. Otherwise pass notes on."""
    if not findings:
        return Verdict()
    denials = [each for each in findings if each.do == "deny"]
    enforced = [each for each in denials if each.part not in settings.trial]
    if enforced:
        tags = dict.fromkeys(f"rule:{_counted(each)}" for each in enforced)
        return Verdict(
            status="blocked",
            detail=_rules(enforced),
            block=_text(enforced),
            tags=list(tags),
        )
    notes = [each for each in findings if each.do == "note"]
    passed = Verdict(detail=_rules(denials or notes), context=_text(notes))
    if not denials:
        return passed
    return passed.on_trial(
        _text(denials)[:MAX_ON_TRIAL], dict.fromkeys(map(_counted, denials))
    )


def _counted(finding: Finding) -> str:
    return finding.counted_as or finding.rule


def _text(findings: Sequence[Finding]) -> str:
    lines = (f"[{finding.rule}] {finding.text}" for finding in findings)
    return "\n".join(dict.fromkeys(lines))


def _rules(findings: Sequence[Finding]) -> str:
    names = (": ".join(filter(None, [each.rule, each.kinds])) for each in findings)
    return ", ".join(dict.fromkeys(names))
