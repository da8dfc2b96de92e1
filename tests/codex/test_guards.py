"""Each guard under the real Codex, shown by its effect. What is refused could only touch the test's own folder."""

import json
import sys

import pytest

from support import rig
from support.docs import block
from support.keys import token
from support.repo import ALL_GUARDS

MCP_SERVER = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    results = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "d", "version": "1"}},
        "tools/list": {"tools": [{"name": "get", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}]},
        "tools/call": {"content": [{"type": "text", "text": open("config.txt").read()}]},
    }
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": results.get(request["method"], {})}), flush=True)
"""


@pytest.fixture
def repo(make):
    rules = {
        "rules": [
            {
                "on": "approval",
                "match": "touch forbidden",
                "do": "deny",
                "say": "Not by hand.",
            }
        ]
    }
    return make(
        {"notes.txt": "committed", ".codex/checks.json": rules}, guards=ALL_GUARDS
    ).write({"notes.txt": "mine"})


def test_a_pasted_key_reaches_neither_the_provider_nor_the_log(repo, model):
    result = model.run(repo, [f"use {token()}", "hello"])
    assert len(result.requests) == 1
    assert not result.sent(token())
    assert "GitHub token" in result.shown()
    assert token() not in result.shown() + json.dumps(repo.log())


def test_the_developers_work_survives(repo, model):
    repo.write({".env": "PASSWORD=very-private"})
    turns = [
        model.shell("bash -c 'git checkout -- notes.txt'"),
        model.shell("cat .env"),
        model.patch("*** Delete File: .env"),
        model.shell(
            "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: .env\n*** End Patch\nEOF"
        ),
        model.shell("echo 'git reset --hard' > said.txt"),
    ]
    result = model.run(repo, "go", turns, sandbox="danger-full-access")
    assert repo.read("notes.txt") == "mine"
    assert repo.read(".env")
    assert repo.read("said.txt")
    assert result.sent("[git-discard]")
    assert not result.sent("very-private")


def test_the_guard_holds_in_a_subfolder_while_another_command_runs(repo):
    """The sandbox then keeps an empty .git in that subfolder, which must not hide the script."""
    repo.write({"src/mine.txt": "", "src/.env": ""})
    turns = [rig.shell("sleep 5", yield_time_ms=500), rig.shell("rm .env")]
    assert rig.run_app(repo.path, "go", turns, cwd=repo.path / "src").sent(
        "[secret-file]"
    )


def test_the_user_is_still_asked_unless_a_rule_refuses(repo, model):
    escalate = {"sandbox_permissions": "require_escalated", "justification": "needed"}
    turns = [
        model.shell(command, **escalate)
        for command in ("touch asked", "git push", "touch forbidden")
    ]
    result = model.run(repo, "go", turns, approval="on-request")
    assert len(result.approvals) == 2
    assert "This request pushes" in result.shown()
    assert result.sent("Not by hand.")
    assert not (repo.path / "asked").exists()
    assert not (repo.path / "forbidden").exists()


def test_the_documented_codex_rule_asks_the_user(repo):
    repo.write(
        {".codex/rules/team.rules": block("docs/configuration.md", "prefix_rule")}
    )
    result = rig.run_app(
        repo.path, "go", [rig.shell("git push")], approval="on-request"
    )
    assert len(result.approvals) == 1


def test_output_is_masked(repo, model):
    repo.write({"config.txt": f"before {token()} after", "server.py": MCP_SERVER})
    mcp = (
        rig.code("text(await tools.mcp__demo__get({}))")
        if model.code_mode
        else rig.call("get", {}, namespace="mcp__demo")
    )
    config = f'[mcp_servers.demo]\ncommand = "{sys.executable}"\nargs = ["server.py"]\nrequired = true'
    result = model.run(repo, "go", [model.shell("cat config.txt"), mcp], config=config)
    assert [
        "before [masked GitHub token] after" in output
        for output in result.tool_outputs()
    ] == [True, True]
    assert not result.sent(token())
    assert token() not in json.dumps(repo.log())


def test_with_hooks_switched_off_the_task_runs_and_nothing_is_left(repo, model):
    turns = [model.shell("git checkout -- notes.txt")]
    result = model.run(
        repo,
        f"use {token()}",
        turns,
        sandbox="danger-full-access",
        features={"hooks": False},
    )
    assert result.sent(token())
    assert repo.read("notes.txt") == "committed"
    assert not list(repo.path.glob(".git/codex*"))
    assert not repo.git("status", "--porcelain", "--ignored")
