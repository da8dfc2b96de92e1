import json
import sys

import pytest

from support import rig
from support.lifecycle import commands, copy, release, update
from support.repo import Repo, snapshot_template
from support.tools import ROOT, sh

WIRING = "template/_handlers.jinja"
NEW_EVENT = (
    WIRING,
    "{{- add('Stop',",
    "{{- add('PreCompact', 5, 'New') -}}\n{{- add('Stop',",
)
NEW_QUESTION = (
    "copier.yml",
    "# Questions\n",
    "# Questions\n\ncodex_new:\n  type: int\n  default: 3\n",
)
CUSTOM = [
    "-d",
    "codex_lint=custom",
    "-d",
    r"""codex_lint_command=lint '{{ x }}' "{% y" 50% \n 專案""",
]


def test_an_updated_repository_equals_a_fresh_copy(host, released, tmp_path):
    team = {".codex/checks.json": '{"rules": []}'}
    copy(host, released.path, *CUSTOM)
    released.git("rm", "template/.codex/hooks/codex_hooks/events/ping.py")
    release(released, "v2.0.0", [NEW_EVENT, NEW_QUESTION])
    update(host.commit(team))
    fresh = Repo(tmp_path / "fresh").commit({"app.py": "x = 1\n", **team})
    copy(fresh, released.path, *CUSTOM)
    assert host.files() == fresh.files()
    assert "PreCompact" in commands(host)


def test_handlers_added_by_hand_survive_a_new_event(host, released):
    copy(host, released.path)
    hooks = json.loads(host.read(".codex/hooks.json"))
    hooks["hooks"]["Stop"].append({"hooks": [{"command": "after", "type": "command"}]})
    hooks["hooks"]["SessionStart"][0]["hooks"].append(
        {"command": "beside", "type": "command"}
    )
    host.commit({".codex/hooks.json": json.dumps(hooks, indent=2) + "\n"})
    before = commands(host)
    release(released, "v2.0.0", [NEW_EVENT])
    update(host, "-d", "codex_lint_timeout=300")
    assert commands(host) == {**before, "PreCompact": ["ours"]}
    assert host.handler("Stop")["timeout"] == 300


def test_new_code_and_settings_leave_the_hooks_trusted(host, released):
    copy(host, released.path)
    wiring = host.commit().read(".codex/hooks.json")
    rule = '"rules": [{"on": "command", "match": "helm", "do": "deny"}]'
    with rig.session(host.path) as (cwd, env, _):
        release(
            released,
            "v1.1.0",
            [("template/.codex/hooks/settings.json.jinja", '"rules": []', rule)],
        )
        update(host, "-d", "codex_lint=npm")
        assert [hook["trustStatus"] for hook in rig.listing(cwd, env)["hooks"]] == [
            "trusted"
        ] * 7
    assert host.read(".codex/hooks.json") == wiring
    assert host.shell("helm install").block


def test_the_doctor_catches_the_conflict_that_copier_does_not(host, released):
    copy(host, released.path)
    host.append(".codex/hooks/README.md", "Our line.\n")
    released.append("template/.codex/hooks/README.md.jinja", "Their line.\n")
    release(released, "v1.1.0")
    update(host.commit())
    done = host.checks("doctor", "--no-lint")
    assert done.returncode == 1
    assert 'conflict in ".codex/hooks/README.md"' in done.stdout


FIRST_RELEASE = "4e8ad9f"
FIRST_CHECKPOINTS = "57414e5"
OLD_ANSWERS = {
    "npm": [],
    "pnpm": ["-d", "codex_guards=[]"],
    "ruff": [
        "-d",
        "codex_guards=[secrets, commands, approvals, output]",
        "-d",
        "codex_os=[linux]",
    ],
    "custom": [
        "-d",
        "codex_lint_command=ruff check app.py",
        "-d",
        "codex_hook_timeout=7",
    ],
}


def template_at(commit, tmp_path):
    source = Repo(tmp_path / "source")
    sh(f"git archive {commit} copier.yml template | tar xC {source.path}", cwd=ROOT)
    source.commit().git("tag", "v1.0.0")
    return source


def release_todays(source):
    source.git("rm", "-rq", ".")
    Repo(snapshot_template(source.path)).commit().git("tag", "v2.0.0")


@pytest.mark.parametrize("lint", OLD_ANSWERS)
def test_the_upgrade_from_the_first_release(host, tmp_path, lint):
    source = template_at(FIRST_RELEASE, tmp_path)
    kept = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "kept"}]}]}}
    files = {
        "package.json": {"scripts": {"lint": "ruff check app.py"}},
        ".codex/checks.json": {
            "rules": [{"on": "command", "match": "helm", "do": "deny"}]
        },
    }
    answers = ["-d", f"codex_lint={lint}", *OLD_ANSWERS[lint]]
    copy(
        host.commit({**files, ".codex/hooks.json": kept}),
        source.path,
        "--overwrite",
        *answers,
    )
    hooks = json.loads(host.read(".codex/hooks.json"))
    hooks["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "later"}]})
    host.commit({".codex/hooks.json": hooks})
    for event in ("UserPromptSubmit", "Stop"):  # leave a log and state of that version
        payload = host.payload(event, prompt="go").decode()
        sh(sys.executable, ".codex/hooks/checks.py", cwd=host.path, input=payload)
    old_settings = json.loads(host.read(".codex/hooks/settings.json"))
    release_todays(source)

    update(host)
    assert not host.git("diff", "--name-only", "--diff-filter=U")
    assert commands(host)["Stop"] == ["kept", "ours", "later"]
    assert json.loads(host.read(".codex/hooks/settings.json")) == old_settings
    fresh = Repo(tmp_path / "fresh").commit({"app.py": "x = 1\n", **files})
    copy(fresh, source.path, *answers, "-d", f"codex_guards={old_settings['guards']}")
    different = host.files().items() ^ fresh.files().items()
    assert {name for name, _ in different} == {".codex/hooks.json"}
    assert "the turn changed nothing" in host.checks("log").stdout
    assert json.loads(host.checks("report", "--json").stdout)["turns"] == 1
    assert "F401" in host.commit().turn({"app.py": "import os\n"}).block


def test_a_turn_from_before_an_update_can_be_undone(host, tmp_path):
    source = template_at(FIRST_CHECKPOINTS, tmp_path)
    copy(host, source.path, "-d", "codex_lint=ruff")
    wiring = host.commit().read(".codex/hooks.json")
    host.write({"notes.txt": "mine"}).turn({"notes.txt": None})
    release_todays(source)
    update(host)
    assert host.read(".codex/hooks.json") == wiring
    host.commit().checks("undo")
    assert host.read("notes.txt") == "mine"
    assert "F401" in host.turn({"app.py": "import os\n"}).block


def test_moving_to_a_fork(host, released, tmp_path):
    copy(host, released.path)
    sh("git", "clone", "-q", released.path, tmp_path / "fork")
    fork = Repo(tmp_path / "fork", init=False)
    rules = '{"rules": [{"on": "command", "match": "helm", "do": "deny"}]}'
    release(fork, "v2.1.0", [("template/.codex/hooks/organisation.json", "{}", rules)])
    (answers,) = host.path.glob(".copier-answers*.yml")
    moved = answers.read_text().replace(str(released.path), str(fork.path))
    update(host.commit({answers.name: moved}))
    assert "[organisation command rule" in host.shell("helm install").block
