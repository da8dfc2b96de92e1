"""Slow lint, and baselines that are old, overtaken or missing."""

import contextlib
import os
import signal
import time

import pytest

from support.gate import DEBT, RUFF, only


@pytest.fixture
def counted(make, tmp_path):
    repo = make(
        {**RUFF, "debt.py": DEBT},
        lint_command=f"nice >> {tmp_path}/runs && ruff check .",
    )
    repo.runs = lambda: (tmp_path / "runs").read_text().split()
    return repo


def test_conversations_share_a_baseline_which_outlasts_a_commit(counted):
    counted.turn({})
    counted.session = "another"
    counted.turn({})
    counted.turn({"a.py": "x = 1\n"})
    counted.commit().turn({})
    background, at_stop = map(int, counted.runs())
    assert background > at_stop  # and it ran at a low priority


def test_a_lint_known_to_time_out_is_not_started_in_the_background(make, tmp_path):
    repo = make(lint_command=f"echo >> {tmp_path}/runs && sleep 60", lint_timeout=2)
    for number in range(3):
        repo.write({"mine.txt": str(number)}).turn({})
    assert (tmp_path / "runs").read_text() == "\n"


@pytest.fixture
def slow(make, tmp_path):
    """A project whose lint reads its files only once the test lets it go on."""
    wait = f"echo >> {tmp_path}/up; until [ -e {tmp_path}/go ]; do sleep 0.05; done; ruff check ."
    repo = make({**RUFF, "debt.py": DEBT}, lint_command=wait)
    repo.release = (tmp_path / "go").touch

    @contextlib.contextmanager
    def held():
        for name in ("up", "go"):
            (tmp_path / name).unlink(missing_ok=True)
        repo.prompt(baseline=False)
        with repo.start("UserPromptSubmit", background=True) as process:
            process.stdin.write(repo.payload("UserPromptSubmit"))
            process.stdin.close()
            while not (tmp_path / "up").exists() and process.poll() is None:
                time.sleep(0.02)
            try:
                yield process
            finally:
                repo.release()

    repo.held = held
    return repo


EDITS = {
    "a shifted problem": (f"# note\n{DEBT}", ""),
    "an edited offending line": (DEBT.replace("a == None", "a.b == None  # why"), ""),
    "a new line": (f"{DEBT}\n\nprint(missing)\n", "`missing`"),
    "a twin": (DEBT.replace("return a\n", "return a.b == None\n"), "debt.py:10:19"),
    "a replaced problem": (DEBT.replace("import os", "import re"), "`re`"),
    "a removed definition": (
        DEBT.replace("def g(a)", "def g(b)"),
        "Undefined name `a`",
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_when_the_edit_overtakes_the_only_baseline_the_diff_settles_it(slow, edit):
    text, expected = EDITS[edit]
    with slow.held():
        slow.write({".git/codex-hooks/lint-is-slow": ""}).edit({"debt.py": text})
    reason = slow.stop().block
    assert bool(reason) == bool(expected)
    assert expected in reason
    assert "`os`" not in reason


def test_a_removed_use_is_traced_with_no_baseline_at_all(make):
    repo = make({**RUFF, "a.py": "import os\nimport sys\n\nprint(sys)\n"})
    only(
        repo.turn({"a.py": "import os\nimport sys\n\nprint(1)\n"}, baseline=False),
        "`sys`",
    )


def test_an_older_baseline_and_the_diff_tell_a_save_from_an_edit(slow):
    slow.release()
    slow.turn({})
    saved = f"{DEBT}\n\nprint(typed)\n"
    slow.write({"debt.py": saved, "new.py": "import json\n"}).commit()
    with slow.held():
        slow.write({".git/codex-hooks/lint-is-slow": ""})
        slow.edit({"debt.py": f"{saved}print(missing)\n"})
    reason = slow.stop().block
    assert reason.count("\ndebt.py:") == 1
    assert "`missing`" in reason
    assert "new.py" not in reason


def test_only_the_first_edit_waits_and_never_for_a_lint_known_to_be_slow(slow):
    def waits(command):
        slow.shell(command)
        return slow.log()[-1]["duration_ms"] >= 1900  # the wait is a fixed two seconds

    with slow.held():
        assert not waits("cat debt.py")
        assert waits("sed -i s/a/b/ debt.py")
        assert not waits("sed -i s/a/b/ debt.py")
    slow.stop()
    slow.write({"mine.py": ""})
    with slow.held():
        assert not waits("sed -i s/a/b/ debt.py")


def test_one_background_run_for_each_checkout(slow, tmp_path):
    with slow.held():
        slow.session = "another"
        slow.prompt()
        assert (tmp_path / "up").read_text() == "\n"


def test_a_killed_baseline_holds_nothing_up(slow):
    with slow.held() as process:
        os.killpg(process.pid, signal.SIGKILL)
    only(slow.edit({"app.py": "import sys\n"}).stop(), "`sys`")


CRASHES = {
    "ruff check .": ("ruff.toml", 'required-version = "==0.0.1"', "", "0.0.1"),
    "eslint .": (
        "eslint.config.mjs",
        'import a from "absent-plugin"; export default [a];',
        'export default [{ rules: { "no-debugger": 2 } }];',
        "absent-plugin",
    ),
    "python3 tool.py": (
        "tool.py",
        "raise OSError('no cache here')",
        "import os; os._exit(bool(os.system('ruff check debt.py')))",
        "no cache here",
    ),
}


@pytest.mark.parametrize("command", CRASHES)
def test_a_crash_is_never_debt_or_a_baseline_unless_the_turn_caused_it(make, command):
    name, broken, mended, cause = CRASHES[command]
    repo = make(
        {name: broken, "debt.py": DEBT, "debt.js": "debugger;\n"}, lint_command=command
    )
    reply = repo.turn({"a.txt": ""})
    assert not reply.block
    assert "could not run" in reply.user
    assert cause in reply.user
    assert not repo.turn({name: mended}).block
    assert cause in repo.turn({name: broken}).block


def test_new_tools_make_a_new_baseline(make):
    repo = make({".gitignore": ".venv\n", "a.py": "x = 1\n"}, lint_command="linter")
    for exit_code in (0, 1):
        linter = repo.path / ".venv/bin/linter"
        repo.write(
            {
                linter: f"#!/bin/sh\n[ {exit_code} = 0 ] || echo a.py:1:1: a new rule; exit {exit_code}"
            }
        )
        linter.chmod(0o755)
        repo.turn({})
    assert "already failing" in repo.turn({"b.py": ""}).user
