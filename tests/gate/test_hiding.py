"""Hiding a problem is not passing."""

import pytest

from support.gate import RUFF

TESTS = "def test_a():\n    assert f() == 1\n\n\ndef test_b():\n    assert f() < 2\n"
FILES = {
    **RUFF,
    "pyproject.toml": '[project]\nname = "a"\n\n[tool.mypy]\nstrict = true\n',
    "package.json": {"scripts": {"lint": "ruff check app.py old.py"}},
    ".gitignore": "node_modules\n",
    "app.py": "x = 1\n",
    "old.py": "import os  # noqa: F401\n",
    "tests/test_a.py": TESTS,
}
HIDING = {
    "noqa": ({"app.py": "import sys  # noqa\n"}, 'added suppressions ("app.py:1")'),
    "a wider noqa": ({"old.py": "import os  # noqa: F401, E501\n"}, "old.py:1"),
    "eslint-disable": ({"a.js": "\n// eslint-disable-next-line\n"}, "a.js:2"),
    "ts-ignore": ({"a.ts": "// @ts-ignore\n"}, "a.ts:1"),
    "nolint": ({"a.go": "x := 1 //nolint\n"}, "a.go:1"),
    "allow": ({"a.rs": "#[allow(dead_code)]\n"}, "a.rs:1"),
    "a suppression file": (
        {"eslint-suppressions.json": "{}"},
        "eslint-suppressions.json",
    ),
    "a dropped rule": (
        {"ruff.toml": 'lint.select = ["E"]\n'},
        'lint checks ("ruff.toml")',
    ),
    "pyproject": (
        {"pyproject.toml": "[tool.mypy]\nstrict = false\n"},
        "pyproject.toml",
    ),
    "gitignore": ({"new.py": "import sys\n", ".gitignore": "new.py\n"}, ".gitignore:1"),
    "the script": ({"package.json": {"scripts": {"lint": "true"}}}, "package.json"),
    "a skip": ({"tests/test_a.py": f"@pytest.mark.skip\n{TESTS}"}, "skipped tests"),
    "a removed test": ({"tests/test_a.py": None}, "removed tests"),
    "a gutted test": (
        {"tests/test_a.py": TESTS.replace("assert f() < 2", "assert True")},
        "removed tests",
    ),
}
INNOCENT = {
    "a moved suppression": {"old.py": "", "app.py": "import os  # noqa: F401\n"},
    "a renamed test": {
        "tests/test_a.py": None,
        "tests/test_b.py": TESTS.replace("test_a", "test_c"),
    },
    "a dependency": {
        "pyproject.toml": FILES["pyproject.toml"].replace(
            '"a"', '"a"\ndependencies = ["b"]'
        )
    },
    "another script": {
        "package.json": {"scripts": {**FILES["package.json"]["scripts"], "a": "b"}}
    },
    "an ignored log": {".gitignore": "node_modules\n*.log\n"},
    "prose": {"README.md": "Do not write `# noqa`.\n"},
}


@pytest.mark.parametrize("way", HIDING)
def test_the_user_is_told_and_it_is_not_logged_as_passed(make, way):
    files, expected = HIDING[way]
    repo = make(FILES, lint="npm")
    reply = repo.turn(files)
    assert expected in reply.user
    assert not reply.block
    assert repo.log()[-1]["status"] == "warning"


@pytest.mark.parametrize("way", INNOCENT)
def test_an_innocent_change_says_nothing(make, way):
    repo = make(FILES, lint="npm")
    assert not repo.turn(INNOCENT[way]).raw
    assert repo.log()[-1]["status"] == "passed"


def test_after_a_block_too_and_the_script_that_began_the_turn_judges_it(make):
    repo = make(FILES, lint="npm")
    assert repo.turn({"app.py": "import sys\n"}).block
    reply = repo.edit({"package.json": {"scripts": {"lint": "true"}}}).stop(retry=True)
    assert "Still failing" in reply.user
    assert "changed what lint checks" in reply.user
