"""`checks.py report`: what the hooks did, and what they cost."""

from __future__ import annotations

import json
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..core import overview
from ..core.project import Project
from ..core.records import Json
from ..events import BACKGROUND
from ..system import log
from ..system.log import Entry

STOPS = ("Stop", "SubagentStop")
LABELS = {
    "turns": "Turns",
    "checked": "  checked",
    "sent_back": "  sent back",
    "fixed": "    and then fixed",
    "hid_problems": "  that hid a problem",
    "could_not_run": "  where a check could not run",
}
ROW = "{:<34}{:>8}"


def run(project: Project, arguments: Namespace) -> bool:
    if not 1 <= arguments.days <= log.MAX_DAYS:
        raise ValueError(f"--days takes 1 to {log.MAX_DAYS}, which is all that is kept")
    entries = log.entries_of_clone(project, arguments.days)
    about = overview.of(project)
    report = {
        "version": about.version,
        "days": arguments.days,
        **_turns(entries),
        "refusals": _refusals(entries),
        "trial_hits": _tagged(entries, "trial:"),
        "time": _time(entries),
        # What a rule matches is a command or a path, so it stays out of this.
        "exempt": [{"on": rule.on, "source": rule.source} for rule in about.exempt],
        "trial": about.trial,
        "off": about.off,
    }
    print(
        json.dumps(report)
        if arguments.json
        else "\n".join([*_lines(report), *about.lines()])
    )
    return True


def _turns(entries: Sequence[Entry]) -> dict[str, int]:
    stops = defaultdict(list)
    for entry in entries:
        if entry.event == "Stop" or (
            entry.event in STOPS and entry.status != "skipped"
        ):
            stops[entry.turn].append(entry)
    counts = Counter(fact for turn in stops.values() for fact in _facts(turn))
    return {name: counts[name] for name in LABELS}


def _facts(stops: list[Entry]) -> list[str]:
    """Return what is true of one turn."""
    tags = {tag for stop in stops for tag in stop.tags}
    statuses = {stop.status for stop in stops}
    last = stops[-1]
    sent_back = "sent-back" in tags or ("blocked" in statuses and not tags)
    is_settled = last.status != "blocked" and {
        "unfixed",
        "hidden",
        "not-run",
    }.isdisjoint(last.tags)
    facts = {
        "turns": True,
        "checked": "checked" in tags
        or (not statuses.isdisjoint(("passed", "blocked")) and not tags),
        "sent_back": sent_back,
        "fixed": sent_back and is_settled and (bool(tags) or last.status != "warning"),
        "hid_problems": "hidden" in tags,
        "could_not_run": "not-run" in tags,
    }
    return [name for name, is_true in facts.items() if is_true]


def _refusals(entries: Sequence[Entry]) -> dict[str, int]:
    refused = [
        each for each in entries if each.status == "blocked" and each.event not in STOPS
    ]
    return _tagged(refused, "rule:")


def _tagged(entries: Iterable[Entry], start: str) -> dict[str, int]:
    tags = (tag for entry in entries for tag in entry.tags if tag.startswith(start))
    return dict(Counter(tag.removeprefix(start) for tag in tags).most_common())


def _time(entries: Sequence[Entry]) -> dict[str, Json]:
    """Nobody waits for the background handler."""
    durations = defaultdict(list)
    for entry in entries:
        if entry.event != BACKGROUND and entry.event.isalpha():
            durations[entry.event].append(entry.duration_ms)
    return {
        event: {
            "calls": len(times),
            "median_ms": sorted(times)[len(times) // 2],
            "total_ms": sum(times),
        }
        for event, times in sorted(durations.items())
    }


def _lines(report: Json) -> list[str]:
    lines = [f"codex-hooks {report['version']}, the last {report['days']} days", ""]
    lines += [ROW.format(label, report[name]) for name, label in LABELS.items()]
    for title, name in (("Refusals", "refusals"), ("Trial hits", "trial_hits")):
        lines += ["", ROW.format(title, sum(report[name].values()))]
        lines += [ROW.format(f"  {key}", count) for key, count in report[name].items()]
    seconds = sum(each["total_ms"] for each in report["time"].values()) / 1000
    lines += ["", ROW.format("Time in hooks", f"{seconds:.1f} s")]
    for event, each in report["time"].items():
        total = ROW.format(f"  {event}", f"{each['total_ms'] / 1000:.1f} s")
        lines.append(f"{total}   {each['calls']} x, median {each['median_ms']} ms")
    return [*lines, ""]
