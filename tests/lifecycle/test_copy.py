import json
import os

import pexpect
import pytest

from support.lifecycle import as_github, commands, copier, copy, release, update
from support.repo import Repo

THEIRS = "echo '{{ x }} 說明 😀'"
SEED = 'python3 "$(git rev-parse --show-toplevel)/.codex/hooks/checks.py"'
EXISTING = {
    "description": "Ours",
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": c} for c in (SEED, THEIRS)]}
        ],
        "SessionStart": [
            {"matcher": "startup", "hooks": [{"type": "command", "command": SEED}]}
        ],
        "SessionEnd": [
            {"hooks": [{"type": "command", "command": "python3 tools/checks.py"}]}
        ],
    },
}
MERGED = {
    "Interrupt": ["ours"],
    "PreToolUse": ["ours"],
    "SubagentStop": ["ours"],
    "SessionEnd": ["python3 tools/checks.py"],
    "SessionStart": ["ours"],
    "Stop": [THEIRS, "ours"],
    "UserPromptSubmit": ["ours", "ours"],
}


@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.parametrize("kind", ["gh", "bundle", "git+file", "relative"])
def test_copy_and_update_from_each_kind_of_source(
    host, released, tmp_path, kind, tagged
):
    def publish():
        if not tagged:
            released.git("tag", "-d", *released.git("tag").split())
        released.git("bundle", "create", tmp_path / "t.bundle", "--all")

    sources = {
        "gh": "gh:org/codex-hooks",
        "bundle": tmp_path / "t.bundle",
        "git+file": f"git+{released.path.as_uri()}",
        "relative": os.path.relpath(released.path, host.path),
    }
    publish()
    said = copy(host, sources[kind], env=as_github(released))
    assert "git commit" in said
    assert "/hooks" in said
    assert "doctor" in said
    assert host.git("status", "--porcelain") == "?? .codex/\n?? .copier-answers.yml\n"
    assert "_src_path: gh:" not in host.read(".copier-answers.yml")
    assert "_src_path: ." not in host.read(".copier-answers.yml")
    release(released, "v1.1.0")
    publish()
    assert "doctor" in update(host.commit(), env=as_github(released))
    assert host.read(".codex/hooks/checks.py").endswith("# v1.1.0\n")


def on_a_terminal(repo, *args):
    """Run Copier on a pty, taking every default. Return how many prompts there were."""
    child = pexpect.spawn(
        "copier",
        [str(arg) for arg in args],
        cwd=repo.path,
        timeout=60,
        encoding="utf-8",
    )
    prompts = [
        "Which lint",
        "Which systems",
        "Which guards",
        "each quick hook",
        "checks together",
        r"\(Y/n\)",
    ]
    seen = 0
    while (index := child.expect([*prompts, pexpect.EOF])) < len(prompts):
        del prompts[index]  # the screen is redrawn, so its text comes again
        child.send("\r")
        seen += 1
    child.close()
    assert child.exitstatus == 0, child.before
    return seen


@pytest.mark.parametrize("terminal", [True, False])
def test_existing_handlers_survive_and_ours_are_not_doubled(host, released, terminal):
    host.commit(
        {
            ".codex/hooks.json": b"\xef\xbb\xbf"
            + json.dumps(EXISTING, indent=4).replace("\n", "\r\n").encode()
        }
    )
    if terminal:
        assert on_a_terminal(host, "copy", released.path, ".") >= 6
    else:
        copy(host, released.path, "--overwrite")
    assert commands(host) == MERGED
    assert '"description": "Ours"' in host.read(".codex/hooks.json")
    release(released, "v1.1.0")
    on_a_terminal(host.commit(), "update") if terminal else update(host.commit())
    assert commands(host) == MERGED
    assert host.read(".codex/hooks/checks.py").endswith("# v1.1.0\n")


@pytest.mark.parametrize("answers_lost", [True, False])
def test_a_second_copy_keeps_handlers_added_since_the_first(
    host, released, answers_lost
):
    copy(host, released.path)
    hooks = json.loads(host.read(".codex/hooks.json"))
    hooks["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "later"}]})
    host.write({".codex/hooks.json": hooks})
    if answers_lost:
        (host.path / ".copier-answers.yml").unlink()
    copy(host, released.path, "--overwrite", "--quiet")
    assert commands(host)["Stop"] == ["ours", "later"]  # trust goes by position
    release(released, "v1.1.0")
    update(host.commit())
    assert commands(host)["Stop"] == ["ours", "later"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (json.dumps(EXISTING, indent="\t"), "spaces and not tabs"),
        ('{"hooks": {"Stop": [', "valid JSON"),
        (json.dumps(EXISTING["hooks"]), "Nothing was written"),
        ('{"hooks": {"Stop": {"hooks": []}}}', "Nothing was written"),
        ("some text", "Nothing was written"),
        ('{"$schema": "a", "hooks": {}}', 'top-level key "$schema"'),
    ],
    ids=["tabs", "truncated", "no wrapper", "wrong shape", "text", "unknown key"],
)
def test_an_unreadable_hooks_json_stops_the_copy(host, released, content, advice):
    host.commit({".codex/hooks.json": content})
    assert advice in copy(host, released.path, "--overwrite", check=False)
    assert host.git("status", "--porcelain", "--ignored") == ""


