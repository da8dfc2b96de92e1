import pytest

from codex_hooks.core.project import Project
from codex_hooks.events.checkout import Checkout
from codex_hooks.guard import commands
from codex_hooks.programs import reading
from support.cases import lay_out
from support.repo import Repo


@pytest.fixture(scope="session")
def judge(template, tmp_path_factory):
    """Return a function that judges a command in this process, and returns the findings."""
    repo = lay_out(Repo(tmp_path_factory.mktemp("guard") / "app").install(template))

    def judge(command):
        project = Project(str(repo.path / ".codex/hooks"))
        line = reading.read(command, str(repo.path), project.deadline)
        return list(commands.of_shell(line, project, Checkout(project, "")))

    return judge
