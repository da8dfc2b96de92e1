"""`codex_lint: auto`. tests/bench/setups.py runs many more set-ups with their real tools."""

import json
import os

import pytest

from codex_hooks.core.project import Project
from codex_hooks.gate import plan
from codex_hooks.gate.folder import Folder
from support.gate import CLEAN_JS, DEBT, JS, RUFF
from support.repo import Repo
from support.tools import conda

RUFF_COMMAND = "ruff check --no-fix --no-fix-only --output-format concise ."
SCRIPT = {"package.json": {"scripts": {"lint": "eslint ."}}}
HOOKS = "repos:\n- repo: local\n  hooks:\n  - id: {}\n"
FOUND = {
    "nothing": ({"a.py": "", "pyproject.toml": "[project]\n"}, []),
    "npm": (SCRIPT, ["npm run lint"]),
    "pnpm": ({**SCRIPT, "pnpm-lock.yaml": ""}, ["pnpm run lint"]),
    "yarn": ({**SCRIPT, "yarn.lock": ""}, ["yarn run lint"]),
    "bun": ({**SCRIPT, "bun.lock": ""}, ["bun run lint"]),
    "deno": (
        {"deno.jsonc": '{"tasks": {"lint": "deno lint"}, /* a */}'},
        ["deno task lint"],
    ),
    "no script": ({"package.json": {}, "eslint.config.js": ""}, ["eslint ."]),
    "not twice": (
        {**SCRIPT, "eslint.config.js": "", "Makefile": "lint:\n\tnpm run lint\n"},
        ["npm run lint"],
    ),
    "a formatter": (
        {**SCRIPT, ".prettierrc": ""},
        ["npm run lint", "prettier --check ."],
    ),
    "make": ({**RUFF, "Makefile": "lint:\n\tflake8\n"}, ["make lint"]),
    "flake8 alone": ({"setup.cfg": "[flake8]\nextend-exclude = a\n"}, ["flake8"]),
    "pre-commit": (
        {**RUFF, ".pre-commit-config.yaml": HOOKS.format("ruff")},
        ["pre-commit run --all-files"],
    ),
    "pre-commit without a linter": (
        {**RUFF, ".pre-commit-config.yaml": HOOKS.format("blanks")},
        ["pre-commit run --all-files", RUFF_COMMAND],
    ),
    "tox, not built": (
        {**RUFF, "tox.ini": "[testenv:lint]\ncommands = ruff check\n"},
        [RUFF_COMMAND],
    ),
    "ruff's formatter": (
        {"pyproject.toml": "[tool.ruff]\nfix = true\n[tool.ruff.format]\n"},
        [RUFF_COMMAND, "ruff format --check ."],
    ),
    "mixed": ({**SCRIPT, **RUFF}, ["npm run lint", RUFF_COMMAND]),
    "parts": (
        {
            "web/package.json": SCRIPT["package.json"],
            "api/go.mod": "",
            "tests/a/go.mod": "",
        },
        ["go vet ./... in api", "npm run lint in web"],
    ),
    "a workspace": (
        {
            "package.json": {"workspaces": ["a"], "scripts": {"lint": "turbo lint"}},
            "a/package.json": SCRIPT["package.json"],
        },
        ["npm run lint"],
    ),
    "rubocop": ({".rubocop.yml": ""}, ["rubocop"]),
}


@pytest.mark.parametrize("case", FOUND)
def test_what_is_found(make, case):
    files, expected = FOUND[case]
    repo = make(files, lint="auto")
    checks = plan.lint(Folder(Project(str(repo.path / ".codex/hooks")), {}))
    assert [
        f"{each.command} in {each.folder}".removesuffix(" in .") for each in checks
    ] == expected


@pytest.mark.parametrize("name", ["lint", "ruff"])
def test_a_declared_lint_that_was_passed_over_is_named(make, name):
    tox = f"[testenv:{name}]\ncommands = ruff check\n"
    repo = make({**RUFF, "tox.ini": tox}, lint="auto")
    assert f"Run `tox -e {name}` once" in repo.checks("lint").stdout


def test_a_copy_can_write_in_its_environments_and_caches(make):
    """As tox does, which also refuses an environment that is a link."""
    script = """
        set -e
        test ! -L .tox/lint
        touch .tox/lint/log/new .ruff_cache/1/new 2> /dev/null || {
          mkdir -p .tox/lint/log .ruff_cache/1
          touch .tox/lint/log/new .ruff_cache/1/new
        }
        touch a.py
        cat .tox/lint/bin/tool
        grep -F "$PWD/.tox/lint" .tox/lint/.tox-info.json
    """
    files = {"lint.sh": script, ".gitignore": ".tox\n.ruff_cache\n", "a.py": ""}
    repo = make(files, lint_command="sh lint.sh")
    repo.write({".tox/lint/bin/tool": "", ".tox/lint/log/old": ""})
    repo.write({".tox/lint/.tox-info.json": {"env_dir": f"{repo.path}/.tox/lint"}})
    assert repo.write({".ruff_cache/1/old": ""}).checks("lint").returncode == 0


