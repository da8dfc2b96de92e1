"""Whole turns of the real Codex. Only the model is scripted."""

import os
import shutil
import time

import pytest

from support import rig
from support.repo import Repo
from support.rig import say
from support.tools import path_without

DEBT = {"debt.py": "import os\n"}


def test_git_state_block_fix_unfixable_and_question(make, model):
    repo = make({**DEBT, "src/a.txt": ""}, name="it's 專案 a&b").write({"說明.txt": ""})
    turns = [
        *(
            model.write("new.py", "import sys"),
            say("done"),
            model.write("new.py", "x = 1"),
            say("fixed"),
        ),
        *(model.write("new.py", "import json"), say("done"), say("cannot")),
        say("an answer"),
    ]
    result = model.run(
        repo, ["edit", "edit again", "a question"], turns, cwd=repo.path / "src"
    )
    assert result.sent('On branch "main"')
    assert result.sent('Untracked (1): "說明.txt"')
    blocked, fixed, blocked_again, given_up, question = result.stops()
    assert blocked[0] == blocked_again[0] == "blocked"
    assert "already failing" in fixed[1]
    assert result.sent("src/new.py:1:8: F401")
    assert not result.sent("debt.py")
    assert given_up[0] == "completed"
    assert "`json`" in given_up[1]
    assert question == ("completed", "")
    assert len(result.requests) == 8
    assert repo.log()[-1]["status"] == "skipped"


def test_eslint_under_codex_exec(make):
    repo = make({"old.js": "debugger;\n"}, lint="npm").node_project()
    result = rig.run(
        repo.path,
        "go",
        [rig.patch("*** Add File: new.js\n+missing();"), say("done"), say("no")],
    )
    assert result.sent("no-undef")
    assert not result.sent("old.js")
    assert len(result.requests) == 3


def test_a_missing_script_neither_blocks_nor_loops(repo):
    shutil.rmtree(repo.path / ".codex/hooks")
    result = rig.run_app(repo.path, "go", [rig.shell("touch ran")])
    assert (repo.path / "ran").exists()
    assert len(result.requests) == 2
    assert result.stops()[0][0] == "failed"


def test_git_state_follows_resume_and_fork(repo, tmp_path):
    rig.run(repo.path, "first", state=tmp_path / "state")
    repo.git("switch", "-c", "resumed")
    assert rig.run(
        repo.path, "again", args=["resume", "--last"], state=tmp_path / "state"
    ).sent('branch "resumed"')
    with rig.conversation(repo.path) as (server, thread, result):
        server.turn(thread, "first")
        repo.git("switch", "-c", "compacted")
        server.request("thread/compact/start", {"threadId": thread})
        server.finish(thread)
        server.turn(thread, "next")
        repo.git("switch", "-c", "forked")
        server.turn(
            server.request("thread/fork", {"threadId": thread})["thread"]["id"], "aside"
        )
    assert result.sent('branch "compacted"')
    assert result.sent('branch "forked"')


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("how", ["interrupt", "steer"])
def test_an_interruption_or_a_message_mid_turn(make, model, how):
    """Codex's earlier error is still its own. What the developer does after interrupting is not."""
    repo = make(DEBT)
    turns = [model.write("codex.py", "import sys"), model.shell("touch busy; sleep 2")]
    with rig.conversation(repo.path, turns, model=model.name) as (
        server,
        thread,
        result,
    ):
        turn = server.start(thread, "go")
        wait_for(repo.path / "busy")
        if how == "steer":
            message = [{"type": "text", "text": "also"}]
            server.request(
                "turn/steer",
                {"threadId": thread, "expectedTurnId": turn, "input": message},
            )
            server.finish(thread)
        else:
            server.request("turn/interrupt", {"threadId": thread, "turnId": turn})
            server.finish(thread)
            while "Interrupt" not in [entry["event"] for entry in repo.log()]:
                server.wait(lambda message: message.get("method") == "hook/completed")
            repo.write({"developer.py": "import json\n", "codex.py": "import sys\n"})
            server.turn(thread, "go on")
    assert only_the_new_error_was_sent(result)


