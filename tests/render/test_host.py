"""The rendered files do not disturb the repository that hosts them."""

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
