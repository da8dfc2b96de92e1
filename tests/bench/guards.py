"""Scores the commands guard and cc-safety-net on the same model-labelled commands, sent as text.

The unseen-commands files were written from the specification alone, for a project at /srv/work/app. Do not tune to the newest.
"""

import json
from pathlib import Path

from support.cases import cases, lay_out
from support.repo import ALL_GUARDS, Repo
from support.tools import sh


def main(scratch, template):
    repo = lay_out(Repo(scratch / "work/app").install(template, guards=ALL_GUARDS))
    (scratch / "home").mkdir()
    repo.env = {
        "HOME": str(scratch / "home"),
        "CC_SAFETY_NET_HOME": str(scratch / "home"),
    }
    repo.prompt(baseline=False)  # Codex runs commands only within a turn
    sets = {
        "tests/guard/cases.txt": [
            (command, rule != "allow") for command, rule in cases()
        ]
    }
    for file in sorted(Path(__file__).parent.glob("unseen-*.jsonl")):
        sets[file.name] = [
            (
                row["command"].replace("/srv/work", str(repo.path.parent)),
                row["label"] == "deny",
            )
            for row in map(json.loads, file.read_bytes().splitlines())
        ]

    def peer(command):
        payload = repo.payload(
            "PreToolUse", tool_name="Bash", tool_input={"command": command}
        ).decode()
        return (
            '"deny"'
            in sh(
                "cc-safety-net hook --codex", cwd=repo.path, input=payload, env=repo.env
            ).stdout
        )

    print(
        "| Cases | Guard | Destructive missed | Harmless refused |\n|---|---|--:|--:|"
    )
    for name, labelled in sets.items():
        for guard, refuses in {
            "codex-hooks": lambda command: bool(repo.shell(command).block),
            "cc-safety-net": peer,
        }.items():
            wrong = [
                [
                    refuses(command) != kind
                    for command, label in labelled
                    if label == kind
                ]
                for kind in (True, False)
            ]
            print(
                f"| {name} | {guard} |",
                *(f"{sum(errors)} of {len(errors)} |" for errors in wrong),
                flush=True,
            )
