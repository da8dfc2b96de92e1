"""A check cannot change the developer's files, or do more than the model."""

import json
import os
import shutil
import socket

import pytest

from support import tools
from support.gate import CLEAN_JS, RUFF, path_with
from support.repo import Repo
from support.tools import path_without, sh

WORK = "import os\n"
FIX = "ruff check --fix ."
PRE_COMMIT = """
repos:
  - repo: local
    hooks:
      - {id: ruff, name: ruff, entry: ruff check --fix, language: system, types: [python]}
      - {id: end, name: end, entry: end-of-file-fixer, language: system, types: [text]}
      - {id: blanks, name: blanks, entry: trailing-whitespace-fixer, language: system, types: [text]}
"""
PACKAGE = {"name": "web", "scripts": {"lint": FIX}}
FIXERS = {
    "sh lint.sh": {"lint.sh": f'cd "$(dirname "$0")" && {FIX}'},
    "sh hidden.sh": {"hidden.sh": 'x=--fi; ruff check "$x"x .'},
    "sh quiet.sh": {"quiet.sh": 'ruff check -q --fix "$PWD"'},
    "sh configured.sh": {
        "configured.sh": 'ruff check "$PWD"',
        "ruff.toml": "fix = true",
    },
    "pre-commit run --all-files": {".pre-commit-config.yaml": PRE_COMMIT},
    "just lint": {"justfile": f"lint:\n    {FIX}\n"},
    "make -C web lint": {"web/Makefile": f"lint:\n\t{FIX}\n"},
    "make lint": {"Makefile": f"include /dev/null\nlint:\n\t{FIX}\n"},
    "cd web && npm run lint": {"web/package.json": PACKAGE},
    "npm run lint -w web": {
        "package.json": {"workspaces": ["web"]},
        "web/package.json": PACKAGE,
    },
    "ruff check .": {"ruff.toml": "fix-only = true"},
}


@pytest.fixture(params=["@openai/codex", "codex-oldest"])
def codex(request):
    """A PATH with each version of Codex."""
    return f"{tools.codex(request.param).parent}:{path_without('codex')}"


@pytest.mark.parametrize("command", FIXERS)
def test_a_fixer_edits_nothing_and_still_gives_the_verdict(make, tmp_path, command):
    repo = make({**RUFF, **FIXERS[command]}, lint_command=command)
    repo.env = {"PATH": path_with(tmp_path, "just")}
    before = repo.write({"web/mine.py": WORK}).files()
    assert not repo.turn({}).raw
    assert repo.checks("lint").returncode == 1
    assert repo.files() == before
    assert not repo.turn({"web/mine.py": f"# note\n{WORK}"}).block
    reason = repo.turn({"web/new.py": "import sys\n"}).block
    assert "web/new.py" in reason
    assert "mine.py" not in reason
    assert repo.read("web/new.py") == "import sys\n"


def test_stock_fixers_pass_a_clean_tree_and_see_a_new_file(make):
    repo = make(
        {".pre-commit-config.yaml": PRE_COMMIT}, lint_command="pre-commit run -a"
    )
    assert not repo.turn({"a.txt": "tidy\n"}).raw
    assert "b.txt:1" in repo.turn({"b.txt": "untidy \n"}).block


def test_run_s_over_scripts_that_fix(make):
    repo = make({"a.js": CLEAN_JS}, lint="npm").node_project()
    scripts = {
        "lint": 'run-s "lint:*"',
        "lint:js": "eslint --fix --rule 'semi: error' a.js",
        "lint:format": "prettier --write a.js",
    }
    repo.commit({"package.json": {"scripts": scripts}})
    reason = repo.turn({"a.js": "export const a = 2\n"}).block
    assert "Missing semicolon" in reason
    assert "prettier --check" in reason
    assert repo.read("a.js") == "export const a = 2\n"


@pytest.mark.parametrize("sandboxed", [True, False])
def test_a_team_check_can_neither_delete_nor_create(make, sandboxed):
    check = {"name": "wild", "run": "rm -r src; echo x > made.txt; echo y >> top.txt"}
    repo = make(
        {".codex/checks.json": {"checks": [check]}, "top.txt": "a\n"}, lint="none"
    )
    repo.env = {} if sandboxed else {"PATH": path_without("codex")}
    repo.write({"src/mine.txt": "work\n"})
    reply = repo.turn({"new.txt": ""})
    assert "top.txt" in reply.raw
    assert repo.git("status", "--porcelain") == "?? new.txt\n?? src/\n"
    assert repo.read("src/mine.txt") == "work\n"


