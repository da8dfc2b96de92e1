import pytest

from support.repo import Repo


@pytest.fixture
def host(tmp_path):
    """A repository that does not have the template yet."""
    return Repo(tmp_path / "host").commit({"app.py": "x = 1\n"})