GO = 'package main\n\nimport "fmt"\n\nfunc main() {\n\tfmt.Printf("%d", "old")\n}\n'
RUST = "fn main() {\n    let old = 1;\n    if old > i32::MAX {}\n}\n"
KINDS = {
    "go": (
        {"go.mod": "module a\n\ngo 1.21\n"},
        "a.go",
        GO,
        'func f() { fmt.Printf("%s", 1) }\n',
        "%s",
    ),
    "rust": (
        {"Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n'},
        "src/main.rs",
        RUST,
        "pub fn f(a: u8) -> bool { a == a }\n",
        "equal expressions",
    ),
    "flake8": (
        {".flake8": "[flake8]\n"},
        "a.py",
        "import os\n",
        "import sys\n",
        "'sys'",
    ),
    "biome": (
        {"biome.json": "{}\n"},
        "a.js",
        JS,
        "export const b = f(1) == 2;\n",
        "noDoubleEquals",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_with_default_answers_old_problems_pass_and_a_new_one_blocks(
    make, outside, kind
):
    files, name, debt, breakage, expected = KINDS[kind]
    repo = make({**files, name: debt}, lint="auto")
    folders = [
        str(conda("go", "go").parent),
        str(conda("rust", "cargo").parent),
        os.environ["PATH"],
    ]
    repo.env = {
        "PATH": os.pathsep.join(folders),
        "HOME": str(outside),
        "CGO_ENABLED": "0",
    }
    shifted = ("# note\n" if name.endswith("py") else "// note\n") + debt
    assert "already failing" in repo.turn({name: shifted}).user
    assert expected in repo.turn({name: shifted + breakage}).block
    assert repo.git("status", "--porcelain", "--ignored", ":!.codex").split() == [
        "M",
        name,
    ]


def test_each_part_runs_only_for_what_it_could_read(make):
    repo = make(
        {"api/ruff.toml": "", "api/a.py": DEBT, "a.js": JS, "README.md": ""},
        lint="auto",
    ).node_project()

    def linted(files):
        reply = repo.turn(files)
        repo.session += "x"
        return [tool for tool in ("npm", "ruff") if tool in reply.user]

    assert linted({"api/b.py": "x = 1\n"}) == ["ruff"]
    assert linted({"b.js": CLEAN_JS}) == ["npm"]
    assert linted({"README.md": "words"}) == []
    assert repo.log()[-1]["status"] == "skipped"


def test_lint_when(make):
    repo = make(
        {".codex/checks.json": {"lint_when": ["src/**"]}}, lint_command="ruff check ."
    )
    assert not repo.turn({"a.py": "import os\n"}).raw
    assert repo.turn({"src/a.py": "import sys\n"}).block


def test_deleting_the_script_is_no_way_out(make):
    repo = make({"a.js": CLEAN_JS}, lint="auto").node_project()
    assert (
        "no-debugger" in repo.turn({"a.js": "debugger;\n", "package.json": None}).block
    )


def test_with_no_lint_the_user_hears_it_once_and_none_says_nothing(make):
    repo = make(lint="auto")
    assert "No lint was found" in repo.turn({"a.py": "import os\n"}).user
    assert not repo.turn({"a.py": "import sys\n"}).raw
    assert not make(RUFF, lint="none").turn({"a.py": "import os\n"}).raw


def test_the_doctor_says_what_it_found_and_offers_entries_that_work(make):
    repo = make(
        {"pyproject.toml": "[tool.ruff]\n[tool.mypy]\n", "a.py": ""}, lint="auto"
    )
    assert "pyproject.toml configures it" in repo.checks("lint").stdout
    said = repo.checks("doctor", "--no-lint").stdout
    assert "pyproject.toml configures it" in said
    entry = json.loads(said.partition("in .codex/checks.json: ")[2].partition("\n")[0])
    repo.commit({".codex/checks.json": {"checks": [entry]}})
    assert "[assignment]" in repo.turn({"a.py": "x: str = 1\n"}).block
    assert "offer" not in repo.checks("doctor", "--no-lint").stdout


@pytest.fixture
def worktree(make, tmp_path):
    """A fresh worktree of a project whose configuration imports an installed package."""
    repo = make({"a.js": CLEAN_JS}, lint="auto").node_project()
    preset = repo.read("eslint.config.mjs")
    repo.write({"node_modules/preset/index.mjs": preset})
    repo.commit({"eslint.config.mjs": 'export { default } from "preset/index.mjs";\n'})
    repo.git("worktree", "add", tmp_path / "side")
    return Repo(tmp_path / "side", init=False)


def test_a_fresh_worktree_borrows_the_main_checkouts_tools(worktree):
    assert "no-debugger" in worktree.turn({"a.js": "debugger;\n"}).block


def test_unless_its_dependencies_differ_and_then_codex_is_told_once(worktree):
    worktree.commit(
        {
            "package.json": {
                **SCRIPT["package.json"],
                "devDependencies": {"eslint": "10"},
            }
        }
    )
    reply = worktree.turn({"a.js": "debugger;\n"})
    assert "was not checked" in reply.block
    assert "npm install" in reply.user
    worktree.stop(retry=True)
    assert not worktree.turn({"a.js": CLEAN_JS}).block
