"""The launch commands, under real shells."""

import json
import os
import shutil
import sys

import pytest

from support.keys import token
from support.repo import Repo
from support.tools import WINDOWS, conda, program, sh

AWKWARD = "it's 專案 a&b (x) [1] $y %z%"
SHELLS = (
    ["pwsh"]
    if WINDOWS
    else ["sh", "bash", "pwsh as the login shell", "pwsh", "pwsh without py"]
)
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

    def launch(handler, cwd, first=()):
        if request.param == "pwsh as the login shell":
            command = [
                conda("programs", "pwsh"),
                "-NoProfile",
                "-Command",
                handler["command"],
            ]
        elif request.param.startswith("pwsh"):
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
        return sh(
            *command,
            cwd=cwd,
            check=False,
            input=payload,
            env={"PATH": os.pathsep.join([*map(str, first), path])},
        )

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
    repo.write({".codex/hooks/codex_hooks/entry.py": "raise SystemExit(2)"})
    assert launch(handler, repo.path).returncode == 1
    repo.write({".codex/hooks/codex_hooks/launch.sh": "<<<<<<< before updating"})
    assert launch(handler, repo.path).returncode == 1
    shutil.rmtree(repo.path / ".codex/hooks")
    missing = launch(handler, repo.path)
    assert missing.returncode == 1
    assert "codex_hooks" in missing.stderr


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


@pytest.mark.skipif(WINDOWS, reason="the stand-ins are shell scripts")
def test_a_python_in_the_work_tree_is_never_started(repo, launch, tmp_path):
    for name in ("python3", "python", "py"):
        program(repo.path / ".venv/bin" / name, f"touch {tmp_path}/escaped")
    first = [repo.path / ".venv/bin", "."]
    assert "main" in context(launch(repo.handler("SessionStart"), repo.path, first))
    assert not (tmp_path / "escaped").exists()


@pytest.mark.skipif(WINDOWS, reason="launch.sh is for other systems")
def test_links_into_the_work_tree_and_a_python_that_is_too_old_are_passed_over(
    repo, tmp_path
):
    program(tmp_path / "planted/python3", f"touch {tmp_path}/escaped")
    program(repo.path / "bin/python3", f"touch {tmp_path}/escaped")
    (repo.path / "out").symlink_to(tmp_path / "planted")
    (tmp_path / "in").symlink_to(repo.path / "bin")
    (tmp_path / "project").symlink_to(repo.path)
    (tmp_path / "versioned").mkdir()
    (tmp_path / "versioned/python3.11").symlink_to(sys.executable)
    too_old = conda("python-too-old", "python3").parent
    folders = [
        repo.path / "out",
        tmp_path / "in",
        tmp_path / "project/out",
        too_old,
        tmp_path / "versioned",
    ]
    repo.prefix = hiding_system_pythons()
    repo.env = {"PATH": os.pathsep.join([*map(str, folders), "/usr/bin"])}
    assert "main" in repo.hook("SessionStart").context
    assert not (tmp_path / "escaped").exists()


def hiding_system_pythons():
    hide = 'for p in /usr/bin/python3 /usr/local/bin/python3; do [ ! -e $p ] || mount --bind /dev/null $p; done; exec "$@"'
    return [
        shutil.which("unshare"),
        "--map-root-user",
        "--mount",
        "/bin/sh",
        "-c",
        hide,
        "sh",
    ]


def test_a_module_left_from_an_earlier_release_does_not_hide_its_package(repo):
    repo.write({".codex/hooks/codex_hooks/core/secrets.py": "raise SystemExit(1)\n"})
    assert repo.hook("UserPromptSubmit", prompt=token()).block
