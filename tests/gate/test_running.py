"""When the gate runs a command, and how."""

import os
import shutil
import signal
import sys
import time
import uuid

import pytest

from support.repo import Repo
from support.tools import path_without, sh, survivors

BAD = {"app.py": "x = missing\n"}


def test_a_question_runs_no_linter_and_says_nothing(make, tmp_path):
    repo = make(lint_command=f"touch {tmp_path}/ran; exit 1").write(
        {"dirty.txt": "the developer's"}
    )
    assert not repo.turn({}, baseline=False).raw
    repo.prompt(baseline=False)
    assert (
        not repo.commit().stop().raw
    )  # committing the developer's work changes no content
    assert not (tmp_path / "ran").exists()
    assert repo.log()[-1]["status"] == "skipped"


def test_blocks_once_then_passes(repo):
    reason = repo.turn(BAD).block
    assert "ruff check" in reason
    assert "app.py:1:5: F821" in reason
    assert "smallest fix" in reason
    assert "suppress" in reason
    assert not repo.edit({"app.py": "x = 2\n"}).stop(retry=True).raw
    assert [entry["status"] for entry in repo.log() if entry["event"] == "Stop"] == [
        "blocked",
        "passed",
    ]


def test_tells_the_user_what_remains_after_the_retry(repo):
    repo.turn(BAD)
    reply = repo.stop(retry=True)
    assert not reply.block
    assert "F821" in reply.user
    assert repo.log()[-1]["status"] == "warning"


def test_an_edit_that_was_committed_counts_from_a_subfolder_too(repo):
    repo.commit({"docs/a.txt": ""}).prompt()
    assert "F821" in repo.edit(BAD).commit().stop(launch_in="docs").block


def test_editing_an_already_dirty_file_counts(repo):
    assert "F821" in repo.write({"app.py": "x = 1234567\n"}).turn(BAD).block


def test_the_reason_is_bounded(repo):
    reason = repo.turn({"說明.py": "".join(f"x = 名{n}\n" for n in range(2000))}).block
    assert len(reason.encode()) <= 4000
    assert " more\n" in reason


def test_the_projects_own_ruff_comes_first_with_a_plain_environment(repo):
    repo.commit({".gitignore": ".venv"}).env = {"FORCE_COLOR": "1"}
    repo.write(
        {
            ".venv/bin/ruff": '#!/bin/sh\necho "own CI=$CI colour=$FORCE_COLOR stdin=$(cat)."; exit 1\n'
        }
    )
    (repo.path / ".venv/bin/ruff").chmod(0o755)
    assert "own CI=1 colour= stdin=." in repo.turn(BAD, baseline=False).user


@pytest.mark.parametrize("tool", ["npm", "pnpm"])
def test_eslint(make, tool):
    repo = make({"a.js": "export const a = 1;\n"}, lint=tool).node_project()
    reason = repo.turn({"a.js": "debugger;\n"}).block
    assert f"`{tool} run lint`" in reason
    assert "no-debugger" in reason
    assert str(repo.path) not in reason
    assert not repo.edit({"a.js": "export const a = 2;\n"}).stop(retry=True).raw


@pytest.mark.parametrize(
    ("answers", "files", "remedy"),
    [
        ({"lint": "npm"}, {}, 'with a "lint" script'),
        ({"lint": "npm"}, {"package.json": {"scripts": {}}}, 'with a "lint" script'),
        (
            {"lint": "npm"},
            {"package.json": {"scripts": {"lint": "absent-linter"}}},
            "Install it",
        ),
        (
            {"lint": "pnpm"},
            {
                "package.json": {
                    "scripts": {"lint": "eslint"},
                    "dependencies": {"a": "1"},
                }
            },
            "pnpm install",
        ),
        ({"lint_command": "absent-linter ."}, {}, "Install it"),
        ({"lint_command": "python3 -m absent_linter"}, {}, "Install it"),
        (
            {"lint_command": "npm run absent"},
            {"package.json": {}},
            "Missing script",
        ),
        ({"lint_command": "sleep 60", "lint_timeout": 2}, {}, "codex_lint_timeout"),
    ],
)
def test_could_not_run_goes_to_the_user(make, answers, files, remedy):
    repo = make(files, **answers)
    reply = repo.turn(BAD)
    assert not reply.block
    assert "could not run" in reply.user
    assert remedy in reply.user
    assert repo.log()[-1]["status"] == "warning"
    assert repo.git("status", "--porcelain", "--ignored", ":!.codex") == "?? app.py\n"


def test_no_ruff(repo, tmp_path):
    (tmp_path / "python3").symlink_to(sys.executable)
    repo.env = {"PATH": f"{tmp_path}:{path_without('ruff')}"}
    assert "ruff was not found" in repo.turn(BAD).user


@pytest.mark.parametrize(
    "script", ["eslint --fix --rule 'semi: error' a.js", "prettier --write a.js"]
)
def test_a_lint_script_runs_without_its_fix_flag(make, script):
    repo = make({"a.js": "export const a = 1;\n"}, lint="npm").node_project(script)
    assert "a.js" in repo.turn({"a.js": "export const a = 2\n"}).block
    assert repo.read("a.js") == "export const a = 2\n"


