"""Whose change it is."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.gate import DEBT, RUFF, only
from support.repo import Repo

ERROR = {"app.py": "import sys\n"}
HALF_TYPED = {"mine.py": "x = half\n"}


@pytest.fixture
def repo(make):
    repo = make(
        {**RUFF, "debt.py": DEBT, "app.py": "x = 1\n", "mine.py": "", "c.txt": "1"}
    )
    repo.git("switch", "-c", "theirs")
    repo.commit({"theirs.py": "import json\n", "c.txt": "2"}).git("switch", "main")
    return repo


@pytest.mark.parametrize(
    "command",
    ["cat app.py | wc -l; git status; rg x; sed -n 1p app.py", "echo y = 2 > new.py"],
)
def test_a_save_while_codex_reads_or_writes_elsewhere_is_the_developers(repo, command):
    repo.prompt()
    repo.run(command, check=False).save(HALF_TYPED)
    assert "git-discard" in repo.shell("git restore mine.py").block
    reply = repo.stop()
    assert not reply.block
    assert "mine.py:1" in reply.user


def test_a_save_before_a_script_is_the_developers_and_the_scripts_error_is_not(repo):
    repo.prompt()
    reply = repo.save(HALF_TYPED).script("echo import sys > app.py").stop()
    only(reply, "`sys`")
    assert "half" not in reply.block


def test_in_a_file_that_both_changed_each_has_their_lines(repo):
    repo.prompt()
    repo.save(HALF_TYPED).edit({"mine.py": "x = half\ny = 2\n"})
    assert repo.shell("git restore mine.py").block
    assert not repo.stop().block
    repo.prompt()
    repo.save({"mine.py": "x = typed\n"})
    reason = repo.edit({"mine.py": "x = typed\ny = missing\n"}).stop().block
    assert "`missing`" in reason
    assert "typed" not in reason


def test_an_mcp_tool_can_write_anything(repo):
    repo.prompt()
    repo.hook("PreToolUse", tool_name="mcp__files__write_file", tool_input={})
    only(repo.write(ERROR).stop(), "`sys`")


@pytest.mark.parametrize("how", ["patch", "script"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "git switch -qc topic",
            "git commit -qam x && git switch -q main && git merge -q topic",
        ),
        ("true", "git commit -qam x && git switch -q theirs && git switch -q main"),
        (
            "true",
            "git commit -qa --fixup HEAD && git -c sequence.editor=: rebase -qi --autosquash --root",
        ),
        ("true", "git commit -qam x && git rebase -q theirs"),
        ("true", "git stash -q && git pull -q . theirs && git stash pop -q"),
        (
            "git -c sequence.editor='sed -i s/pick/edit/' rebase -qi --root",
            "git add -u && GIT_EDITOR=: git rebase --continue",
        ),
    ],
)
def test_an_error_stays_the_turns_whatever_git_did_afterwards(repo, before, after, how):
    repo.prompt()
    repo.run(before)
    if how == "patch":
        repo.edit(ERROR)
    else:
        repo.script("echo import sys > app.py")
    reply = repo.run(after).stop()
    only(reply, "`sys`")
    assert "`json`" not in reply.block


@pytest.mark.parametrize(
    "command",
    [
        "git switch theirs",
        "git checkout theirs",
        "git merge --no-commit --no-ff theirs",
        "git merge --squash theirs",
        "git pull --no-rebase . theirs",
        "git rebase theirs",
    ],
)
@pytest.mark.parametrize("conflict", [False, True])
def test_what_git_brings_is_not_the_turns(repo, command, conflict):
    repo.commit({"c.txt": "3"} if conflict else {}).prompt()
    repo.script("true").run(command, check=False)
    assert (repo.path / "theirs.py").exists()
    assert not repo.edit({"app.py": "x = 2\n"}).stop().block


def test_a_cherry_pick_is_the_turns_own(repo):
    repo.prompt()
    only(repo.run("git cherry-pick theirs").stop(), "`json`")


def test_what_a_submodule_update_brings_is_not_the_turns(repo, tmp_path):
    inner = Repo(tmp_path / "inner").commit({"lib.py": "y = 1\n"})
    repo.git("submodule", "add", inner.path, "sub")
    inner.commit({"lib.py": "import json\n"})
    repo.commit().prompt()
    reply = repo.script("true").run("git submodule update --remote").stop()
    assert not reply.block
    assert "sub/lib.py" in reply.user


@pytest.mark.parametrize("verb", ["pop", "apply"])
def test_what_a_stash_brings_is_the_developers(repo, verb):
    repo.write(HALF_TYPED).git("stash")
    repo.prompt()
    assert repo.shell(f"git stash {verb} && git restore mine.py").block
    repo.run(f"git stash {verb}")
    assert "git-discard" in repo.shell("git restore mine.py").block
    assert not repo.stop().block


def test_parallel_edits_lose_no_record(repo):
    repo.prompt()
    files = [{f"new{number}.py": "import sys\n"} for number in range(48)]
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(repo.edit, files))
    repo.stop()
    assert repo.checks("undo").returncode == 0
    assert not repo.git("status", "--porcelain")


def test_a_subagent_that_outlives_its_parent_is_sent_back_once(repo):
    agent = {"agent_id": "child", "turn_id": "childs-turn"}
    repo.prompt()
    assert not repo.hook("SubagentStop", **agent).raw
    assert not repo.stop().raw
    repo.patch("*** Update File: app.py", **agent)
    only(repo.write(ERROR).hook("SubagentStop", **agent), "`sys`")
    assert (
        "Still failing"
        in repo.hook("SubagentStop", stop_hook_active=True, **agent).user
    )


@pytest.mark.parametrize("ending", ["interrupt", "crash", "steer"])
def test_an_unchecked_error_is_still_codexs_after_the_next_prompt(repo, ending):
    repo.prompt()
    repo.edit(ERROR).script("echo import re > made.py")
    if ending == "interrupt":
        repo.hook("Interrupt")
        repo.save(
            {**ERROR, "made.py": "import re\n", **HALF_TYPED}
        )  # the same bytes, and new ones
    if ending != "steer":
        repo.turn_id += "-next"
    for background in (False, True):
        repo.hook("UserPromptSubmit", prompt="also", background=background)
    reply = repo.stop()
    only(reply, "`sys`")
    assert "`re`" in reply.block
    assert "half" not in reply.block


def test_work_in_another_worktree_is_reported_as_unchecked(repo):
    repo.commit({".gitignore": ".worktrees\n"}).prompt()
    repo.run("git worktree add -q .worktrees/side")
    reply = repo.edit({".worktrees/side/app.py": "import sys\n"}).stop()
    assert '".worktrees/side"' in reply.user
    assert "not checked" in reply.user


@pytest.mark.parametrize("bring", ["git merge -q theirs", "git switch -q theirs"])
@pytest.mark.parametrize("line", ["y = 2", "y = absent"])
def test_an_edit_to_a_pulled_file_answers_for_its_own_lines(repo, bring, line):
    repo.prompt()
    repo.script("true").run(bring).script(f"echo '{line}' >> theirs.py")
    reply = repo.stop()
    assert ("absent" in reply.block) == ("absent" in line)
    assert "`json`" not in reply.block
    repo.checks("undo")
    assert repo.read("theirs.py") == "import json\n"


@pytest.mark.parametrize("line", ["y = 2", "y = absent"])
def test_an_edit_to_an_unstashed_file_answers_for_its_own_lines(repo, line):
    repo.write(HALF_TYPED).git("stash")
    repo.prompt()
    reply = repo.run("git stash pop").script(f"echo '{line}' >> mine.py").stop()
    assert ("absent" in reply.block) == ("absent" in line)
    assert "half" not in reply.block


def test_a_save_outside_lint_when_is_not_the_next_turns(repo):
    repo.commit({".codex/checks.json": {"lint_when": ["src/**"]}})
    repo.turn({"src/a.py": "x = 1\n"})
    assert not repo.save(HALF_TYPED).turn({"src/b.py": "x = 1\n"}).block


def test_without_a_baseline_a_name_dropped_from_an_import_list_is_traced(repo):
    text = "from os import (\n    sep,\n    name,\n)\n\nprint(sep, name)\n"
    repo.commit({"app.py": text})
    reply = repo.turn({"app.py": text.replace("    sep,\n", "")}, baseline=False)
    only(reply, "`sep`")
