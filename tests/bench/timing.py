"""Times whole processes, interleaved, and prints ratios."""

import os
import random
import statistics
import subprocess
import time

FLOOR = 'python3 -I -S -c "import json"'


def job(repo, line, payload=b"", *, expect=b"", before=None, shell=("bash", "-c")):
    """Return a function that runs the line once and gives its seconds. `expect` proves that it did its work."""

    def run():
        if before:
            before()
        started = time.perf_counter()
        done = subprocess.run(
            [*shell, line],
            cwd=repo.path,
            input=payload,
            capture_output=True,
            env={**os.environ, **repo.env},
        )
        seconds = time.perf_counter() - started
        assert expect in done.stdout + done.stderr, done
        return seconds

    return run


def hook(repo, event, *, expect=b"", before=None, **fields):
    """Like job, for a handler. With no `expect`, the log must show that it ran and passed."""
    run = job(
        repo,
        repo.handler(event)["command"],
        repo.payload(event, **fields),
        expect=expect,
        before=before,
    )

    def checked():
        seconds = run()
        last = (
            (repo.path / ".git/codex-hook-results.jsonl")
            .read_bytes()[-400:]
            .splitlines()[-1]
        )
        assert expect or (
            event.encode() in last and (b'"passed"' in last or b'"skipped"' in last)
        ), last
        return seconds

    return checked


def shell_hook(repo, command, event="PreToolUse", **options):
    return hook(
        repo, event, tool_name="Bash", tool_input={"command": command}, **options
    )


def header():
    print(
        "| Path | Ours | Compared with | Theirs | Ours / theirs |\n|---|--:|---|--:|--:|"
    )


def compare(label, ours, others, rounds=41):
    jobs = [ours, *others.values()]
    order = random.Random(0)  # a fixed order would fall in step with the machine
    times = []
    for _ in range(rounds + 1):
        taken = {run: run() for run in order.sample(jobs, len(jobs))}
        times.append([taken[run] for run in jobs])
    del times[0]  # the first round warms caches
    mine, *medians = (statistics.median(column) * 1000 for column in zip(*times))
    for column, (name, theirs) in enumerate(zip(others, medians), 1):
        ratio = statistics.median(
            row[0] / row[column] for row in times
        )  # by round, since the machine's speed drifts
        print(
            f"| {label} | {mine:.1f} ms | {name} | {theirs:.1f} ms | {ratio:.3g} |",
            flush=True,
        )
