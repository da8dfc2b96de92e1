import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from support import rig
from support.repo import Repo
from support.tools import path_without, program, sh


def findings(repo, status="problem"):
    done = repo.checks("doctor", "--json")
    report = json.loads(done.stdout)
    assert (
        done.returncode
        == (not report["ok"])
        == any(f["status"] == "problem" for f in report["findings"])
    )
    assert all(f["fix"] for f in report["findings"] if f["status"] != "ok")
    return "\n".join(
        f"{f['check']}: {f['message']}"
        for f in report["findings"]
        if f["status"] == status
    )


@pytest.fixture
def trusted(repo):
    with rig.session(repo.path) as (_, repo.env, _):
        yield repo


def config(repo):
    return Path(repo.env["CODEX_HOME"], "config.toml")


def test_a_healthy_install_and_nothing_changed(trusted):
    trusted.turn({})
    before = config(trusted).read_bytes(), trusted.log()
    assert not findings(trusted)
    ok = findings(trusted, "ok")
    assert "7 handlers are trusted" in ok
    assert "inside Codex's sandbox" in ok
    assert "passes" in ok
    assert "SessionStart never" in ok
    assert "Stop 20" in ok
    assert (config(trusted).read_bytes(), trusted.log()) == before
    assert not trusted.git("status", "--porcelain")


@pytest.mark.parametrize(
    ("option", "message"),
    [("trust_project", "project is not trusted"), ("trust_hooks", "stop (untrusted)")],
)
def test_missing_trust_is_reported_and_not_granted(repo, option, message):
    with rig.session(repo.path, **{option: False}) as (_, repo.env, _):
        assert message in findings(repo)
        assert message in findings(repo)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("hooks.json", lambda text: "\ufeff" + text, "BOM"),
        ("hooks.json", lambda text: "<<<<<<< before updating\n" + text, "conflict"),
        ("hooks.json", lambda text: text.replace("{", '{"$schema": "",', 1), "$schema"),
        (
            "hooks.json",
            lambda text: text.replace('"Stop"', '"stop"'),
            "no handler of ours for Stop",
        ),
        ("hooks.json", lambda text: text.replace(": 120", ": 121"), "stop (modified)"),
        (
            "hooks.json",
            lambda text: text.replace("/bin/sh", "/bin/absent"),
            "does not start",
        ),
        (
            "hooks/settings.json",
            lambda text: text.replace('"ruff"', '"npm"'),
            "cannot run",
        ),
        ("hooks/settings.json", lambda text: text[:-5], "not valid JSON"),
        ("checks.json", lambda _: '{"rule": []}', 'Did you mean "rules"'),
        ("config.toml", lambda _: "[features]\nhooks = false\n", "switches hooks off"),
    ],
)
def test_problems(trusted, file, change, message):
    path = trusted.path / ".codex" / file
    trusted.write({path: change(path.read_text() if path.exists() else "")})
    assert message in findings(trusted)


def test_warnings(trusted, tmp_path):
    inline = '[features]\ncodex_hooks = true\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n'
    rules = {"rules": [{"on": "approval", "match": "a", "do": "deny"}]}
    trusted.write(
        {
            ".codex/config.toml": inline,
            ".codex/checks.json": rules,
            "app.py": "import os\n",
        }
    )
    Repo(tmp_path / "shims", init=False).write(
        {"python3": f'#!/bin/sh\nexec {sys.executable} "$@"\n'}
    )
    (tmp_path / "shims/python3").chmod(0o755)
    trusted.env["PATH"] = f"{tmp_path}/shims:{os.environ['PATH']}"
    warnings = findings(trusted, "warning")
    for part in (
        "codex_hooks flag",
        "inline [hooks]",
        "approvals guard is off",
        "shim",
        "runs, and fails",
        "Codex warns",
    ):
        assert part in warnings


def test_without_codex(repo):
    repo.env = {"PATH": path_without("codex")}
    assert "trust was not checked" in findings(repo, "warning")
    assert "no working sandbox" in findings(repo, "warning")


def test_a_worktree_whose_main_checkout_has_other_hooks(trusted, tmp_path):
    trusted.git("worktree", "add", tmp_path / "side")
    side = Repo(tmp_path / "side", init=False)
    side.env = trusted.env
    assert not findings(side)
    shutil.rmtree(trusted.path / ".codex")
    assert "worktree:" in findings(side)


def test_a_package_below_another_install(repo, template):
    assert "monorepo:" in findings(
        Repo(repo.path / "web", init=False).install(template)
    )


def test_fixes_name_our_answers_file_beside_another_templates(make):
    repo = make({".copier-answers.yml": "_src_path: gh:other/template\n"}).write(
        {".codex/hooks.json": "{"}
    )
    assert (
        "`copier recopy -a .copier-answers.codex-hooks.yml --overwrite`"
        in repo.checks("doctor").stdout
    )


def test_a_symlinked_path_under_which_codex_skips_the_hooks(trusted, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(trusted.path)
    said = sh(
        f"cd {link} && python3 .codex/hooks/checks.py doctor",
        env=trusted.env,
        check=False,
    )
    assert f"{link} is a symlinked path" in said.stdout
    assert said.returncode == 1


def test_a_codex_that_is_too_old(trusted, tmp_path):
    old = f'[ "$1" = --version ] && echo codex-cli 0.140.0 || exec {shutil.which("codex")} "$@"'
    trusted.env["PATH"] = (
        f"{program(tmp_path / 'bin/codex', old).parent}:{os.environ['PATH']}"
    )
    assert "0.140.0 is too old" in findings(trusted)


def test_a_step_that_cannot_run_is_named(make):
    repo = make(lint_command="ruff check . && absent-linter")
    assert "step `absent-linter`) cannot run" in findings(repo)
