import pytest

from codex_hooks.guard.commands import Judge
from codex_hooks.project import Project
from support.cases import lay_out
from support.repo import Repo


@pytest.fixture(scope="session")
def judge(template, tmp_path_factory):
    """Return a function that judges a command in this process, and returns the Judge."""
    repo = lay_out(Repo(tmp_path_factory.mktemp("guard") / "app").install(template))

    def judge(command):
        found = Judge(Project(str(repo.path / ".codex/hooks")), was_clean=lambda _: False)
        found.shell(command, str(repo.path))
        return found

    return judge