def test_a_destination_that_copier_will_not_read_through(host, released):
    host.commit({".codex/hooks.json": EXISTING})
    said = copier(
        host, "copy", "--defaults", "--overwrite", released.path, "../host", check=False
    )
    assert "give . as the destination" in said
    assert host.git("status", "--porcelain") == ""


@pytest.mark.parametrize("terminal", [True, False])
def test_another_templates_answers_are_untouched(host, released, terminal):
    foreign = "_commit: v9\n_src_path: gh:other/template\nlint_command: flake8\n"
    host.commit({".copier-answers.yml": foreign})
    if terminal:
        on_a_terminal(host, "copy", released.path, ".")
    else:
        assert "copier update -a .copier-answers.codex-hooks.yml" in copy(
            host, released.path
        )
    release(released, "v1.1.0")
    update(host.commit(), "-a", ".copier-answers.codex-hooks.yml")
    assert host.read(".copier-answers.yml") == foreign
    assert "v1.1.0" in host.read(".copier-answers.codex-hooks.yml")


@pytest.mark.parametrize("terminal", [True, False])
def test_a_package_of_a_crlf_monorepo_with_a_symlinked_temp_directory(
    host, released, tmp_path, monkeypatch, terminal
):
    (tmp_path / "private-tmp").mkdir()
    (tmp_path / "tmp").symlink_to("private-tmp")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    host.git("config", "core.autocrlf", "true")
    package = Repo(host.path / "pkg/web", init=False).commit(
        {".codex/hooks.json": EXISTING}
    )
    on_a_terminal(package, "copy", released.path, ".") if terminal else copy(
        package, released.path, "--overwrite"
    )
    host.commit().git("clone", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    package = Repo(tmp_path / "clone/pkg/web", init=False)
    release(released, "v1.1.0")
    on_a_terminal(package, "update") if terminal else update(package)
    assert commands(package) == MERGED
    assert (
        package.git("status", "--porcelain")
        == " M pkg/web/.codex/hooks/checks.py\n M pkg/web/.copier-answers.yml\n"
    )


def test_the_teams_own_files_are_kept_through_copy_and_update(host, released):
    theirs = {
        ".codex/hooks/README.md": "Ours\n",
        ".codex/hooks/.gitignore": "*.log\n",
        ".codex/.prettierrc": "{}\n",
    }
    host.commit(theirs).write({".codex/hooks/private.log": ""})
    copy(host, released.path, "--overwrite")
    host.commit().turn({})
    release(released, "v1.1.0")
    assert not host.git("status", "--porcelain")
    update(host, "-d", "codex_lint_timeout=300")
    assert {name: host.read(name) for name in theirs} == theirs
    assert "300 seconds" in host.read(".codex/hooks/README.codex-hooks.md")
    assert "private.log" not in host.git("ls-files")


def test_where_git_ignores_codex_a_handler_is_neither_published_nor_lost(
    host, released
):
    host.commit({".gitignore": ".codex\n"}).write({".codex/hooks.json": EXISTING})
    copy(host, released.path, "--overwrite")
    assert "tools/checks.py" not in host.read(".copier-answers.yml")
    hooks = json.loads(host.read(".codex/hooks.json"))
    hooks["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "later"}]})
    release(released, "v1.1.0")
    update(host.commit({".codex/hooks.json": hooks}))
    assert commands(host) == {**MERGED, "Stop": [THEIRS, "ours", "later"]}


@pytest.mark.parametrize("cause", ["is a file", "home folder"])
def test_a_destination_that_cannot_take_the_hooks(host, released, cause):
    host.commit({".codex": ""} if cause == "is a file" else {})
    env = {"HOME": str(host.path)} if cause == "home folder" else {}
    said = copy(host, released.path, "--quiet", check=False, env=env)
    assert cause in said
    assert len(said.strip().splitlines()) == 1
    assert host.git("status", "--porcelain", "--ignored") == ""