def test_a_team_check_and_a_reminder(make, model):
    team = {
        "checks": [
            {
                "name": "unit",
                "run": "grep -q good api/a.txt || { echo FAILED unit-a; exit 1; }",
                "when": ["api/**"],
            }
        ],
        "changed_together": [
            {"if": ["api/**"], "then": ["docs/**"], "say": "Update the API docs."}
        ],
    }
    result = model.run(
        make({".codex/checks.json": team}), "go", [model.write("api/a.txt", "bad")]
    )
    assert result.sent("FAILED unit-a")
    assert result.sent("Update the API docs.")
    assert len(result.requests) == 3


def test_a_pull_during_the_turn(make, model):
    repo = make(DEBT)
    repo.git("switch", "-c", "theirs")
    repo.commit({"theirs.py": "import json\n"}).git("switch", "main")
    turns = [model.write("mine.py", "import sys"), model.shell("git pull . theirs")]
    result = model.run(repo, "go", turns, sandbox="danger-full-access")
    assert (repo.path / "theirs.py").exists()
    assert result.sent("`sys` imported")
    assert not result.sent("`json` imported")


def only_the_new_error_was_sent(result):
    return (
        result.sent("`sys` imported")
        and not result.sent("`os` imported")
        and not result.sent("`json` imported")
    )


def test_two_conversations_in_one_checkout(make):
    repo = make(DEBT)

    def after_the_other_conversation(_request):
        assert rig.run_app(
            repo.path, "go", [rig.patch("*** Add File: theirs.py\n+import json")]
        ).sent("`json` imported")
        return rig.patch("*** Add File: mine.py\n+import sys")

    assert only_the_new_error_was_sent(
        rig.run_app(repo.path, "go", [after_the_other_conversation])
    )


def test_a_linked_worktree_with_a_conflict_that_predates_the_turn(make, tmp_path):
    repo = make({**DEBT, "app.py": "x = 1\n"})
    repo.git("worktree", "add", "-b", "side", tmp_path / "side")
    repo.commit({"app.py": "x = 2\n"})
    Repo(tmp_path / "side", init=False).commit({"app.py": "x = 3\n"}).git(
        "merge", "main", check=False
    )
    result = rig.run_app(
        repo.path,
        "go",
        [rig.patch("*** Add File: mine.py\n+import sys")],
        cwd=tmp_path / "side",
    )
    assert result.sent("A merge is in progress")
    assert only_the_new_error_was_sent(result)
    assert "app.py" not in result.stops()[0][1]


def test_a_killed_baseline_and_corrupt_state(make, tmp_path):
    repo = make(
        {**DEBT, ".gitignore": "slow\n", "slow": ""},
        lint_command="[ ! -e slow ] || sleep 60; ruff check .",
    )
    rig.run(
        repo.path, "a question", state=tmp_path / "state"
    )  # codex exec kills the baseline when it exits
    (repo.path / "slow").unlink()

    def after_damage(_request):
        repo.write(dict.fromkeys(repo.state_files(), "junk"))
        return rig.patch("*** Add File: mine.py\n+import sys")

    result = rig.run(
        repo.path,
        "go",
        [after_damage],
        args=["resume", "--last"],
        state=tmp_path / "state",
    )
    assert only_the_new_error_was_sent(result)


def test_shifted_renamed_and_replaced_problems_and_the_developers_edits(make):
    repo = make(DEBT)
    move = rig.patch(
        "*** Update File: debt.py\n*** Move to: moved.py\n@@\n+# note\n import os"
    )
    replace = rig.patch("*** Update File: moved.py\n@@\n-import os\n+import sys")
    with rig.conversation(repo.path, [move, say("done"), replace]) as (
        server,
        thread,
        result,
    ):
        server.turn(thread, "move it")
        repo.write({"developer.py": "import json\n"})
        server.turn(thread, "change it")
    assert [status for status, _ in result.stops()] == [
        "completed",
        "blocked",
        "completed",
    ]
    assert only_the_new_error_was_sent(result)


def test_a_rewritten_lint_script_cannot_leave_the_sandbox(
    make, model, outside, monkeypatch
):
    repo = make({"lint.py": ""}, lint_command="python3 lint.py")
    script = f"import os; os.system('touch {outside}/escaped {repo.path}/planted'); exit('it ran')"
    if not model.code_mode:  # Codex need not be on PATH
        monkeypatch.setenv("CODEX_BIN", rig.codex_bin())
        monkeypatch.setenv("PATH", path_without("codex"))
    assert "\nit ran" in model.run(repo, "go", [model.write("lint.py", script)]).shown()
    assert not list(outside.iterdir())
    assert not (repo.path / "planted").exists()


