"""Decides which part of a failing check is the turn's doing."""

from __future__ import annotations

import os
from functools import cache
from types import SimpleNamespace

from ..core.secrets import mask
from ..core.text import listed
from .checks import Check
from .compare import new_problems
from .diagnostics import Problem, Report
from .result import Result
from .scripts import stops_early
from .turn import Change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Failure(SimpleNamespace):
    headline: str
    problems: list[Problem]  # when empty, the end of the output is shown
    excerpt: str = ""

    def describe(self, budget: int) -> str:
        budget = max(budget - len(self.headline.encode(errors="replace")) - 20, 100)
        if self.problems:
            return f"{self.headline}\n{_lines(self.problems, budget)}"
        return f"{self.headline}\n{self.excerpt.encode(errors='replace')[-budget:].decode(errors='ignore')}".rstrip()


def title(check: Check) -> str:
    return mask(
        f"{check.name} (`{check.command}`{f' in {check.cwd}' * (check.cwd != '.')})"
    )[:400]


def assign(
    check: Check, result: Result, baseline: Report | None, change: Change
) -> tuple[Failure | None, str]:
    """Return what Codex must look at, if anything, and what the user should hear about other problems."""
    now = result.report
    assert now
    excerpt = result.excerpt or f"(It printed nothing, and exited with {now.code}.)"

    def failure(why: str, problems: list[Problem]) -> Failure:
        return Failure(
            headline=f"{title(check)} failed. {why}", problems=problems, excerpt=excerpt
        )

    touched = cache(change.touched)
    if baseline is None:
        unknown = "There was no baseline to compare with, so some of this may be older than the turn"
        located = now.problems and all(problem.path for problem in now.problems)
        if change.paths and not (
            located or (check.is_lint and now.readable)
        ):  # a test fails far from its cause
            return failure(f"{unknown}:", []), ""
        own, rest = (
            _split(now.problems, touched) if change.paths else ([], now.problems)
        )
        why = f"{unknown}. In the files that it changed:"
        return failure(why, own) if own else None, _elsewhere(check, rest)

    new = new_problems(
        baseline.problems,
        now.problems,
        lambda path: os.path.exists(os.path.join(change.project.root, path)),
    )
    rest = []
    if change.shared or (baseline.capped and now.total <= baseline.total):
        new, rest = _split(
            new, touched
        )  # others' work, or old problems that have moved up into a capped list
    if new and change.shared:
        why = "Other people's changes arrived during the turn, so some of this may be theirs. In files that it edited:"
        return failure(why, new), _elsewhere(check, rest)
    if not baseline.code and not rest:
        brief = not baseline.problems and len(excerpt) < 2_500 and not now.capped
        why = (
            "It passed when the turn began:"
            if check.is_lint
            else "It passed when it last ran:"
        )
        return failure(why, [] if brief or not now.readable else new), ""
    if new:
        why = (
            "New since the turn began"
            if now.readable
            else "Its output cannot be read as diagnostics. New lines"
        )
        return failure(
            f"{why} (older problems are left out, and are not yours to fix):", new
        ), _elsewhere(check, rest)
    if not rest and (doubt := _doubt(check, baseline, now)):
        why = f"It was failing before the turn, and old failures can hide new ones here: {doubt}. Check the files"
        return failure(
            f"{why} that you changed, and leave old problems alone. The output ends:",
            [],
        ), ""
    return None, _elsewhere(check, rest)


def only_debt(check: Check) -> str:
    debt = f"{title(check)} was already failing before this turn, and shows nothing new. It has not passed."
    return f"{debt} See `python3 .codex/hooks/checks.py lint`."


def _doubt(check: Check, baseline: Report, now: Report) -> str:
    """Say why a new failure could be there although none shows, or return ""."""
    if now.total > baseline.total:
        return f"the count in its summary rose from {baseline.total} to {now.total}, and not all are listed"
    if len(now.problems) >= len(
        baseline.problems
    ):  # otherwise a fix can explain either
        if now.code != baseline.code:
            return f"its exit code changed from {baseline.code} to {now.code}"
        if (
            check.is_lint
            and set(now.remarks) - set(baseline.remarks)
            and len(now.remarks) > len(baseline.remarks)
        ):
            return "its output has new lines that cannot be read as diagnostics"
    if now.stopped or stops_early(check.script):
        return "it stops at the first step that fails (as `a && b` does), so later steps may not have run"
    if not now.problems or (now.capped and not now.total):
        return "its output is empty or too long to compare"
    return ""


def _split(
    problems: list[Problem], touched: Callable[[str], bool]
) -> tuple[list[Problem], list[Problem]]:
    own = [problem for problem in problems if not problem.path or touched(problem.path)]
    return own, [
        problem for problem in problems if problem.path and not touched(problem.path)
    ]


def _elsewhere(check: Check, problems: list[Problem]) -> str:
    if not problems:
        return ""
    return f"{title(check)} fails in files that this turn did not edit:\n{_lines(problems, 600)}"


def _lines(problems: list[Problem], budget: int) -> str:
    lines = mask("\n".join(problem.text for problem in problems[:200])).split("\n")
    return listed([line[:400] for line in lines], budget, total=len(problems))
