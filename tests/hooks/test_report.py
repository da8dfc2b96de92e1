"""Trials, and `checks.py report`."""

import json

import pytest

from support.keys import token
from support.repo import ALL_GUARDS, Repo

RULES = [
    {"on": "command", "match": "private-tool", "do": "deny"},
    {"on": "path", "match": "private-path", "do": "exempt"},
]
ACTS = {
    "lint": lambda repo: repo.turn({"a.py": "import os\n"}),
    "checks": lambda repo: repo.turn({"bad.txt": ""}),
    "rules": lambda repo: repo.shell("private-tool"),
    "commands": lambda repo: repo.shell("git reset --hard"),
    "infrastructure": lambda repo: repo.shell("terraform destroy"),
    "secrets": lambda repo: repo.prompt(token(), baseline=False),
    "output": lambda repo: repo.hook("PostToolUse", tool_response=token()),
}


@pytest.mark.parametrize("part", ACTS)
def test_a_part_on_trial_tells_the_user_and_not_codex_and_the_rest_still_block(
    make, part
):
    check = {"name": "a", "run": "! ls bad.txt", "when": ["*.txt"]}
    team = {"rules": RULES, "checks": [check], "trial": [part]}
    repo = make({".codex/checks.json": team}, guards=ALL_GUARDS)
    reply = ACTS[part](repo)
    assert not reply.block + reply.context
    assert "On trial" in reply.user
    assert token() not in reply.raw
    assert repo.log()[-1]["status"] == "trial"
    assert repo.shell(
        "terraform destroy" if part == "commands" else "git reset --hard"
    ).block


def test_the_report_covers_removed_worktrees_and_its_json_can_be_shared(make, tmp_path):
    repo = make({".codex/checks.json": {"rules": RULES, "trial": ["infrastructure"]}})
    repo.turn({})
    repo.turn({"private.py": "import os\n"})
    repo.edit({"private.py": "x = 1\n"}).stop(retry=True)
    repo.turn({"private.py": "import os\n"})
    repo.edit({"private.py": "import os  # noqa\n"}).stop(retry=True)
    repo.git("worktree", "add", tmp_path / "side")
    side = Repo(tmp_path / "side", init=False)
    for command in (
        "private-tool",
        "git reset --hard",
        "git reset --hard",
        "terraform destroy",
    ):
        side.shell(command)
    repo.git("worktree", "remove", "--force", side.path)
    said = repo.checks("report", "--json").stdout
    report = json.loads(said)
    counts = [
        report[name]
        for name in ("turns", "checked", "sent_back", "fixed", "hid_problems")
    ]
    assert counts == [3, 2, 2, 1, 1]
    assert report["refusals"] == {"git-reset": 2, "team command rule": 1}
    assert report["trial_hits"] == {"infrastructure-destroy": 1}
    assert report["time"]["Stop"]["calls"] == 5
    assert report["off"] == ["approvals", "output"]
    assert "private" not in said
    assert "Exempt: path `private-path` (repository)." in repo.checks("report").stdout
    assert json.loads(repo.checks("doctor", "--json").stdout)["trial"] == [
        "infrastructure"
    ]


def test_the_report_reaches_past_the_logs_end_but_not_past_its_days(repo):
    repo.shell("git reset --hard")
    old = {
        "time": "2020-01-01T00:00:00Z",
        "event": "Stop",
        "status": "passed",
        "detail": "x" * 999,
    }
    for _ in range(3):
        repo.append(".git/codex-hook-results.jsonl", (json.dumps(old) + "\n") * 500)
        repo.shell("ls")
        repo.shell("ls")
    assert "git-reset" not in repo.checks("log").stdout
    report = json.loads(repo.checks("report", "--json").stdout)
    assert (report["refusals"], report["turns"]) == ({"git-reset": 1}, 0)
