"""The recipes of docs/rollout.md, on the real tools and local repositories."""

import json
import os
import shutil

import pytest
import yaml

from support.docs import block
from support.lifecycle import as_github, commands, copy, release
from support.repo import Repo
from support.tools import NODE_MODULES, ROOT, conda, sh

EXAMPLES = ROOT / "docs/examples"
KINDS = [
    {"pyproject.toml": ""},
    {"package.json": {"scripts": {"lint": "true"}}},
    {"pnpm-lock.yaml": "", "package.json": "{}"},
    {".copier-answers.yml": "_src_path: gh:other/template\n"},
    {
        ".codex/hooks.json": {
            "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "theirs"}]}]}
        }
    },
]


def test_workflows_pass_actionlint():
    files = [ROOT / ".github/workflows/ci.yml", EXAMPLES / "update-codex-hooks.yml"]
    assert sh(conda("programs", "actionlint"), *files, cwd=ROOT).stdout == ""


def test_renovate_finds_a_new_tag(host, released, tmp_path):
    copy(host, released.path.as_uri())
    host.commit({"renovate.json": (EXAMPLES / "renovate.json").read_bytes()})
    release(released, "v1.1.0")
    env = {
        "LOG_LEVEL": "debug",
        "LOG_FORMAT": "json",
        "RENOVATE_BASE_DIR": str(tmp_path / "renovate"),
        "HOME": str(tmp_path),
    }
    program = [conda("programs", "node"), NODE_MODULES / "renovate/dist/renovate.js"]
    log = sh(
        *program,
        "--platform=local",
        "--enabled-managers=copier",
        cwd=host.path,
        env=env,
    ).stdout
    found = next(
        json.loads(line)
        for line in log.splitlines()
        if "packageFiles with updates" in line
    )
    (dependency,) = found["config"]["copier"][0]["deps"]
    assert [update["newValue"] for update in dependency["updates"]] == ["v1.1.0"]


@pytest.mark.parametrize("conflict", [False, True])
def test_the_scheduled_workflow(host, released, tmp_path, conflict):
    """Its own shell steps, with a local remote and a stand-in for gh."""
    Repo(tmp_path / "bin", init=False).write(
        {"gh": f'#!/bin/sh\necho "$@" >> {tmp_path}/gh.log\n'}
    )
    (tmp_path / "bin/gh").chmod(0o755)
    sh("git", "init", "--bare", tmp_path / "origin")
    host.git("remote", "add", "origin", tmp_path / "origin")
    copy(host, released.path)
    if conflict:
        host.append(".codex/hooks/checks.py", "# ours\n")
    host.commit()
    release(released, "v1.1.0")
    steps = yaml.safe_load((EXAMPLES / "update-codex-hooks.yml").read_bytes())["jobs"][
        "update"
    ]["steps"][2:]
    env = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    done = sh(
        "bash",
        "-ec",
        "\n".join(step["run"] for step in steps),
        cwd=host.path,
        env=env,
        check=False,
    )
    assert done.returncode == conflict
    assert ("conflicts in: .codex/hooks/checks.py" in done.stdout) == conflict
    assert ("update-codex-hooks" in host.git("ls-remote", "origin")) != conflict
    assert conflict or "pr create" in (tmp_path / "gh.log").read_text()


def test_bulk_install_update_and_doctor_from_a_fork(released, tmp_path):
    """FLEET_SIZE=50 runs it at full size."""
    size = int(os.environ.get("FLEET_SIZE", len(KINDS)))
    for number in range(size):
        Repo(tmp_path / f"work/{number}").commit(KINDS[number % len(KINDS)]).git(
            "clone", "--bare", ".", tmp_path / f"forge/{number}"
        )
    config = {
        "output_dir": "clones",
        "source": "all_repos.source.json_file",
        "source_settings": {"filename": "repos.json"},
        "push": "all_repos.push.merge_to_master",
        "push_settings": {},
    }
    desk = Repo(shutil.copytree(EXAMPLES, tmp_path / "desk"), init=False)
    desk.write(
        {
            "all-repos.json": config,
            "repos.json": {f"r{n}": str(tmp_path / f"forge/{n}") for n in range(size)},
        }
    )
    (desk.path / "all-repos.json").chmod(0o600)
    env = {
        **as_github(released),
        "PATH": f"{os.environ['PATH']}:{conda('programs', 'jq').parent}",
    }

    def run(containing):
        return sh(
            "bash",
            "-ec",
            block("docs/rollout.md", containing),
            cwd=desk.path,
            env=env,
            timeout=1200,
        ).stdout

    run("codex_hooks_fixer.py")
    rule = '"rules": [{"on": "command", "match": "helm", "do": "deny"}]'
    release(
        released,
        "v1.1.0",
        [("template/.codex/hooks/settings.json.jinja", '"rules": []', rule)],
    )
    run("codex_hooks_fixer.py")
    assert [
        json.loads(line)["problems"] for line in run("doctor --json").splitlines()
    ] == [[]] * size
    clones = [Repo(desk.path / f"clones/r{n}", init=False) for n in range(size)]
    assert all(
        clone.shell("helm install").block and clone.handler("Stop")["timeout"] == 180
        for clone in clones
    )
    assert [
        json.loads(c.read(".codex/hooks/settings.json"))["lint"] for c in clones[:3]
    ] == ["auto"] * 3
    assert clones[3].read(".copier-answers.yml") == KINDS[3][".copier-answers.yml"]
    assert commands(clones[4])["Stop"] == ["theirs", "ours"]
