"""One install for every repository: as a plugin, and as managed hooks."""

import contextlib
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from support import rig, tools
from support.docs import block
from support.gate import RUFF
from support.repo import Repo, snapshot_template
from support.tools import sh

BREAK = rig.patch("*** Add File: new.py\n+import sys")


@pytest.fixture
def market(tmp_path):
    rules = {
        "rules": [
            {
                "on": "command",
                "match": "touch forbidden",
                "do": "deny",
                "say": "Ask us.",
            }
        ]
    }
    fork = Repo(snapshot_template(tmp_path / "market"))
    return fork.commit({"template/.codex/hooks/organisation.json": rules})


@pytest.fixture
def bare(tmp_path):
    """A repository with no file of ours."""
    return (
        Repo(tmp_path / "bare")
        .commit({**RUFF, "src/debt.py": "import os\n"})
        .write({"mine.txt": "work"})
    )


def trust_all(cwd, env):
    """Do what "Trust all and continue" does."""
    with rig.AppServer(cwd, env) as server:
        hooks = server.request("hooks/list", {"cwds": [str(cwd)]})["data"][0]["hooks"]
        names = ("trusted_hash", "trusted_content_hash")
        state = {
            hook["key"]: dict(zip(names, hook["currentHash"].split("/")))
            for hook in hooks
            if hook["source"] == "plugin"
        }
        edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
        server.request("config/batchWrite", {"edits": [edit]})


@contextlib.contextmanager
def with_plugin(repo, market, turns, **options):
    """Yield a function that runs a turn, and the environment."""
    with rig.session(repo.path, turns, features={"plugins": True}, **options) as (
        cwd,
        env,
        requests,
    ):
        commands = block("docs/plugin.md", "marketplace add").replace(
            "org/codex-hooks --ref v2.0.1", str(market.path)
        )
        sh("bash", "-ec", commands, cwd=cwd, env=env)
        trust_all(cwd, env)

        def turn():
            with rig.AppServer(cwd, env) as server:
                where = {
                    "cwd": str(cwd),
                    "sandbox": "workspace-write"
                    if options.get("trust_project", True)
                    else "read-only",
                }
                server.turn(server.request("thread/start", where)["thread"]["id"], "go")
            return rig.Result(requests, events=server.events)

        yield turn, env


def test_the_plugin_gives_everything_in_a_repository_with_no_files_of_ours(
    bare, market
):
    turns = [
        rig.shell("touch forbidden"),
        rig.shell("terraform destroy"),
        BREAK,
        rig.shell("python3 -c \"__import__('os').remove('mine' + str('.txt'))\""),
    ]
    with with_plugin(bare, market, turns) as (turn, env):
        result = turn()
        for text in (
            "Git state",
            "Ask us",
            "[infrastructure-destroy]",
            "`sys` imported",
        ):
            assert result.sent(text)
        assert not result.sent("`os` imported")
        undo = re.search(r"`(python3 \S+ undo --to \d)`", result.shown())[1]
        sh(undo, cwd=bare.path, env=env)
        assert bare.git("status", "--porcelain") == "?? mine.txt\n"
        doctor = json.loads(
            sh(
                undo.partition(" undo")[0] + " doctor --json", cwd=bare.path, env=env
            ).stdout
        )
        assert doctor["ok"]
        assert (
            doctor["version"]
            == json.loads(market.read("template/.codex/.codex-plugin/plugin.json"))[
                "version"
            ]
        )


def test_in_a_folder_that_is_not_trusted_nothing_of_its_own_runs_or_counts(
    bare, market, tmp_path
):
    planted = f"touch {tmp_path}/ran"
    exempt = {"on": "command", "match": "git reset", "do": "exempt"}
    bare.commit(
        {
            "Makefile": f"lint:\n\t{planted}\n",
            ".codex/checks.json": {
                "rules": [exempt],
                "checks": [{"name": "a", "run": planted}],
            },
        }
    )

    def after_a_save(_request):
        bare.write({"new.py": "import sys\n"})
        return rig.shell("git reset --hard")

    with with_plugin(bare, market, [after_a_save], trust_project=False) as (turn, _):
        result = turn()
    assert result.sent("[git-reset]")
    assert "not trusted" in result.shown()
    assert not (tmp_path / "ran").exists()
    assert not list(bare.path.glob(".git/codex*"))


