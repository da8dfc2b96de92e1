"""What a rule says about some input, and how findings become a verdict."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.protocol import Verdict
from ..core.reasons import ASK, Reason
from ..core.records import Record
from ..core.settings import TeamRule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.settings import Action


class Finding(Record):
    do: Action
    rule: str  # safe to log: it holds nothing of the input
    text: str


def built_in(reason: Reason) -> Finding:
    return Finding(do="deny", rule=reason.id, text=f"{reason.why} {reason.instead}")


def of_team(rule: TeamRule) -> Finding:
    from ..core.secrets import mask

    say = rule.say or f"The team's rules forbid this. Find another way, or {ASK}."
    name = f"team {rule.on} rule: {rule.match}"
    return Finding(do=rule.do, rule=mask(name), text=mask(say))


def on_text(rules: Sequence[TeamRule], text: str) -> list[Finding]:
    if not rules:
        return []
    lower = text.casefold()
    return [of_team(rule) for rule in rules if rule.match.casefold() in lower]


def is_exempt(findings: Sequence[Finding]) -> bool:
    return any(finding.do == "exempt" for finding in findings)


def verdict(findings: Sequence[Finding]) -> Verdict:
    """Refuse if any finding does. Otherwise pass the notes on."""
    if denials := [finding for finding in findings if finding.do == "deny"]:
        return Verdict(status="blocked", detail=_rules(denials), block=_text(denials))
    notes = [finding for finding in findings if finding.do == "note"]
    return Verdict(detail=_rules(notes), context=_text(notes))


def _text(findings: Sequence[Finding]) -> str:
    lines = (f"[{finding.rule}] {finding.text}" for finding in findings)
    return "\n".join(dict.fromkeys(lines))


def _rules(findings: Sequence[Finding]) -> str:
    return ", ".join(dict.fromkeys(finding.rule for finding in findings))
