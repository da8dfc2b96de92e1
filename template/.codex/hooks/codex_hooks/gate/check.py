"""A check, and the steps that it is made of. Paths are from the project's root."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from ..core.digest import digest
from ..core.globs import matches
from ..core.records import Record
from ..core.results import Report


class Obstacle(Record):
    cause: str
    remedy: str = ""


class Step(Record):
    """One command, with a baseline of its own."""

    label: str
    line: str  # for the shell, in the check's folder, with what prepares it
    folder: str  # what the paths in its output start from
    is_harmless: bool = False  # a known checker, which cannot edit
    wants_copy: bool = False
    is_optional: bool = False  # the shell would have ignored its exit code
    may_hide: bool = False  # it has steps inside that stop at a failure
    fails_if: str = ""  # a pattern in its output, where the exit code says nothing

    def key(self) -> str:
        return digest(f"{self.folder} {self.label}")


def anything(_path: str) -> bool:
    return True


class Check(Record):
    name: str
    command: str  # as the repository or the user gave it
    folder: str
    steps: Sequence[Step]
    reads: Callable[[str], bool]  # whether a change to the path could matter to it
    is_lint: bool
    packages: Mapping[str, str]  # the workspace's folders, by name
    when: Sequence[str] = ()  # globs; it runs only for a change that matches
    why: str = ""  # how it was found
    obstacle: Obstacle | None = None

    def is_due_for(self, path: str) -> bool:
        if self.when and not matches(path, self.when):
            return False
        return self.reads(path)

    def key(self) -> str:
        return digest(f"{self.name} {self.folder} {self.command}")


class StepOutcome(Record):
    step: Step
    report: Report | None = None  # None if it did not run to its end
    obstacle: Obstacle | None = None  # with that, or with a crash
    excerpt: str = ""  # the end of its output, with credentials masked
    flags_our_files: bool = False

    def passed(self) -> bool:
        return self.report is not None and self.report.code == 0


class Outcome(Record):
    check: Check
    steps: Sequence[StepOutcome]
    seconds: float = 0
    sandboxed: bool = True

    def passed(self) -> bool:
        return all(step.passed() for step in self.steps)