def test_a_project_that_breaks_the_sandbox_is_not_run_outside_it(
    make, outside, tmp_path
):
    real = shutil.which("codex")
    Repo(tmp_path / "bin", init=False).write(
        {
            "codex": f'#!/bin/sh\ncase "$*" in *{outside}*) exit 1;; esac\nexec {real} "$@"\n'
        }
    )
    (tmp_path / "bin/codex").chmod(0o755)
    repo = make(lint_command=f"touch {outside}/escaped")
    repo.env = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    assert "did not start" in repo.turn(BAD, baseline=False).user
    assert not list(outside.iterdir())


@pytest.mark.parametrize("broken", [False, True])
def test_without_a_sandbox_it_runs_plainly_and_says_so_once(repo, tmp_path, broken):
    if broken:
        (tmp_path / "codex").symlink_to(shutil.which("false"))
    repo.env = {"PATH": f"{tmp_path}:{path_without('codex')}"}
    reply = repo.turn(BAD)
    assert "F821" in reply.block
    assert "no working sandbox" in reply.user
    assert not repo.edit({"app.py": "x = 2\n"}).stop(retry=True).raw


@pytest.mark.parametrize("sandboxed", [True, False])
@pytest.mark.parametrize("ending", ["exits", "deadline", "killed"])
def test_no_process_is_left(make, tmp_path, sandboxed, ending):
    mark = uuid.uuid4().hex
    child = f"python3 -c 'import time; time.sleep(60)' {mark}"
    line = f"{child} & touch {tmp_path}/up; echo a.py:1:1: bad; " + (
        "exit 1" if ending == "exits" else child
    )
    repo = make(
        lint_command=line, lint_timeout=4 if ending == "deadline" else 120
    ).write({"a.py": ""})
    repo.env = {} if sandboxed else {"PATH": path_without("codex")}
    if ending == "killed":
        with repo.start("Stop") as hook:
            hook.stdin.write(repo.payload("Stop"))
            hook.stdin.close()
            while not (tmp_path / "up").exists() and hook.poll() is None:
                time.sleep(0.05)
            os.killpg(hook.pid, signal.SIGKILL)
    else:
        assert ("a.py:1" if ending == "exits" else "timed out") in repo.stop().raw
    assert (tmp_path / "up").exists()
    assert not survivors(mark, seconds=3)
    assert {path.name for path in repo.path.iterdir()} == {
        ".codex",
        ".copier-answers.yml",
        ".git",
        "a.py",
    }


@pytest.mark.parametrize(
    "line",
    ["a.py:1:1: E1 something is wrong here", "x" * 5000, "y"],
    ids=["located", "long", "short"],
)
def test_200_mb_of_output_stays_under_60_mb(make, line):
    repo = make(lint_command=f"yes '{line}' | head -c 200000000; exit 1").write(
        {"a.py": ""}
    )
    measure = "import os,sys;sys.path.append('.codex/hooks');import checks;os._exit=lambda _:0;checks.main();"
    peak = "print(next(l for l in open('/proc/self/status') if 'HWM' in l).split()[1])"
    answer, kilobytes = sh(
        sys.executable,
        "-c",
        measure + peak,
        cwd=repo.path,
        input=repo.payload("Stop").decode(),
    ).stdout.splitlines()
    assert line[:20] in answer
    assert int(kilobytes) < 60_000


def test_odd_bytes_do_not_cost_the_verdict(make):
    repo = make(
        lint_command=r"printf '\033[31ma.py:1:1: caf\351 \000bad\033[0m\r\n'; exit 1"
    )
    assert "a.py:1:1: caf\ufffd bad" in repo.turn({"a.py": "x"}, baseline=False).block


def test_by_hand(repo):
    assert (repo.checks("lint").returncode, "passed" in repo.checks("lint").stdout) == (
        0,
        True,
    )
    done = repo.write(BAD).checks("lint")
    assert done.returncode == 1
    assert "F821" in done.stdout


def test_could_not_run_is_not_passed_whatever_the_output_says(make):
    repo = make(lint_command="echo 2 passed; exit 127")
    assert "could not run" in repo.turn(BAD).user
    assert repo.log()[-1]["status"] == "warning"


def test_a_silent_failure_is_described(make):
    assert (
        "printed nothing, and exited with 3"
        in make(lint_command="[ ! -e app.py ] || exit 3").turn(BAD).block
    )


def test_a_custom_command_reaches_the_shell_unchanged(make, tmp_path):
    text = r"""{{ x }} {% if %} 100% \n \\ 專案 "q" $HOME `x` #"""
    repo = make(lint_command=f"printf '%s' '{text}' > {tmp_path}/out.txt")
    repo.turn(BAD, baseline=False)
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == text


def test_a_crash_in_the_background_is_logged_and_the_doctor_shows_it(repo):
    repo.append(".codex/hooks/codex_hooks/gate/background.py", "\n1 / 0\n")
    repo.prompt()
    assert repo.log()[-1]["event"] == "Background"
    assert "background lint crashed" in repo.checks("doctor", "--no-lint").stdout
    assert "ZeroDivisionError" in repo.checks("log").stdout


def test_a_long_crash_is_told_from_its_error_on(make):
    crash = "seq 1000 1400; echo 'Error: no such plugin'; seq 2000 2400; exit 2"
    reply = make({"lint": crash}, lint_command="cat lint | sh").turn(BAD)
    assert "(Error: no such plugin 2000" in reply.user
