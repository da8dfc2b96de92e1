"""Every step runs, whatever failed before it."""

import pytest

from support.gate import CLEAN_JS, DEBT, JS, RUFF, path_with

FIRST = "ruff check one"
SECOND = "ruff check two"


def package(**scripts):
    return {"package.json": {"scripts": scripts}}


CHAINS = {
    "a list": (f"{FIRST} && {SECOND}", {}),
    "a cd and an export": (
        "export A=. && cd one && ruff check $A && cd ../two && ruff check $A",
        {},
    ),
    "a subshell": (f"(cd one && ruff check .) && {SECOND}", {}),
    "a script": (
        "bash lint.sh",
        {"lint.sh": f"#!/bin/bash\nset -e\nset -x\n\n{FIRST}\n{SECOND}\n"},
    ),
    "prelint": ("npm run lint", package(prelint=FIRST, lint=SECOND)),
    "nested scripts": (
        "pnpm lint",
        package(lint="npm run -s a && pnpm b", a=FIRST, b=SECOND),
    ),
    "run-s": (
        "npm run lint",
        package(lint="run-s lint:*", **{"lint:a": FIRST, "lint:b": SECOND}),
    ),
    "make": (
        "make lint",
        {
            "Makefile": f"R := ruff\nlint: a\n\t@echo two\n\t$(R) check two\na:\n\t{FIRST}\n"
        },
    ),
    "make with &&": (
        "make lint",
        {"Makefile": f"lint:\n\t{FIRST} && \\\n\t{SECOND}\n"},
    ),
    "a clever Makefile": (
        "make lint",
        {"Makefile": f"lint:\n\truff check $(shell echo one)\n\t{SECOND}\n"},
    ),
    "just": (
        "just lint",
        {
            "justfile": f'tool := "ruff"\n\n# Lint\nlint:\n    {FIRST}\n    {{{{tool}}}} check two\n'
        },
    ),
}


@pytest.mark.parametrize("chain", CHAINS)
def test_debt_in_one_step_neither_blocks_nor_hides_the_next(make, tmp_path, chain):
    command, files = CHAINS[chain]
    repo = make(
        {**RUFF, **files, "one/debt.py": DEBT, "two/a.py": ""}, lint_command=command
    )
    repo.env = {"PATH": path_with(tmp_path, "just")}
    assert "already failing" in repo.turn({"two/a.py": "x = 1\n"}).user
    reason = repo.turn({"two/a.py": "import sys\n"}).block
    assert "two/a.py:1" in reason
    assert "debt.py" not in reason


@pytest.mark.parametrize("inner", ["eslint .", "eslint old.js && eslint index.js"])
@pytest.mark.parametrize(
    "script", ["pnpm -r run lint", "npm run lint --workspaces", "turbo run lint"]
)
def test_debt_in_one_package_neither_blocks_nor_hides_another(make, script, inner):
    files = {
        "pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n",
        "turbo.json": {"tasks": {"lint": {"dependsOn": ["^lint"]}}},
        "package-lock.json": {"lockfileVersion": 3, "packages": {}},
    }
    for name, needs in {"a": {}, "b": {"a": "*"}}.items():
        manifest = {"name": name, "version": "1.0.0", "scripts": {"lint": inner}}
        files[f"packages/{name}/package.json"] = {**manifest, "dependencies": needs}
        files[f"packages/{name}/old.js"] = JS
        files[f"packages/{name}/index.js"] = CLEAN_JS
    repo = make(files, lint="npm").node_project()
    root = {"name": "root", "workspaces": ["packages/*"], "scripts": {"lint": script}}
    if "turbo" in script:
        root["packageManager"] = "npm@10.0.0"
    repo.commit({"package.json": root, ".gitignore": "node_modules\n.turbo\n"})
    assert "already failing" in repo.turn({"packages/a/old.js": f"// note\n{JS}"}).user
    reason = repo.turn({"packages/b/index.js": "missing();\n"}).block
    assert "packages/b/index.js" in reason
    assert "no-undef" in reason
    assert "old.js:" not in reason


def test_shellcheck(make, tmp_path):
    repo = make({"a.sh": "#!/bin/sh\nold=1\n"}, lint_command="shellcheck a.sh")
    repo.env = {"PATH": path_with(tmp_path, "shellcheck")}
    reason = repo.turn({"a.sh": "#!/bin/sh\nnew=1\nold=1\n"}).block
    assert "a.sh:2: SC2034 (warning): new appears unused" in reason
    assert "old appears" not in reason
