"""Tells whether a call is the one that a rule describes."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.settings import TeamRule
from ..programs.index import look_up
from ..programs.program import Rule
from ..shell.call import Call, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..programs.program import Checkout

HELP = ("-h", "--help")
OFTEN_VALUED = "-C -c -n --context --namespace --prefix --filter --profile"


def broken_rule(call: Call, checkout: Checkout, guards: Sequence[str]) -> Rule | None:
    """Return the first of the program's built-in rules that refuses the call."""
    program = look_up(call.name)
    if not program.rules:
        return None
    options = program.options(call)
    if any(option in HELP for option, _ in options.given):
        return None
    for rule in program.rules:
        if not _begins_with(options.operands, rule.words) or options.has(rule.unless):
            continue
        if rule.reason.guard not in guards:
            continue
        if rule.flags and not options.has(rule.flags):
            continue
        if rule.when is None or rule.when(call, checkout):
            return rule
    return None


def _begins_with(operands: list[str], words: str) -> bool:
    wanted = words.split()
    return len(operands) >= len(wanted) and all(
        operand in word.split("|") for operand, word in zip(operands, wanted)
    )


def team_rules(rules: Sequence[TeamRule], call: Call) -> list[TeamRule]:
    return [rule for rule in rules if matches(rule.match, call)]


def matches(pattern: str, call: Call) -> bool:
    """Tell whether the pattern's words lead the call, or follow its first options."""
    name, *words = pattern.split()
    if program_name(name) != call.name:
        return False
    valued = f"{OFTEN_VALUED} {look_up(call.name).valued}".split()
    rest = call.args
    while rest and rest[0].startswith("-"):  # git -C x push is git push
        rest = rest[2:] if rest[0] in valued else rest[1:]
    return words in (call.args[: len(words)], rest[: len(words)])
