import itertools
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support import tools
from support.repo import Repo, snapshot_template

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    tools.isolate(tmp_path_factory.mktemp("home"))
    os.environ["TMPDIR"] = str(tmp_path_factory.mktemp("temp"))  # the gate's caches


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    return snapshot_template(tmp_path_factory.mktemp("template"))


@pytest.fixture
def make(template, tmp_path):
    """Return a function that makes a repository with the files, installs the hooks, and commits."""
    numbers = itertools.count()

    def make(files=None, *, name="project", **answers):
        repo = Repo(tmp_path / str(next(numbers)) / name).write(files or {})
        return repo.install(template, **{"lint": "ruff", **answers}).commit()

    return make


@pytest.fixture
def repo(make):
    """A clean ruff project."""
    return make({"app.py": "x = 1\n", "ruff.toml": 'lint.select = ["E", "F"]\n'})


@pytest.fixture
def outside():
    """A scratch folder to which Codex's sandbox does not let a command write, as it does to /tmp."""
    folder = Path(tempfile.mkdtemp(dir="/var/tmp"))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def released(tmp_path):
    """The template as a git repository tagged v1.0.0."""
    source = Repo(snapshot_template(tmp_path / "remote/org/codex-hooks.git")).commit()
    source.git("tag", "v1.0.0")
    return source
