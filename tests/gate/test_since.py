"""`checks.py lint --since`"""

import sys
import sysconfig

import pytest

from support.gate import DEBT, RUFF
from support.tools import sh


@pytest.fixture
def repo(make):
    repo = make({**RUFF, "debt.py": DEBT})
    repo.git("tag", "base")
    return repo


def test_only_what_is_new_fails_whether_committed_or_not(repo):
    repo.commit({"debt.py": f"# note\n{DEBT}"})
    assert repo.checks("lint", "--since", "base").returncode == 0
    repo.commit({"a.py": "import sys\n"}).write({"b.py": "import json\n"})
    before = repo.files()
    done = repo.checks("lint", "--since", "base")
    assert done.returncode == 1
    assert [name in done.stdout for name in ("`sys`", "`json`", "`os`")] == [
        True,
        True,
        False,
    ]
    assert repo.files() == before


def test_hidden_problems_are_reported(repo):
    done = repo.commit({"a.py": "import sys  # noqa\n"}).checks(
        "lint", "--since", "base"
    )
    assert done.returncode == 0
    assert 'This branch added suppressions ("a.py:1")' in done.stdout


def test_an_unknown_commit_is_an_error(repo):
    done = repo.checks("lint", "--since", "absent")
    assert done.returncode == 1
    assert "no commit absent" in done.stderr


@pytest.mark.parametrize("sources", ["src", "packages/shop/src"])
def test_an_editable_install_does_not_give_the_old_commit_new_code(make, sources):
    check = {"name": "unit", "run": ".venv/bin/python -m pytest -q"}
    files = {
        ".gitignore": ".venv\n",
        ".codex/checks.json": {"checks": [check]},
        f"{sources}/shop.py": "x = 1\n",
        "test_a.py": "import shop\n\n\ndef test_x():\n    assert shop.x == 1\n",
    }
    repo = make(lint="none").commit(files)
    sh(sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv")
    (packages,) = repo.path.glob(".venv/lib/*/site-packages")
    ours = sysconfig.get_path("purelib")
    (packages / "shop.pth").write_text(f"{repo.path / sources}\n{ours}\n")
    repo.commit({f"{sources}/shop.py": "x = 2\n"})
    done = repo.checks("lint", "--since", "HEAD~1")
    assert done.returncode == 1
    assert "test_x" in done.stdout