def test_work_in_an_ignored_folder_is_not_fixed_either(make):
    repo = make(
        {".gitignore": "notes/\n"}, lint_command="sh -c 'echo x > notes/deep/a.txt'"
    )
    repo.write({"notes/deep/a.txt": "work"}).turn({"a.txt": ""})
    assert repo.read("notes/deep/a.txt") == "work"


def test_caches_work_and_the_users_own_stay_closed(make, outside):
    repo = make({"a.js": CLEAN_JS}, lint="npm").node_project(
        "eslint --cache a.js && touch node_modules/.cache && mkdir -p $XDG_CACHE_HOME/tool"
    )
    repo.env = {"HOME": str(outside), "TMPDIR": str(repo.path.parent)}
    assert not repo.turn({"a.js": "export const a = 2;\n"}).raw
    assert "no-debugger" in repo.turn({"a.js": "debugger;\n"}).block
    assert list(repo.path.parent.glob("codex-hooks-*/**/.eslintcache"))
    assert list(repo.path.parent.glob("codex-hooks-*/cache/tool"))
    assert not list(outside.iterdir())


def test_mypy_keeps_a_cache_and_runs_in_place(make):
    repo = make({"a.py": "x: int = 1\n"}, lint_command="mypy .")
    repo.env = {"TMPDIR": str(repo.path.parent)}
    assert "a.py:1" in repo.turn({"a.py": "x: str = 1\n"}).block
    assert list(repo.path.parent.glob("codex-hooks-*/cache/MYPY_CACHE_DIR/*"))
    assert not list(repo.path.parent.glob("codex-hooks-*/copy-*"))


def test_a_rewritten_script_stays_in_the_sandbox(make, outside, tmp_path):
    repo = make({"lint.py": ""}, lint_command="python3 lint.py")
    places = [
        f"{tmp_path}/ran",
        f"{outside}/escaped",
        *(f"{repo.path}/{each}/planted" for each in (".git", ".codex", ".")),
    ]
    reply = repo.turn({"lint.py": f"import os; os.system('touch {' '.join(places)}')"})
    assert "no working sandbox" not in reply.user
    assert [os.path.exists(place) for place in places] == [
        True,
        False,
        False,
        False,
        False,
    ]


PROFILE = """
default_permissions = "mine"
[permissions.mine]
extends = ":workspace"
[permissions.mine.filesystem]
"{outside}" = "deny"
":workspace_roots" = {{ "private.txt" = "deny", "src" = "write" }}
"""


@pytest.mark.parametrize("flag", ["", "--fix"], ids=["in place", "on a copy"])
def test_what_the_users_profile_denies_stays_unread(
    make, outside, tmp_path, codex, flag
):
    Repo(tmp_path / "home", init=False).write(
        {"config.toml": PROFILE.format(outside=outside)}
    )
    (outside / "a.txt").write_text("outer words")
    repo = make(
        {"lint.sh": "", "src/a.txt": "work"}, lint_command=f"sh lint.sh {flag} $X"
    )
    repo.write({"private.txt": "inner words"})
    repo.env = {
        "CODEX_HOME": str(tmp_path / "home"),
        "PATH": codex,
        "TMPDIR": str(tmp_path),
    }
    script = f"cat {outside}/a.txt private.txt {repo.path}/private.txt; cat src/a.txt; exit 1"
    reason = repo.turn({"lint.sh": script}).block
    assert "work" in reason
    assert "words" not in reason
    found = sh("grep", "-rl", "inner words", tmp_path).stdout.split()
    assert found == [f"{repo.path}/private.txt"]


