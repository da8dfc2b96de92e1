"""The command line for people. Exit code 0 means fine, and 1 that a problem was found."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
from typing import NoReturn

from .core.limits import Deadline
from .core.project import Project
from .system import log

LOG_ROWS = 30


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        self.exit(
            1, f"{message}\n"
        )  # never argparse's 2, which Codex takes for a refusal


def main(argv: list[str]) -> int:
    parser = Parser(
        prog="checks.py", description="The Codex hooks of this repository, by hand."
    )
    commands = parser.add_subparsers(dest="name", required=True)
    commands.add_parser("lint", help="run lint and the team's checks as the gate does")
    commands.add_parser("log", help="show recent results")
    commands.add_parser(
        "explain", help="show how a command is judged, without running it"
    ).add_argument("command", nargs=argparse.REMAINDER)
    doctor = commands.add_parser("doctor", help="check that the hooks really run")
    doctor.add_argument("--json", action="store_true", help="print one line of JSON")
    doctor.add_argument(
        "--no-lint", action="store_true", help="do not run the lint command"
    )
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # a console's code page may lack a character
    project = Project()
    try:
        if args.name == "doctor":
            return show_doctor(project, as_json=args.json, run_lint=not args.no_lint)
        if args.name == "explain":
            return (
                explain(project, args.command)
                if args.command
                else parser.error("explain needs a COMMAND")
            )
        return lint(project) if args.name == "lint" else show_log(project)
    except (OSError, ValueError) as error:
        print(f"checks.py: {error}", file=sys.stderr)
        return 1


def lint(project: Project) -> int:
    from .gate import blame, checks, judge, sandbox, turn
    from .gate.state import State

    project.deadline = Deadline(project.settings.lint_timeout)
    messages, passed = [project.settings.complaint()], not project.settings.errors
    state, tree = State(project, ""), turn.snapshot(project)
    for check in [checks.lint(project), *checks.team(project)]:
        outcome, tree, changed = judge.watch(state, check, tree)
        if not outcome.report:
            print(f"{blame.title(check)} could not run: {outcome.obstacle}")
        elif outcome.report.code:
            print(f"{outcome.excerpt}\n{blame.title(check)} failed.")
        else:
            print(f"{blame.title(check)} passed.")
        messages += [
            sandbox.NO_SANDBOX * (not outcome.sandboxed),
            judge.about_changes(check, changed),
        ]
        passed = passed and outcome.passed and not changed
    for message in dict.fromkeys(filter(None, messages)):
        print(message)
    return int(not passed)


def show_log(project: Project) -> int:
    """Print the latest entries, without the tool calls that passed in silence."""
    rows = [
        entry
        for entry in log.entries(project)
        if entry.detail or "Tool" not in entry.event
    ][-LOG_ROWS:]
    print(
        f"{'TIME':<21} {'EVENT':<18} {'STATUS':<8} DETAIL"
        if rows
        else "No hook has run in this checkout yet."
    )
    for row in rows:
        lines = [
            "".join(filter(str.isprintable, line))[:160]
            for line in row.detail.split("\n")[:6]
            if line
        ]
        print(
            f"{row.time[:20]:<21} {row.event:<18} {row.status:<8} "
            + f"\n{'':50}".join(lines)
        )
    return 0


def explain(project: Project, words: list[str]) -> int:
    import shlex

    from .core.access import UNKNOWN
    from .core.secrets import mask
    from .events.checkout import Checkout
    from .guard import commands, findings
    from .programs import reading

    text = words[0] if len(words) == 1 else shlex.join(words)
    actions = reading.actions(text, os.getcwd(), project.deadline)
    found = list(commands.of_shell(actions, project, Checkout(project, "")))
    for call in (action.call for action in actions):
        redirects = [
            f"{operator} {target[:40]!r}" for operator, target in call.redirects
        ]
        line = " ".join([shlex.join(call.words), *redirects]).replace(
            UNKNOWN, "<unknown>"
        )
        folder = project.relative(call.cwd).replace(UNKNOWN, "<unknown>")
        print(mask(f"{call.dialect}: {line}" + f"  (in {folder})" * bool(folder)))
    verdict = findings.verdict(found)
    exemptions = dict.fromkeys(
        f"[{finding.rule}] Exempt." for finding in found if finding.do == "exempt"
    )
    print(
        "refused" if verdict.block else "allowed",
        *filter(None, [verdict.block, verdict.context, *exemptions]),
        sep="\n",
    )
    if "commands" not in project.settings.guards:
        print(
            "The commands guard is switched off in this repository, so the hooks would not apply this."
        )
    if project.settings.errors:
        print(project.settings.complaint())
    return int(bool(verdict.block or project.settings.errors))


def show_doctor(project: Project, *, as_json: bool, run_lint: bool) -> int:
    from . import doctor

    findings = doctor.examine(project, run_lint=run_lint)
    healthy = all(finding.status != "problem" for finding in findings)
    if as_json:
        print(
            json.dumps(
                {
                    "root": project.root,
                    "ok": healthy,
                    "findings": [f._asdict() for f in findings],
                }
            )
        )
    else:
        for finding in findings:
            print(f"{finding.status:<8} {finding.check:<12} {finding.message}")
            if finding.fix:
                print(f"{'':<21} Fix: {finding.fix}")
    return int(not healthy)
