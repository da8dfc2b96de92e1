"""The reader, on captured output."""

import posixpath
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codex_hooks.gate.readers import output, patches
from support.tools import FIXTURES

SAMPLES = FIXTURES / "lint-output"
PACKAGES = {"a": "packages/a", "b": "packages/b"}
ESLINT = ["src/app.js:2", "src/app.js:3", "src/app.js:4", "src/說明 notes.js:1"]
RUFF = [
    "py/app.py:1",
    "py/app.py:2",
    "py/app.py:6",
    "py/app.py:6",
    "py/app.py:9",
    "py/說明 notes.py:1",
]
OXLINT = ["src/app.js:2", "src/app.js:3", "src/說明 notes.js:1"]
EXPECTED = {
    **dict.fromkeys(
        [
            "eslint_stylish",
            "eslint_stylish_colour",
            "npm_run_eslint",
            "pnpm_run_eslint",
        ],
        ESLINT,
    ),
    **dict.fromkeys(["oxlint_agent", "oxlint_default", "oxlint_graphical"], OXLINT),
    **dict.fromkeys(["tsc", "tsc_pretty"], ("ts/lib.ts:2", "ts/use.ts:3")),
    "ruff_full": RUFF,
    "ruff_concise": RUFF,
    "ruff_full_colour": RUFF[:-1],
    "ruff_format_check": ["py/app.py:6"],
    "biome_lint": ESLINT,
    "biome_check": ["src/app.js", *ESLINT[:3]],
    "prettier_check": ["src/app.js"],
    "next_lint": ["pages/a.js:1", "pages/a.js:2"],
    "shellcheck": ["a.sh:2", "a.sh:3"],
    "pre_commit_fixer": ["app/a.py:3", "app/a.py:4"],
    "turbo_eslint": ["packages/a/src/a.js:1", "packages/a/src/a.js:2"],
    "turbo_tsc": ["packages/a/src/index.ts:1", "packages/a/src/index.ts:2"],
    "npm_workspaces_tsc": ["packages/a/src/index.ts:1", "packages/a/src/index.ts:2"],
    "pnpm_r_nobail": [
        f"packages/{name}/src/index.js:{line}" for name in "ab" for line in (2, 3, 4)
    ],
    "pnpm_r_relative_paths": [
        f"packages/{name}/src/index.js:{line}" for name in "ab" for line in (2, 3)
    ],
}


def find(package, name):
    """Stand in for the project's files, which the samples do not come with."""
    name = name.removeprefix("/home/dev/app/")
    if not re.fullmatch(r"[\w./]+(?: notes)?\.(?:js|ts|py|sh)", name):
        return ""
    return posixpath.normpath(
        posixpath.join("" if "packages/" in name else package, name)
    )


def report(data):
    return output.read(data, find, PACKAGES)


def sample(name):
    return report((SAMPLES / f"{name}.txt").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_finds_each_problem_and_nothing_else(name):
    places = [
        f"{found.path}:{found.place.partition(':')[0]}".rstrip(":")
        for found in sample(name).found
    ]
    assert sorted(places) == list(EXPECTED[name])


def test_notices_when_problems_are_left_out():
    assert sample("biome_capped").capped
    assert sample("pnpm_r_bail").stopped
    assert not sample("ruff_full").capped
    assert not sample("pnpm_r_nobail").stopped


LINES = sorted(
    {line for file in SAMPLES.glob("*.txt") for line in file.read_bytes().splitlines()}
)


@given(st.lists(st.sampled_from(LINES) | st.binary(max_size=30), max_size=30))
def test_any_output_reads_the_same_with_crlf(lines):
    assert report(b"\n".join(lines)) == report(b"\r\n".join(lines))


def test_a_message_that_mypy_wrapped_is_whole():
    data = (
        b'a.py:1: error: Incompatible types in assignment (expression has type "str",\n'
        b'variable has type "int")  [assignment]\n    x: int = "a"\n             ^~~\n'
        b"a.py:2: error:\nName is not defined  [name-defined]\n"
    )
    first, second = report(data).found
    assert first.message.endswith('"str", variable has type "int")  [assignment]')
    assert second.message == "error: Name is not defined  [name-defined]"


@given(
    st.lists(
        st.sampled_from([b"diff --git a a", b"@@ -1,2 +1 @@", b"@@ -", b"+x"])
        | st.binary()
    )
)
def test_any_diff_is_read_to_its_end(lines):
    fixes = patches.Fixes(b"\n".join(lines), str)
    assert all(found.is_fix for found in fixes.found)
