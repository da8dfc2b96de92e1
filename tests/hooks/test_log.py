import json

from support.keys import credentials, token


def test_one_private_line_per_event_without_prompt_cwd_or_input(repo):
    repo.write({".git/codex-hook-results.jsonl": ""})
    repo.prompt("my private prompt")
    repo.shell("rm -rf /private-folder")
    repo.edit({"app.py": "import os\n"}).stop()
    log = repo.path / ".git/codex-hook-results.jsonl"
    assert [(e["event"], e["status"]) for e in repo.log()] == [
        ("UserPromptSubmit", "passed"), ("PreToolUse", "blocked"), ("PreToolUse", "passed"), ("Stop", "blocked"),
    ]  # fmt: skip
    assert {"time", "detail", "duration_ms", "session_id", "turn_id"} < set(
        repo.log()[0]
    )
    assert "private" not in log.read_text()
    assert str(repo.path) not in log.read_text()
    assert log.stat().st_mode & 0o777 == 0o600
    table = repo.checks("log").stdout
    assert "delete-outside" in table
    assert "F401" in table
    assert table.startswith("TIME")


def test_credentials_in_lint_output_reach_neither_the_model_nor_the_disk(make):
    repo = make({"a.py": ""}, lint_command="grep -Hn key a.py && exit 1; exit 0")
    reply = repo.turn({"a.py": f'key = "{token()}"\n'})
    assert "[masked GitHub token]" in reply.block
    assert (
        token()
        not in reply.raw + repo.stop(retry=True).raw + repo.checks("lint").stdout
    )
    assert not [
        p
        for p in (repo.path / ".git").rglob("*")
        if p.is_file() and token().encode() in p.read_bytes()
    ]


def test_is_bounded_and_skips_damaged_lines(repo):
    line = (
        json.dumps({"time": "t", "event": "Stop", "status": "passed", "detail": "old"})
        + "\n"
    )
    for _ in range(2):
        repo.write({".git/codex-hook-results.jsonl": "{cut\n[]\n" + line * 8000}).hook(
            "SessionStart"
        )
    repo.hook("SessionStart")
    assert len(repo.log()) == 1
    assert len(list(repo.path.glob(".git/codex-hook-results*"))) == 2
    assert repo.checks("log").stdout.count("\n") == 31


def test_a_private_key_is_masked_although_its_first_line_is_old(make):
    old, new = (credentials(seed)["private key"] for seed in (1, 2))
    reply = make(
        {"key.txt": old[0]},
        lint_command="! grep -q wrong key.txt || { cat key.txt; exit 1; }",
    ).turn({"key.txt": new[0] + "\nis wrong"})
    assert "is wrong" in reply.block
    assert new[1] not in reply.raw