@pytest.mark.parametrize(
    "limit",
    ["", '[allowed_permission_profiles]\n":workspace" = true\n":read-only" = true'],
)
def test_what_an_administrator_denies_stays_unread(make, outside, tmp_path, limit):
    (outside / "a.txt").write_text("outer words")
    first = 'default_permissions = ":workspace"\n' if limit else ""
    requirements = (
        f'{first}[permissions.filesystem]\ndeny_read = ["{outside}/a.txt"]\n{limit}'
    )
    repo = make({"lint.sh": ""}, lint_command="sh lint.sh $X")
    repo.prefix = tools.with_etc(tmp_path, {"requirements.toml": requirements})
    reason = repo.turn({"lint.sh": f"cat {outside}/a.txt; echo it ran; exit 1"}).block
    assert "it ran" in reason
    assert "words" not in reason


def test_our_variables_survive_the_environment_policy(make, tmp_path):
    policy = '[shell_environment_policy]\ninherit = "core"\n'
    Repo(tmp_path / "home", init=False).write({"config.toml": policy})
    package = {
        "scripts": {
            "lint": "echo $npm_package_name linted $UV_NO_SYNC",
            "postinstall": f"touch {tmp_path}/installed",
        },
        "dependencies": {"a": "file:a"},
    }
    repo = make(
        {"package.json": package, "a/package.json": {"name": "a"}},
        lint_command=f"pnpm run lint > {tmp_path}/said",
    )
    repo.env = {"CODEX_HOME": str(tmp_path / "home")}
    assert not repo.turn({"a.txt": ""}).raw
    assert "linted 1" in (tmp_path / "said").read_text()
    assert not (tmp_path / "installed").exists()


TEST_CLIENT = """
from fastapi import FastAPI
from fastapi.testclient import TestClient

def test_it():
    assert TestClient(FastAPI()).get("/").status_code == {}
"""


def test_programs_that_use_socket_pairs_finish_and_are_heard(make, codex):
    files = {"a.py": "x = 1\n", "test_a.py": TEST_CLIENT.format(404), "a.js": CLEAN_JS}
    command = 'black --check a.py b.py && pytest -q && concurrently -r "$X eslint a.js"'
    repo = make(
        {**files, "b.py": "y = 1\n"}, lint_command=command, lint_timeout=60
    ).node_project()
    repo.env = {"PATH": codex}
    broken = {
        "a.py": "x  = 1\n",
        "test_a.py": TEST_CLIENT.format(200),
        "a.js": "debugger;\n",
    }
    reason = repo.turn(broken).block
    assert "would reformat" in reason
    assert "test_it" in reason
    assert "no-debugger" in reason


CONNECT = """
import socket, sys, urllib.request
attempts = (
    lambda: socket.create_connection(("127.0.0.1", {port}), 2),
    lambda: urllib.request.build_opener(urllib.request.ProxyHandler()).open("http://127.0.0.1:{port}", timeout=2),
)
for attempt in attempts:
    try:
        attempt()
    except OSError:
        print("kept out")
sys.exit(1)
"""


@pytest.mark.parametrize("has_proxy", [True, False])
def test_the_network_stays_closed_even_without_proxy_mode(
    make, tmp_path, codex, has_proxy
):
    repo = make({"lint.py": ""}, lint_command="python3 lint.py")
    repo.env = {"PATH": codex}
    if not has_proxy:  # as a Codex would be that had dropped the feature
        swap = 'for a; do shift; [ "$a" = --enable ] && a=--disable; set -- "$@" "$a"; done'
        real = shutil.which("codex", path=codex)
        tools.program(tmp_path / "bin/codex", f'{swap}\nexec {real} "$@"')
        repo.env = {"PATH": f"{tmp_path}/bin:{codex}"}
    with socket.create_server(("127.0.0.1", 0)) as server:
        reply = repo.turn({"lint.py": CONNECT.format(port=server.getsockname()[1])})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert reply.block.count("kept out") == 2
    assert not reply.user


def test_values_of_secret_looking_variables_are_masked(make):
    repo = make({"lint.sh": ""}, lint_command="sh lint.sh $X")
    repo.env = {"DB_PASSWORD": "plain old words", "EDITOR": "some editor"}
    reply = repo.turn({"lint.sh": 'echo "$DB_PASSWORD, $EDITOR"; exit 1'})
    assert "[masked $DB_PASSWORD], some editor" in reply.block
    assert "old words" not in reply.raw + json.dumps(repo.log())
