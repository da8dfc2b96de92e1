"""One run of a check, and the stored results that later runs are compared with."""

from __future__ import annotations

import json
import os
import re
from types import SimpleNamespace

from ..core.globs import matches
from ..core.project import Project
from ..core.secrets import mask
from . import diagnostics, sandbox
from .checks import Check
from .diagnostics import Problem, Report
from .readers.lines import clean
from .state import State, digest
from .turn import Tree

EXCERPT = 64_000
NO_PROGRAM = "a program is missing. Install it"
READ_ONLY = "Read-only file system|EROFS"
# Output that means "could not run" when it comes with no diagnostics.
SETUP_FAULTS = {
    r"is not recognized as an|Can't recognize '|python[\d.exe]*: No module named": NO_PROGRAM,
    r"Missing script|ERR_PNPM_NO_SCRIPT|No rule to make target": "the script it names is missing. Add it",
    r"npx canceled due to missing": "a package is missing. Install the project's dependencies",
    READ_ONLY: "it writes outside Codex's sandbox. Keep its caches inside the project",
}


class Result(SimpleNamespace):
    report: Report | None = None  # None if the check could not run
    obstacle: str = ""  # then why, with the remedy
    excerpt: str = ""  # the end of the output, with credentials masked
    sandboxed: bool = True
    writes: bool = False  # a read-only run tried to write, and not just a cache

    @property
    def passed(self) -> bool:
        return bool(self.report and not self.report.code)


def execute(project: Project, check: Check) -> Result:
    if check.obstacle:
        return Result(obstacle=check.obstacle)
    output, sandboxed = sandbox.run(project, check)
    if (
        b"PRIVATE KEY" in output.data
    ):  # mask it while it is whole: later its lines are taken one by one
        output.data = bytearray(mask(output.data.decode("latin-1")), "latin-1")
    excerpt = (
        mask(clean(output.data[-EXCERPT:]))
        .replace(project.root + os.sep, "")
        .replace(project.root, ".")
    )
    result = Result(excerpt=excerpt.strip("\n").rstrip(), sandboxed=sandboxed)
    last = result.excerpt.rpartition("\n")[2][-200:]
    if output.code is None:
        result.obstacle = f"it timed out. Raise codex_lint_timeout (now {project.settings.lint_timeout} s) with Copier."
    elif not output.started:
        result.obstacle = (
            f"it did not start ({last}). Run `python3 .codex/hooks/checks.py doctor`."
        )
    else:
        report = diagnostics.read(project, check.cwd, output.code, output.data)
        report.capped |= output.cut
        if check.read_only and re.search(f"{READ_ONLY}|not permitted|denied", excerpt):
            return Result(
                obstacle="it writes files.", writes="cache" not in excerpt.lower()
            )
        if output.code and not any(
            problem.path or problem.text.startswith("FAIL")
            for problem in report.problems
        ):
            missing = NO_PROGRAM if output.code in (126, 127, 9009) else ""
            fault = next(
                (say for sign, say in SETUP_FAULTS.items() if re.search(sign, excerpt)),
                missing,
            )
            result.obstacle = fault and f"{fault}. Its last line was: {last}"
        result.report = None if result.obstacle else report
    return result


def identity(check: Check) -> str:
    return digest(f"{check.cwd} {check.command} {check.when}")


def _name(check: Check, tree: Tree) -> str:
    """Name a result by the part of the tree that the check depends on."""
    files = sorted(
        item
        for item in tree.files.items()
        if check.when is None or matches(item[0], check.when)
    )
    return f"result-{identity(check)}-{digest(json.dumps([tree.head, files]))}"


def store(
    state: State,
    check: Check,
    tree: Tree,
    report: Report,
    also_keep: Tree | None = None,
) -> None:
    """Keep the report for that tree, in place of the check's earlier ones."""
    by_file: dict[str, list[str]] = {}
    for problem in report.problems:
        by_file.setdefault(problem.path, []).append(" ".join(problem.marks))
    state.drop(
        f"result-{identity(check)}",
        keep=(_name(check, also_keep),) if also_keep else (),
    )
    state.save(_name(check, tree), {**vars(report), "problems": by_file})


def stored(state: State, check: Check, tree: Tree | None) -> Report | None:
    record = tree and state.load(_name(check, tree))
    if not record:
        return None
    problems = [
        Problem(path, "", marks.split(" "))
        for path, rows in record["problems"].items()
        for marks in rows
    ]
    return Report(**{**record, "problems": problems})
