"""The launch commands, under real shells."""

import json
import os
import shutil
import sys

import pytest

from support.repo import Repo
from support.tools import WINDOWS, conda, sh

AWKWARD = "it's 專案 a&b (x) [1] $y %z%"
SHELLS = ["pwsh"] if WINDOWS else ["sh", "bash", "pwsh", "pwsh without py"]
# How Codex wraps commandWindows
TAIL = "\nif ($?) { exit 0 }\nif ($LASTEXITCODE) { exit $LASTEXITCODE }\nexit 1"


@pytest.fixture(params=SHELLS)
def launch(request, tmp_path):
    path = os.environ["PATH"]
    if request.param == "pwsh" and not WINDOWS:  # stands in for the py launcher
        Repo(tmp_path / "bin", init=False).write(
            {"py": f'#!/bin/sh\nshift\nexec "{sys.executable}" "$@"\n'}
        )
        (tmp_path / "bin/py").chmod(0o755)
        path = f"{tmp_path}/bin:{path}"

    def launch(handler, cwd):
        if request.param.startswith("pwsh"):
            command = [
                conda("programs", "pwsh"),
                "-NoProfile",
                "-Command",
                handler["commandWindows"] + TAIL,
            ]
        else:
            command = [request.param, "-c", handler["command"]]
        payload = json.dumps(
            {"hook_event_name": "SessionStart", "note": "說明"}, ensure_ascii=False
        )
        return sh(*command, cwd=cwd, check=False, input=payload, env={"PATH": path})

    return launch


def context(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_from_a_subfolder_of_an_awkward_path(make, launch):
    repo = make(
        {
            "src/json.py": "raise SystemExit(9)",
            "src/.codex/hooks/checks.py": "raise SystemExit(9)",
        },
        name=AWKWARD,
    )
    (
        repo.path / "src/.git"
    ).mkdir()  # as Codex's sandbox leaves it while a command runs
    repo.write({"說明.txt": ""})
    assert '"說明.txt"' in context(
        launch(repo.handler("SessionStart"), repo.path / "src")
    )


def test_in_a_worktree_a_package_and_without_git(repo, template, tmp_path, launch):
    repo.git("worktree", "add", "-b", "side", tmp_path / "side")
    package = Repo(Repo(tmp_path / "mono").path / "pkg/web", init=False).install(
        template
    )
    plain = Repo(tmp_path / "plain", init=False).install(template)
    handler = repo.handler("SessionStart")
    assert 'branch "side"' in context(launch(handler, tmp_path / "side"))
    assert '"pkg/"' in context(launch(handler, package.path))
    assert "could not be read" in context(launch(handler, plain.path))


def test_never_exits_2(repo, launch):
    handler = repo.handler("Stop")
    repo.write({".codex/hooks/checks.py": "raise SystemExit(2)"})
    assert launch(handler, repo.path).returncode == 1
    shutil.rmtree(repo.path / ".codex/hooks")
    missing = launch(handler, repo.path)
    assert missing.returncode == 1
    assert "No module named 'checks'" in missing.stderr


def test_the_script_by_hand_never_exits_2(repo):
    assert repo.checks("nonsense").returncode == 1
    assert (
        "Git state" in repo.checks(input='{"hook_event_name": "SessionStart"}').stdout
    )


def test_a_module_planted_in_a_subfolder_is_not_imported(repo, launch):
    repo.write(
        {
            f"sub/.codex/hooks/{name}.py": "raise SystemExit(9)"
            for name in ("msvcrt", "_posixsubprocess")
        }
    )
    assert "main" in context(launch(repo.handler("SessionStart"), repo.path / "sub"))
