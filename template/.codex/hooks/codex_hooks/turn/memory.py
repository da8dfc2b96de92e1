"""The names and shapes of all that is stored. docs/architecture.md describes them."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Mapping
from functools import cached_property

from ..core.project import Project
from ..core.records import Json
from ..system import store
from .records import Copy, Deed, FileChange, Point, Tree, Turn, Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.results import Habits, Report, Run

STATE_FORMAT = b"2 "  # private: change it with the shape of any record
CHECKPOINT_FORMAT = b"1 "  # users' work: a change needs a migration
MAX_SESSION = 64
MAX_RUNS = 6  # of one check
JOURNAL_START = "start"


class Memory:
    """What one conversation knows, and what it shares with the rest of the checkout."""

    def __init__(self, project: Project, session: str = "") -> None:
        self.project = project
        self.session = "".join(filter(str.isalnum, session))[:MAX_SESSION]
        self.state = store.Store(store.folder_of(project), STATE_FORMAT)

    @cached_property
    def checkpoints(self) -> store.Store:
        return self.state.below("checkpoints", CHECKPOINT_FORMAT)

    def lock_checkpoints(self) -> store.Lock:
        return self.state.lock("lock-checkpoints", self.project.deadline.left() / 2)

    # The turn

    def turn(self) -> Turn | None:
        record = self.state.load(f"turn-{self.session}")
        if not record:
            return None
        carried = {path: Version(**old) for path, old in record["carried"].items()}
        return Turn(**{**record, "carried": carried})

    def save_turn(self, turn: Turn) -> None:
        self.state.save(f"turn-{self.session}", turn)

    def conversations(self) -> Iterator[Memory]:
        """Yield every conversation of the checkout, oldest first."""
        for name in reversed(self.state.listing("turn-")):
            yield Memory(self.project, name.removeprefix("turn-"))

    def start_journal(self) -> None:
        """The last one stays, since other conversations may be in their turns."""
        earlier = f"journal-{self.session}.earlier"
        self.state.drop(earlier)  # renaming over a file would wait for the disk
        self.state.rename(f"journal-{self.session}", earlier)
        self.state.add_line(f"journal-{self.session}", JOURNAL_START)

    def add_deed(self, deed: Deed) -> None:
        if not self.state.add_line(f"journal-{self.session}", deed):
            self.state.drop(f"journal-{self.session}")  # with a gap it would mislead

    def deeds(self) -> list[Deed] | None:
        """Return None if some may have been lost."""
        lines = self.state.lines(f"journal-{self.session}")
        return _deeds(lines) if JOURNAL_START in lines else None

    def written_by_others(self, since: float) -> set[str]:
        found: set[str] = set()
        for name, info in self.state.listing("journal-").items():
            is_ours = name.partition(".")[0] == f"journal-{self.session}"
            if info.st_mtime >= since and not is_ours:
                for deed in _deeds(self.state.lines(name)):
                    found.update(deed.wrote if deed.time >= since else ())
        return found

    def first_time(self, topic: str) -> bool:
        """Tell whether the user has yet to hear of this, and note that now they do."""
        return self.state.create(self._told(topic), b"")

    def first_time_here(self, topic: str) -> bool:
        """The same, for the checkout and not just this conversation."""
        return Memory(self.project).first_time(topic)

    def forget_telling(self, topic: str) -> None:
        self.state.drop(self._told(topic))

    def _told(self, topic: str) -> str:
        from ..core.digest import long_digest

        return f"told-{self.session}-{long_digest(topic)}"

    # Trees

    def tree(self, name: str) -> Tree | None:
        record = self.state.load(f"tree-{name}")
        return Tree(**record) if record else None

    def save_tree(self, tree: Tree) -> None:
        if not self.state.touch_if_whole(f"tree-{tree.id}"):
            self.state.save(f"tree-{tree.id}", tree)

    def known_stamps(self) -> dict[str, str]:
        """Return stamps by a file's size, times and inode, which saves reading it."""
        return self.state.load("stamps") or {}

    def save_known_stamps(self, stamps: Mapping[str, str]) -> None:
        self.state.save("stamps", stamps)

    def overlooked(self, index: str) -> list[str] | None:
        """Return the files that git overlooks, if known for this state of its index."""
        record = self.state.load("overlooked") or {}
        paths: list[str] | None = record.get(index)
        return paths

    def save_overlooked(self, index: str, paths: list[str]) -> None:
        self.state.save("overlooked", {index: paths})

    # Checks

    def runs(self, check: str) -> Iterator[Run]:
        """Yield the check's stored runs, newest first."""
        for name in self.state.listing(f"run-{check}-"):
            if run := self._run(name):
                yield run

    def run_on(self, check: str, tree: str) -> Run | None:
        """Return a run that saw exactly that tree."""
        return self._run(f"run-{check}-{tree}")

    def _run(self, name: str) -> Run | None:
        from ..core.results import Run

        record = self.state.load(name)
        if not record:
            return None
        reports = {step: _report(each) for step, each in record["reports"].items()}
        return Run(**{**record, "reports": reports})

    def save_run(self, check: str, run: Run) -> None:
        name = f"run-{check}-{run.tree}" + ("-overtaken" if run.overtaken else "")
        reports = {step: _stored(report) for step, report in run.reports.items()}
        self.state.save(name, {**vars(run), "reports": reports})
        for old in list(self.state.listing(f"run-{check}-"))[MAX_RUNS:]:
            self.state.drop(old)

    def distrust_run(self, check: str, run: Run) -> None:
        """Keep it as a hint only."""
        self.state.drop(f"run-{check}-{run.tree}")
        self.save_run(check, run.but(overtaken=True))

    def habits(self, check: str) -> Habits:
        from ..core.results import Habits

        return Habits(**self.state.load(f"habits-{check}") or {})

    def save_habits(self, check: str, habits: Habits) -> None:
        self.state.save(f"habits-{check}", habits)

    def lock_background(self, patience: float = 0) -> store.Lock:
        return self.state.lock("lock-background", patience)

    def lock_copy(self, check: str, slot: int) -> store.Lock:
        return self.state.lock(f"lock-copy-{check}-{slot}")

    def note_background_start(self) -> None:
        self.state.create("in-background", b"")

    def note_background_end(self) -> None:
        self.state.drop("in-background")

    def quick_lint_may_be_running(self) -> bool:
        """Only the lock knows for sure, but this costs a tool call less."""
        return self.state.has("in-background") and not self.state.has("lint-is-slow")

    def note_lint_speed(self, *, is_slow: bool) -> None:
        if is_slow:
            self.state.save("lint-is-slow", True)
        else:
            self.state.drop("lint-is-slow")

    # Checkpoints

    def points(self) -> list[Point]:
        records = map(self.checkpoints.load, self.checkpoints.listing("point-"))
        points = [_point(record) for record in records if record]
        return sorted(points, key=lambda point: (point.time, point.number))

    def point_number(self, key: str) -> int:
        """Return the number of the point with that key, or the next free one."""
        numbers = self.checkpoints.load("numbers") or {}
        if key not in numbers:
            names = self.checkpoints.listing("point-")
            taken = [int(name.removeprefix("point-")) for name in names]
            numbers = {name: each for name, each in numbers.items() if each in taken}
            numbers[key] = max(taken, default=0) + 1
            self.checkpoints.save("numbers", numbers)
        return int(numbers[key])

    def save_point(self, point: Point) -> bool:
        return self.checkpoints.save(f"point-{point.number}", point)

    def drop_point(self, point: Point) -> None:
        self.checkpoints.drop(f"point-{point.number}")

    def packs(self) -> dict[str, dict[str, list[int]]]:
        """Return, for each file of kept content, its stamps' offsets and sizes."""
        found: dict[str, dict[str, list[int]]] = {}
        for line in self.checkpoints.lines("index"):
            found.setdefault(line["pack"], {}).update(line["holds"])
        return found

    def add_pack(self, name: str, holds: Mapping[str, list[int]]) -> bool:
        return self.checkpoints.add_line("index", {"pack": name, "holds": holds})

    def save_packs(self, packs: Mapping[str, Mapping[str, list[int]]]) -> None:
        lines = [{"pack": name, "holds": holds} for name, holds in packs.items()]
        self.checkpoints.save_lines("index", lines)

    def new_pack_name(self) -> str:
        return f"pack-{os.urandom(8).hex()}"

    def pack_files(self) -> dict[str, os.stat_result]:
        return self.checkpoints.listing("pack-")

    # Tidying

    def forget_older_than(
        self, age: float, *, trees_in_use: set[str], max_trees: int
    ) -> None:
        for name in list(self.state.listing("tree-"))[max_trees:]:
            if name.removeprefix("tree-") not in trees_in_use:
                self.state.drop(name)
        for name, info in self.state.listing().items():
            if time.time() - info.st_mtime > age and not name.startswith("lock-"):
                self.state.drop(name)

    def sweep_is_due(self, interval: float) -> bool:
        swept = self.state.load("swept") or 0
        return time.time() - swept > interval and self.state.save("swept", time.time())

    def ask_for_sweep(self) -> None:
        self.state.drop("swept")


def _deeds(lines: list[Json]) -> list[Deed]:
    return [
        Deed(**{**line, "copies": [Copy(**copy) for copy in line.get("copies", ())]})
        for line in lines
        if line != JOURNAL_START
    ]


def _point(record: Json) -> Point:
    changes = {
        path: FileChange(**{**change, "before": Version(**change["before"])})
        for path, change in record["changes"].items()
    }
    return Point(**{**record, "changes": changes})


def _stored(report: Report) -> Json:
    """A problem is a row, and keeps none of its text."""
    rows = [
        [each.path, each.line, *vars(each.anchor).values()] for each in report.problems
    ]
    return {**vars(report), "problems": rows}


def _report(record: Json) -> Report:
    from ..core.results import Anchor, Problem, Report

    problems = [
        Problem(
            path=path,
            line=line,
            anchor=Anchor(
                message=message, gist=gist, source=source, before=before, after=after
            ),
        )
        for path, line, message, gist, source, before, after in record["problems"]
    ]
    return Report(**{**record, "problems": problems})
