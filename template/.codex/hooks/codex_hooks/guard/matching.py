"""Tells whether a call is the one that a rule describes: built in, or a team's."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.settings import TeamRule
from ..programs.index import look_up
from ..programs.program import Program, Rule
from ..shell.call import Call, program_name
from ..shell.options import Options, is_option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..programs.program import Checkout

HELP = {("--help", ""), ("-h", "")}
# An exemption may be preceded by options, of which these take a value.
BEFORE_SUBCOMMAND = """
-C -c -n --git-dir --work-tree --context --namespace --prefix --filter --profile
""".split()


def broken_rule(call: Call, checkout: Checkout, guards: Sequence[str]) -> Rule | None:
    """Return the first of the program's built-in rules that refuses the call."""
    program = look_up(call.name)
    if not program.rules:
        return None
    options = program.options(call)
    if not HELP.isdisjoint(options.given):
        return None
    for rule in program.rules:
        if rule.reason.guard not in guards or not _fits(rule, options):
            continue
        if rule.when is None or rule.when(call, checkout):
            return rule
    return None


def _fits(rule: Rule, options: Options) -> bool:
    words = rule.words.split()
    if len(options.operands) < len(words):
        return False
    for operand, word in zip(options.operands, words):
        if word != "*" and operand not in word.split("|"):
            return False
    if rule.flags and not options.has(rule.flags):
        return False
    return not set(options.values(rule.unless)) - {"none", "false"}  # --dry-run=none


def team_rules(rules: Sequence[TeamRule], call: Call) -> list[TeamRule]:
    return [rule for rule in rules if _applies(rule, call)]


def _applies(rule: TeamRule, call: Call) -> bool:
    """An exemption must match to the letter: only a refusal or a note may be loose."""
    if rule.do == "exempt":
        return leads(rule.match, call)
    return matches(rule.match, call)


def leads(pattern: str, call: Call) -> bool:
    """Tell whether the pattern's words lead the call, or follow its first options."""
    name, *words = pattern.split()
    if program_name(name) != call.name:
        return False
    rest = call.args
    while rest and rest[0].startswith("-"):  # git -C x push is git push
        rest = rest[2:] if rest[0] in BEFORE_SUBCOMMAND else rest[1:]
    return words in (call.args[: len(words)], rest[: len(words)])


def matches(pattern: str, call: Call) -> bool:
    """Tell whether it has the pattern's words in order, and its flags anywhere."""
    name, *words = pattern.split()
    if program_name(name) != call.name:
        return False
    if leads(pattern, call):
        return True
    program = look_up(call.name)
    wanted = program.options(call.starts([name, *_spaced(words, program)]))
    args = _spaced(call.args, program)
    given = program.options(call.starts([name, *args]))
    if not all(_has_flag(given, flag, value) for flag, value in wanted.given):
        return False
    return _has_words(
        given.operands, wanted.operands, _possible_values(args, program), program.depth
    )


def _spaced(args: list[str], program: Program) -> list[str]:
    """For a program whose options we do not know, --a=b is the same as --a b."""
    if program.valued:
        return args
    spaced = []
    for arg in args:
        if is_option(arg):
            spaced += arg.split("=", 1)
        else:
            spaced.append(arg)
    return spaced


def _has_flag(options: Options, flag: str, value: str) -> bool:
    if value:
        return (flag, value) in options.given
    return flag in dict(options.given)


def _possible_values(args: list[str], program: Program) -> set[str]:
    """Return the operands that may belong to an option before them."""
    if program.valued:
        return set()
    return {arg for before, arg in zip(args, args[1:]) if is_option(before)}


def _has_words(
    operands: list[str], words: list[str], values: set[str], depth: int
) -> bool:
    """The first `depth` words name a subcommand, so nothing comes between them."""
    found = 0
    for operand in operands:
        if found < len(words) and operand == words[found]:
            found += 1
        elif found < min(depth, len(words)) and operand not in values:
            return False
    return found == len(words)
