"""How long a developer waits for hooks over a scripted day, and with a slow lint."""

import random
import time
from collections import Counter

from support.repo import Reply, Repo
from support.tools import sh

from . import projects

KINDS = ["question"] * 12 + ["docs"] * 6 + ["code"] * 12
THINKING = 2  # seconds before the model's first tool call
READS = 3  # tool calls in each turn, before any edit
SLOW_LINT = 30


class TimedRepo(Repo):
    """Adds up the time of every hook that Codex would wait for."""

    waited = 0.0

    def send(self, event, raw, **options):
        started = time.perf_counter()
        reply = super().send(event, raw, **options)
        self.waited += time.perf_counter() - started
        return reply

    def whole_turn(self, edits):
        self.prompt(baseline=False)
        background = self.start("UserPromptSubmit", background=True)
        background.stdin.write(self.payload("UserPromptSubmit", prompt="go"))
        background.stdin.close()
        time.sleep(THINKING)
        for _ in range(READS):
            self.shell("rg -n name lib")
        reply: Reply = self.edit(edits).stop()
        background.wait()
        return reply


def seconds_of(command, repo):
    started = time.perf_counter()
    sh(command, cwd=repo.path, check=False)
    return time.perf_counter() - started


def day(scratch, template):
    repo = TimedRepo(projects.mocha(scratch, template).path, init=False)
    repo.commit({"README.md": "# Notes\n"})
    source = random.Random(3)
    sources = sorted(f"lib/{path.name}" for path in scratch.glob("lib/*.js"))
    always = 0
    counts = Counter()
    for kind in source.sample(KINDS, len(KINDS)):
        between = source.choice(["nothing", "save", "commit"])
        if between == "save":
            repo.append(source.choice(sources), "// saved\n")
        elif between == "commit":
            repo.commit()
        path = {"docs": "README.md", "code": source.choice(sources)}.get(kind)
        edits = {path: repo.read(path) + "// note\n"} if path else {}
        counts["wrong blocks"] += bool(repo.whole_turn(edits).block)
        always += seconds_of("npm run lint", repo)
    for name, theirs in {
        "one lint": always,
        "a block and two lints": 2 * always,
    }.items():
        print(
            f"| A day of {len(KINDS)} turns | {repo.waited:.1f} s | {name} at each Stop"
            f" | {theirs:.1f} s | {repo.waited / theirs:.2f} | {counts.total()} |"
        )


def slow_lint(scratch, template):
    script = f"sleep {SLOW_LINT}; ruff check --output-format concise .\n"
    repo = TimedRepo(scratch).write({"lint.sh": script, "a.py": "import os\n"})
    repo.install(template, lint_command="sh lint.sh").commit()
    for label in ("first", "after a save"):
        repo.waited = 0
        reply = repo.whole_turn({"a.py": repo.read("a.py") + "# note\n"})
        print(
            f"| An editing turn, {label} | {repo.waited:.1f} s | the lint"
            f" | {SLOW_LINT} s | {repo.waited / SLOW_LINT:.2f}"
            f" | {int(bool(reply.block))} |"
        )
        repo.append("a.py", "# saved\n")


def main(scratch, template):
    print("| Path | Ours | Compared with | Theirs | Ours / theirs | Wrong blocks |")
    print("|---|--:|---|--:|--:|--:|")
    day(scratch / "mocha", template)
    slow_lint(scratch / "slow", template)
