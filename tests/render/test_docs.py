"""The docs' commands and examples are run, and their references held to the source."""

import json
import re

import jsonschema
import yaml

from support import rig
from support.cases import reasons
from support.docs import block, blocks
from support.lifecycle import as_github, release
from support.repo import Repo
from support.tools import ROOT, sh

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def test_the_reference_matches_copier_yml():
    questions = {
        k: v
        for k, v in yaml.safe_load(text("copier.yml")).items()
        if k[0] != "_" and v.get("when") is not False
    }
    rows = dict(
        re.findall(r"(?m)^\| `(codex_\w+)` \|(.*)", text("docs/configuration.md"))
    )
    assert list(rows) == list(questions)
    for name, question in questions.items():
        assert question["help"]
        assert question["validator"]
        choices = question.get("choices", [])
        assert all(
            f"`{choice}`" in rows[name]
            for choice in (choices.values() if isinstance(choices, dict) else choices)
        )
        assert (
            name == "codex_lint"
            or yaml.safe_load(rows[name].split("`")[-2]) == question["default"]
        )


def test_every_rule_is_documented():
    documented = re.findall(r"(?m)^\| `([\w-]+)` \|", text("docs/guards.md"))
    assert set(documented) == reasons()


def test_the_architecture_names_only_files_that_exist_and_every_side_effect():
    code = ROOT / "template/.codex/hooks/codex_hooks"
    page = text("docs/architecture.md")
    for name in re.findall(r"`((?:\w+/)*\w+\.py)`", page):
        assert (ROOT / name).exists() or list(ROOT.glob(f"te*/**/{name}")), name
    for module in (code / "system").glob("[a-z]*.py"):
        assert f"{module.name}`" in page


def test_links_lead_somewhere():
    for page in PAGES:
        for target, _, anchor in (
            link.partition("#")
            for link in re.findall(r"\]\((?!http)(.+?)\)", text(page))
        ):
            headings = re.findall(
                r"(?m)^#+ (.*)", text(page.parent / target if target else page)
            )
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
                for heading in headings
            ], (page, anchor)


def test_the_checks_json_example(repo):
    example = block("docs/configuration.md", "$schema")
    jsonschema.validate(
        json.loads(example),
        json.loads(repo.read(".codex/" + json.loads(example)["$schema"])),
    )
    assert not repo.write({".codex/checks.json": example}).prompt().raw
    assert repo.shell("terraform apply").block
    shown = (
        repo.write({".codex/checks.json": example.replace('"run"', '"rnu"')})
        .prompt()
        .user
    )
    assert block("docs/configuration.md", "rnu") in shown


def test_the_readmes_line_from_a_clone(released, tmp_path):
    host = Repo(tmp_path / "host").commit()
    released.commit({".gitignore": text(".gitignore")})
    sh(
        block("README.md", "venv").replace("/path/to/your/repo", str(host.path)),
        cwd=released.path,
    )
    assert host.shell("git reset --hard").block


def test_install_trust_block_change_update_and_uninstall(released, tmp_path):
    host = Repo(tmp_path / "host").commit({"app.py": "x = 1\n", "ruff.toml": ""})
    before, page = set(host.files()), "docs/getting-started.md"

    def run(page, containing, **options):
        return sh(
            "bash",
            "-ec",
            block(page, containing),
            cwd=host.path,
            env={**as_github(released), **host.env},
            **options,
        ).stdout

    run(page, "copier copy")
    assert run(page, "explain", check=False) == block(page, "refused")
    result = rig.run_app(
        host.path,
        "go",
        [
            rig.patch("*** Add File: demo.py\n+import os"),
            rig.say("done"),
            rig.shell("rm demo.py"),
        ],
    )
    assert result.stops()[0] == ("blocked", block(page, "F401").strip())
    with rig.session(host.path) as (_, host.env, _):
        host.env = {"CODEX_HOME": host.env["CODEX_HOME"]}
        checks = [
            line.split()[1]
            for line in run(page, "doctor").splitlines()
            if line[0] != " "
        ]
        assert checks == [
            line.split()[1]
            for line in block(page, "handlers are trusted").splitlines()
            if line[0] != " "
        ]
        release(released, "v1.1.0")
        run("docs/updating.md", "doctor")
    host.commit()
    release(released, "v1.2.0")
    run("docs/updating.md", ":current:")
    assert host.handler("Stop")["timeout"] == 300
    assert "v1.1.0" in host.read(".copier-answers.yml")
    sh("bash", "-ec", "".join(blocks("docs/uninstalling.md")), cwd=host.path)
    assert {
        name for name in host.files() if not name.startswith(".ruff_cache")
    } == before
    assert not list(host.path.glob(".git/codex*"))
    assert not (host.path / ".codex").exists()
