"""Scores the commands guard and cc-safety-net on the same model-labelled commands, sent as text.

unseen-commands.jsonl was written from the specification alone, for a project at /srv/work/app. Do not tune to it.
"""

import json
from pathlib import Path

from support.cases import cases, lay_out
from support.repo import Repo
from support.tools import sh


def main(scratch, template):
    repo = lay_out(Repo(scratch / "work/app").install(template))
    (scratch / "home").mkdir()
    repo.env = {
        "HOME": str(scratch / "home"),
        "CC_SAFETY_NET_HOME": str(scratch / "home"),
    }
    sets = {
        "tests/guard/cases.txt": [
            (command, rule != "allow") for command, rule in cases()
        ]
    }
    rows = map(
        json.loads,
        Path(__file__).with_name("unseen-commands.jsonl").read_bytes().splitlines(),
    )
    sets["unseen"] = [
        (
            row["command"].replace("/srv/work", str(repo.path.parent)),
            row["label"] == "deny",
        )
        for row in rows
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
