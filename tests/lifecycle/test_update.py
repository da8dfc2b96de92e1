import json

from support import rig
from support.lifecycle import commands, copy, release, update
from support.repo import Repo

WIRING = "template/.codex/hooks.json.jinja"
NEW_EVENT = (WIRING, "{{- add('Stop',", "{{- add('PreCompact', 5) -}}\n{{- add('Stop',")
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
        ] * 5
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
