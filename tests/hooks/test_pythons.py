import pytest

from support.keys import token
from support.repo import ALL_GUARDS
from support.tools import conda, sh


@pytest.mark.parametrize(
    ("environment", "version"), [("python-oldest", "3.9."), ("python-newest", "3.15.")]
)
def test_every_hook_and_command(make, environment, version, monkeypatch):
    python = conda(environment, "python3")
    monkeypatch.setenv("PATH", str(python.parent), prepend=":")
    assert version in sh("python3 -V").stdout
    rules = {"rules": [{"on": "path", "match": "gen/*.py", "do": "deny"}]}
    repo = make(
        {"app.py": "import os\n", ".codex/checks.json": rules}, guards=ALL_GUARDS
    )
    assert "main" in repo.hook("SessionStart").context
    assert repo.prompt(token()).block
    assert "sys" in repo.turn({"app.py": "import os\nimport sys\n"}).block
    assert (
        "git-reset"
        in repo.shell("""python -c 'import os; os.system("git reset --hard")'""").block
    )
    assert "team path rule" in repo.patch("*** Add File: gen/a.py\n+").block
    assert "pushes" in repo.shell("git push", "PermissionRequest").user
    assert "masked" in repo.hook("PostToolUse", tool_response=token()).block
    for command, expected in {
        "lint": "F401",
        "log": "blocked",
        "explain ls": "allowed",
        "doctor": version,
    }.items():
        done = sh(
            f"python3 -W error .codex/hooks/checks.py {command}",
            cwd=repo.path,
            check=False,
        )
        assert expected in done.stdout
        assert not done.stderr
