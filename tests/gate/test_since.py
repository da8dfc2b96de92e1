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


FINDER = """
import sys, importlib.util
MAPPING: dict[str, str] = {{'shop': {0!r}}}
class Finder:
    def find_spec(name, *_):
        if name in MAPPING:
            return importlib.util.spec_from_file_location(name, MAPPING[name] + '.py')
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("sources", ["src", "packages/shop/src", "mapped"])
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
    entry = repo.path / sources
    if sources == "mapped":  # as setuptools does for a flat layout
        finder = packages / "__editable___shop_finder.py"
        finder.write_text(FINDER.format(str(entry / "shop")))
        entry = f"import {finder.stem}"
    (packages / "shop.pth").write_text(f"{entry}\n{ours}\n")
    repo.commit({f"{sources}/shop.py": "x = 2\n"})
    done = repo.checks("lint", "--since", "HEAD~1")
    assert done.returncode == 1
    assert "test_x" in done.stdout


def test_the_old_commit_gets_no_import_path_that_the_new_one_lacks(make):
    check = {"name": "unit", "run": "python3 -m pytest -q"}
    old = "def test_old():\n    assert object() is None\n"
    files = {".codex/checks.json": {"checks": [check]}, "test_a.py": old}
    repo = make(lint="none").commit({**files, "src/types.py": ""})
    done = repo.commit({"notes.md": ""}).checks("lint", "--since", "HEAD~1")
    assert "nothing new" in done.stdout
