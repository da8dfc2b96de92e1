"""The command line for people. Exit code 0 means fine, and 1 a problem."""

from __future__ import annotations

import argparse
import importlib
import io
import sys
from typing import NoReturn

from ..core.project import Project


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        self.exit(1, f"{message}\n")  # never 2, which Codex takes for a refusal


def parser() -> Parser:
    found = Parser(prog="checks.py", description="The Codex hooks, by hand.")
    commands = found.add_subparsers(dest="name", required=True)

    lint = commands.add_parser("lint", help="run lint and the team's checks")
    lint.add_argument("--since", metavar="REF", help="fail only for what is new since")

    undo = commands.add_parser("undo", help="put back what the last turn changed")
    undo.add_argument("paths", nargs="*", metavar="PATH", help="only these")
    undo.add_argument("--list", action="store_true", help="show what can be undone")
    undo.add_argument("--to", type=int, metavar="N", help="go back to before point N")
    undo.add_argument("--force", action="store_true", help="also files changed since")

    report = commands.add_parser(
        "report", help="what the hooks did, and what they cost"
    )
    report.add_argument("--days", type=int, default=30, metavar="N")
    report.add_argument("--json", action="store_true", help="print JSON, safe to share")

    commands.add_parser("log", help="show recent results")

    explain = commands.add_parser("explain", help="judge a command without running it")
    explain.add_argument("command", nargs=argparse.REMAINDER)

    doctor = commands.add_parser("doctor", help="check that the hooks really run")
    doctor.add_argument("--json", action="store_true", help="print one line of JSON")
    doctor.add_argument("--no-lint", action="store_true", help="do not run lint")
    return found


def main(argv: list[str]) -> int:
    """Each command is a module here, with run(project, arguments)."""
    arguments = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a code page may lack a character
        sys.stdout.reconfigure(errors="backslashreplace")
    command = importlib.import_module(f"{__name__}.{arguments.name}")
    try:
        is_fine: bool = command.run(Project(), arguments)
    except BrokenPipeError:  # as with `| head`
        return 1
    except (OSError, ValueError) as error:
        print(f"checks.py: {error}", file=sys.stderr)
        return 1
    return 0 if is_fine else 1
