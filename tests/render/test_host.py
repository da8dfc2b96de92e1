"""The rendered files do not disturb the repository that hosts them."""

import json

import pytest

from support.tools import ROOT, sh

HOST = {
    "ruff.toml": 'line-length = 40\nlint.select = ["ALL"]\nlint.ignore = ["D203", "D213", "COM812"]\nformat.quote-style = "single"\n',
    ".prettierrc.yml": "useTabs: true\nsingleQuote: true\nprintWidth: 40\nproseWrap: always\n",
    "biome.json": "{}\n",
}


@pytest.mark.parametrize(
    "command",
    [
        "ruff check .",
        "ruff check --config ruff.toml .",
        "ruff check --force-exclude $(git ls-files '*.py')",
        "ruff format --check .",
        "prettier --check .",
        "biome check .",
        "black --check .",
        "codespell $(git ls-files .co*)",
        "typos $(git ls-files .co*)",
        "yamllint --strict .codex/.prettierrc .copier-answers.yml",
        "codex sandbox -P :workspace -C . -- ruff check .",
    ],
)
def test_the_hosts_tools_report_nothing(make, command):
    done = sh(command, cwd=make(HOST, lint_command="""it's "quoted" """).path)
    assert ".codex/hooks" not in done.stdout + done.stderr


def test_eslint_reports_nothing(make):
    assert sh("eslint .", cwd=make().node_project().path).stdout == ""


def test_our_own_ruff_still_sees_the_code():
    assert "shell/parser.py" in sh(
        "ruff check --show-files .", cwd=ROOT
    ).stdout.replace("\\", "/")


def test_running_the_hooks_shows_nothing_in_git(repo):
    repo.turn({})
    assert list(repo.path.rglob("*.pyc"))
    assert repo.git("status", "--porcelain") == ""


def test_autocrlf_changes_nothing(repo, tmp_path):
    repo.git("clone", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    assert b"\r\n" in (tmp_path / "clone/app.py").read_bytes()
    assert not [
        p
        for p in (tmp_path / "clone/.codex").rglob("*")
        if p.is_file() and b"\r" in p.read_bytes()
    ]


def test_npm_pack_and_language_statistics_leave_us_out(make):
    repo = make({"package.json": {"name": "a", "version": "1.0.0"}})
    (packed,) = json.loads(sh("npm pack --dry-run --json", cwd=repo.path).stdout)
    assert not [file for file in packed["files"] if file["path"].startswith(".codex")]
    code = repo.git("ls-files", "*.py", "*.sh").split()
    marks = repo.git("check-attr", "linguist-vendored", *code).splitlines()
    assert {mark.split()[-1] for mark in marks} == {"set"}


def test_the_teams_own_scripts_are_still_linted(make):
    said = sh(
        "ruff check .",
        cwd=make({".codex/hooks/ours.py": "import os\n"}).path,
        check=False,
    )
    assert ".codex/hooks/ours.py" in said.stdout


def test_problems_in_our_files_never_send_codex_back_and_the_doctors_line_works(make):
    repo = make({".flake8": "[flake8]\n", "a.py": ""}, lint_command="flake8")
    assert not repo.turn({"a.py": "x = 1\n"}, baseline=False).raw
    assert sh("flake8", cwd=repo.path, check=False).stdout
    advice = repo.checks("doctor", "--no-lint").stdout.partition("under [flake8]: ")[2]
    repo.append(".flake8", advice.partition("\n")[0])
    assert not sh("flake8", cwd=repo.path).stdout
    assert "guest" not in repo.checks("doctor", "--no-lint").stdout
