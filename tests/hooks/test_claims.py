"""Which copy of the hooks answers an event."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from codex_hooks.core.project import Project
from codex_hooks.system import claims
from support.tools import sh

EVENTS = [f"call {number}" for number in range(1000)]


def copies(repo, count):
    found = [Project(str(repo.path / ".codex/hooks")) for _ in range(count)]
    for number, copy in enumerate(found[1:]):
        copy.hooks_dir = f"/plugin-{number}"
    return found


def test_a_lone_copy_answers_every_event_of_a_crowd(repo):
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(claims.is_ours, copies(repo, 1) * len(EVENTS), EVENTS))
    assert answers.count(False) == 0


def test_of_two_copies_exactly_one_answers_each_event(repo):
    both = copies(repo, 2)
    with ThreadPoolExecutor(2) as pool:
        answers = [sum(pool.map(claims.is_ours, both, [event] * 2)) for event in EVENTS]
    assert set(answers) == {1}


@pytest.mark.parametrize("count", [2, 3])
def test_an_event_that_comes_again_is_answered_again(repo, count):
    order = random.Random(0)
    everyone = copies(repo, count)
    for _ in range(2000):
        event = order.choice(EVENTS[:50])
        order.shuffle(everyone)
        assert sum(claims.is_ours(copy, event) for copy in everyone) >= 1


def test_a_copy_that_is_gone_does_not_keep_its_claim(repo, monkeypatch):
    ours, gone = copies(repo, 2)
    assert claims.is_ours(gone, "SessionStart")
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert claims.is_ours(ours, "SessionStart")


def test_a_copy_on_trial_does_not_silence_one_that_refuses(repo, template, tmp_path):
    plugin = tmp_path / "plugin"
    sh("cp", "-r", template / "template/.codex", plugin)
    (plugin / "hooks/organisation.json").write_text('{"trial": ["commands"]}')
    repo.env = {"CODEX_HOME": str(tmp_path)}
    trust = f'\n[projects."{repo.path}"]\ntrust_level = "trusted"\n'
    (tmp_path / "config.toml").write_text(trust)
    call = {"tool_name": "Bash", "tool_input": {"command": "git reset --hard"}}
    payload = repo.payload("PreToolUse", **call).decode()
    tried = sh(
        "python3",
        plugin / "hooks/checks.py",
        cwd=repo.path,
        input=payload,
        env=repo.env,
    )
    assert "On trial" in tried.stdout
    assert "[git-reset]" in repo.hook("PreToolUse", **call).block
