"""The reader, on captured output."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codex_hooks.core.project import Project
from codex_hooks.gate.compare import new_problems
from codex_hooks.gate.diagnostics import read
from support.tools import FIXTURES

SAMPLES = FIXTURES / "lint-output"
PROJECT = Project("/home/dev/app/.codex/hooks")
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
    "pnpm_r_nobail": [
        f"packages/{name}/src/index.js:{line}" for name in "ab" for line in (2, 3, 4)
    ],
    "pnpm_r_relative_paths": [
        f"packages/{name}/src/index.js:{line}" for name in "ab" for line in (2, 3)
    ],
}


def report(data):
    return read(PROJECT, ".", 1, bytearray(data))


def sample(name):
    return report((SAMPLES / f"{name}.txt").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_finds_each_problem_and_nothing_else(name):
    places = [
        ":".join(problem.text.split(": ")[0].split(":")[:2])
        for problem in sample(name).problems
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
def test_any_output_has_nothing_new_against_itself_even_with_crlf(lines):
    unix, windows = report(b"\n".join(lines)), report(b"\r\n".join(lines))
    assert not new_problems(unix.problems, windows.problems, lambda _: True)
    assert len(new_problems([], windows.problems, lambda _: True)) == len(unix.problems)
