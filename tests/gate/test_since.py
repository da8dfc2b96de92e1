"""`checks.py lint --since`"""

import pytest

from support.gate import DEBT, RUFF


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