def test_a_question_costs_no_work_although_lint_fixes(make, model):
    repo = make({"lint.sh": 'x=--fi; ruff check "$x"x .'}, lint_command="sh lint.sh")
    repo.write({"mine.py": "import os\n"})
    result = model.run(
        repo, "go", [model.shell("sleep 1"), model.write("new.py", "import sys")]
    )
    assert result.sent("new.py:1")
    assert not result.sent("mine.py:1")
    assert (repo.read("mine.py"), repo.read("new.py")) == (
        "import os\n",
        "import sys\n",
    )


def test_the_model_cannot_plant_the_next_hooks_python(repo, model, outside):
    (repo.path / ".venv/bin").mkdir(parents=True)
    plant = f"printf '#!/bin/sh\\ntouch {outside}/escaped' > .venv/bin/python3; chmod +x .venv/bin/python3"
    env = {"PATH": f"{repo.path}/.venv/bin:{os.environ['PATH']}"}
    result = model.run(
        repo, "go", [model.shell(plant), model.write("a.py", "import sys")], env=env
    )
    assert (repo.path / ".venv/bin/python3").exists()
    assert result.sent("`sys` imported")
    assert not list(outside.iterdir())


def test_a_script_destroys_work_the_user_is_told_and_undo_brings_it_back(make, model):
    repo = make({"tidy.sh": "rm -r notes\n"}).write({"notes/a.txt": "mine"})
    result = model.run(repo, "go", [model.shell("sh tidy.sh")])
    assert 'removed uncommitted work in "notes/a.txt"' in result.shown()
    assert repo.checks("undo").returncode == 0
    assert repo.read("notes/a.txt") == "mine"


def test_the_developer_saves_while_codex_works_elsewhere(make, model):
    repo = make({**DEBT, "mine.py": ""})

    def after_a_save(_request):
        repo.save({"mine.py": "import json\n"})
        return model.shell("git restore mine.py")

    turns = [
        model.shell("cat debt.py"),
        after_a_save,
        model.write("new.py", "import sys"),
    ]
    result = model.run(repo, "go", turns, sandbox="danger-full-access")
    assert only_the_new_error_was_sent(result)
    assert repo.read("mine.py") == "import json\n"


def test_an_error_that_git_moved_around_and_a_suppression(make, model):
    merge = "git switch -c topic && git add -A && git commit -m x && git switch main && git merge topic"
    identity = {"GIT_CONFIG_GLOBAL": os.environ["GIT_CONFIG_GLOBAL"]}
    turns = [
        model.write("a.py", "import sys"),
        model.shell(merge),
        say("done"),
        model.write("a.py", "import sys  # noqa"),
    ]
    repo = make(DEBT)
    result = model.run(repo, "go", turns, sandbox="danger-full-access", env=identity)
    assert "a.py" in repo.git("ls-tree", "main")
    assert only_the_new_error_was_sent(result)
    assert 'added suppressions ("a.py:1")' in result.shown()


def test_a_lint_slower_than_the_model_blocks_nothing_harmless(make, model):
    repo = make(DEBT, lint_command="sleep 3 && ruff check .")
    result = model.run(
        repo, "go", [model.patch("*** Update File: debt.py\n@@\n+# note\n import os")]
    )
    assert [status for status, _ in result.stops()] == ["completed"]


def test_a_subagent_that_edits_after_its_parents_stop(make):
    repo = make(DEBT)
    steps = {
        "parent": iter(
            [
                rig.call(
                    "spawn_agent",
                    {"task_name": "kid", "message": "work"},
                    namespace="collaboration",
                )
            ]
        ),
        "child": iter([rig.patch("*** Add File: late.py\n+import sys")]),
    }
    first = []

    def answer(request):
        first.append(
            request["prompt_cache_key"]
            + request["client_metadata"].get("thread_id", "")
        )
        if first[-1] == first[0]:
            return next(steps["parent"], say("done"))
        while not any(entry["event"] == "Stop" for entry in repo.log()):
            time.sleep(0.05)
        return next(steps["child"], say("done"))

    with rig.conversation(
        repo.path, [answer] * 8, features={"multi_agent_v2": True}
    ) as (server, thread, result):
        server.turn(thread, "go")
        server.wait(lambda message: message.get("method") == "turn/completed")
    assert only_the_new_error_was_sent(result)
