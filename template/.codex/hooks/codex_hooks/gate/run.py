"""Runs checks: in place with the source read-only, or else on a private copy."""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Callable, Sequence
from itertools import count

from ..core.results import Habits
from ..system import sandbox, store
from ..turn.memory import Memory
from . import environment, places
from .check import Check, Obstacle, Outcome, Step, StepOutcome

# A result that comes with one of these is void, whatever its exit code: ruff, when
# it is refused a write, prints "All checks passed!".
REFUSED = rb"(?i)read-only file ?system|EROFS|operation not permitted|access is denied"
MAX_SIDE_BY_SIDE = 4


class Runner:
    def __init__(self, memory: Memory, commit: str = "") -> None:
        """With a commit, the checks run on a copy of that."""
        self._memory = memory
        self._project = memory.project
        self._commit = commit
        self._sandbox = sandbox.Sandbox(memory.project)

    def run_all(
        self, checks: Sequence[Check], done: Callable[[Outcome], None] = lambda _: None
    ) -> list[Outcome]:
        """Lint's parts run side by side. The team's checks follow, in order."""
        outcomes: dict[int, Outcome] = {}
        errors: list[Exception] = []
        waiting = [pair for pair in enumerate(checks) if pair[1].is_lint]

        def work() -> None:
            try:
                while waiting:
                    place, check = waiting.pop(0)
                    outcomes[place] = self.run(check)
                    done(outcomes[place])
            except Exception as error:
                errors.append(error)

        helpers = min(len(waiting), os.cpu_count() or 1, MAX_SIDE_BY_SIDE) - 1
        threads = [threading.Thread(target=work, daemon=True) for _ in range(helpers)]
        for thread in threads:
            thread.start()
        work()
        for thread in threads:
            thread.join()
        waiting += [pair for pair in enumerate(checks) if not pair[1].is_lint]
        work()
        if errors:
            raise errors[0]
        return [outcomes[place] for place in sorted(outcomes)]

    def run(self, check: Check) -> Outcome:
        if check.obstacle:
            blocked = StepOutcome(step=check.steps[0], obstacle=check.obstacle)
            return Outcome(check=check, steps=[blocked])
        habits = self._memory.habits(check.key())
        outcome = None
        if not (habits.needs_copy or self._starts_on_copy(check)):
            outcome = self._attempt(check, copy="")
            habits = habits.but(needs_copy=outcome is None)
        if outcome is None:
            outcome = self._on_copy(check)
        self._learn(check, habits, outcome)
        return outcome

    def _starts_on_copy(self, check: Check) -> bool:
        wants_copy = any(step.wants_copy for step in check.steps)
        return wants_copy or bool(self._commit) or self._borrows_modules(check)

    def _borrows_modules(self, check: Check) -> bool:
        """Node finds a configuration's imports only in a node_modules above it."""
        folders = places.own_folders(self._project, check.folder)
        if not places.lender(self._project):
            return False
        return ".bin" in map(os.path.basename, folders)

    def _on_copy(self, check: Check) -> Outcome:
        slot, lock = self._free_slot(check)
        with lock:
            copy = os.path.join(self._sandbox.scratch, f"copy-{check.key()}-{slot}")
            outcome = self._attempt(
                check, os.path.join(copy, os.path.basename(self._project.top))
            )
        assert outcome
        return outcome

    def _free_slot(self, check: Check) -> tuple[int, store.Lock]:
        """The background run may be using the first copy."""
        locks = ((slot, self._memory.lock_copy(check.key(), slot)) for slot in count())
        return next(pair for pair in locks if pair[1].is_held)

    def _attempt(self, check: Check, copy: str) -> Outcome | None:
        """Return None if, in place, a step could have written or was refused."""
        started = time.monotonic()
        steps: list[StepOutcome] = []
        sandboxed = True
        for step in check.steps:
            job = self._job(check, step, copy, is_first=not steps)
            result = self._sandbox.run(job, meanwhile=_load_readers)
            was_refused = result.started and re.search(REFUSED, result.output.data)
            if not copy and (result.source_open or was_refused):
                return None
            steps.append(self._outcome(check, step, result, copy))
            sandboxed &= result.sandboxed
            if not steps[-1].report:
                break
        seconds = time.monotonic() - started
        return Outcome(check=check, steps=steps, seconds=seconds, sandboxed=sandboxed)

    def _job(
        self, check: Check, step: Step, copy: str, *, is_first: bool
    ) -> sandbox.Job:
        project = self._project
        top = copy or project.top
        variables = environment.variables(
            project, step, self._sandbox.scratch, top, is_old_commit=bool(self._commit)
        )
        return sandbox.Job(
            folder=top + project.absolute(check.folder)[len(project.top) :],
            line=step.line,
            variables=variables,
            is_harmless=step.is_harmless,
            copy=copy,
            is_stale=is_first,
            tools=places.lender(project),
            commit=self._commit,
        )

    def _outcome(
        self, check: Check, step: Step, result: sandbox.Result, copy: str
    ) -> StepOutcome:
        from . import problems

        project = self._project
        if result.output.code is None:
            seconds = project.settings.lint_timeout
            remedy = f"Raise codex_lint_timeout (now {seconds} s) with Copier."
            return StepOutcome(
                step=step, obstacle=Obstacle(cause="it timed out", remedy=remedy)
            )
        outcome = problems.read(project, check, step, result, copy)
        if result.started:
            return outcome
        last = outcome.excerpt.rpartition("\n")[2]
        remedy = f"Run {project.command('doctor')}."
        return StepOutcome(
            step=step,
            obstacle=Obstacle(cause=f"it did not start ({last})", remedy=remedy),
        )

    def _learn(self, check: Check, habits: Habits, outcome: Outcome) -> None:
        if self._commit:
            return
        timeout = self._project.settings.lint_timeout
        timed_out = not outcome.steps[-1].report and not self._project.deadline.left()
        habits = habits.but(
            seconds=outcome.seconds, timed_out_at=timeout if timed_out else 0
        )
        self._memory.save_habits(check.key(), habits)


def _load_readers() -> None:
    """Their import takes a while, which the sandbox's start can hide."""
    from . import problems  # noqa: F401