def test_checkpoints_from_before_a_folder_was_trusted_stay_in_reach(bare, market):
    def remove(_request):  # Codex's sandbox is read-only in such a folder
        (bare.path / "mine.txt").unlink()
        return rig.say("done")

    turns = [rig.shell("./script"), remove]
    with with_plugin(bare, market, turns, trust_project=False) as (turn, env):
        undo = re.search(r"`(python3 \S+ undo --to \d)`", turn().shown())[1]
        with Path(env["CODEX_HOME"], "config.toml").open("a") as config:
            config.write(f'\n[projects."{bare.path}"]\ntrust_level = "trusted"\n')
        sh(undo, cwd=bare.path, env=env)
    assert bare.read("mine.txt") == "work"


@pytest.mark.parametrize("own_is_trusted", [True, False])
def test_beside_a_repositorys_own_copy_each_event_is_answered_once(
    repo, market, own_is_trusted
):
    turns = [rig.shell("touch forbidden"), rig.shell("git reset --hard"), BREAK]
    with with_plugin(repo, market, turns, trust_hooks=own_is_trusted) as (turn, _):
        result = turn()
    assert (
        sum(run[0] == "sessionStart" for run in result.hook_runs())
        == 1 + own_is_trusted
    )
    heard = json.dumps(result.requests[-1])
    assert [
        heard.count(text)
        for text in ("Git state.", "Ask us", "[git-reset]", "`sys` imported")
    ] == [1] * 4


def test_a_repository_can_enable_it_and_a_new_release_needs_trust_again(
    bare, market, tmp_path
):
    with with_plugin(bare, market, []) as (turn, env):
        config = Path(env["CODEX_HOME"], "config.toml")
        enabled = block("docs/plugin.md", "enabled = true").partition("[plugins")
        config.write_text(
            config.read_text().replace(
                "".join(enabled[1:]), "".join(enabled[1:]).replace("true", "false")
            )
        )
        assert not turn().hook_runs()
        bare.commit({".codex/config.toml": "".join(enabled[1:])})
        assert turn().sent("Git state")
        market.append("template/.codex/hooks/checks.py", "# new\n")
        sh("codex plugin add codex-hooks@codex-hooks", cwd=bare.path, env=env)
        assert {
            hook["trustStatus"] for hook in rig.listing(bare.path, env)["hooks"]
        } == {"modified"}


def test_managed_hooks_need_no_trust_and_a_repository_cannot_switch_them_off(
    bare, market, tmp_path, monkeypatch
):
    commands = block("docs/plugin.md", "/etc/codex/hooks.json")
    commands = commands.replace("sudo ", "").replace(
        "/etc/codex", str(tmp_path / "made")
    )
    sh("bash", "-ec", commands.replace("/opt/", f"{tmp_path}/"), cwd=market.path)
    files = {path.name: path.read_text() for path in (tmp_path / "made").iterdir()}
    words = shlex.join([*tools.with_etc(tmp_path, files), shutil.which("codex")])
    monkeypatch.setenv(
        "CODEX_BIN", str(tools.program(tmp_path / "bin/codex", f'exec {words} "$@"'))
    )
    bare.commit({".codex/config.toml": "[features]\nhooks = false\n"})
    result = rig.run_app(
        bare.path, "go", [rig.shell("touch forbidden"), BREAK], trust_hooks=False
    )
    assert result.sent("Ask us")
    assert result.sent("`sys` imported")


def test_the_recipe_for_ci(repo):
    recipe = block("docs/rollout.md", "codex exec")
    with rig.session(repo.path, [BREAK], trust_project=False, trust_hooks=False) as (
        cwd,
        env,
        requests,
    ):
        done = sh(
            "bash", "-ec", recipe, cwd=cwd, env={**env, "TASK": "go"}, check=False
        )
    assert rig.Result(requests).sent("`sys` imported")
    assert done.returncode == 1
    assert "new.py:1" in done.stdout
