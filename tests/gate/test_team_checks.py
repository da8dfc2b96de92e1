"""`checks` and `changed_together` in .codex/checks.json, and mistakes in that file."""

import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from codex_hooks.core.globs import matches
from codex_hooks.core.schema import Reader
from codex_hooks.core.sources import Source
from support.tools import ROOT

SCHEMA = json.loads((ROOT / "template/.codex/hooks/checks.schema.json").read_text())
RULE = {
    "on": "command",
    "match": "terraform apply",
    "do": "deny",
    "say": "部署 goes through CI.",
}


def test_checks_run_in_order_in_their_folder_and_only_when_their_paths_changed(
    repo, tmp_path
):
    def check(name, **fields):
        return {
            "name": name,
            "run": f"echo {name} $(basename $PWD) >> {tmp_path}/runs",
            **fields,
        }

    checks = [
        check("web", when=["web/**"], cwd="web"),
        check("api", when=["api/**"]),
        check("any"),
    ]
    repo.commit({".codex/checks.json": {"checks": checks}, "web/a.txt": ""})
    assert not repo.turn({}).raw
    assert not repo.turn({"web/a.txt": "1"}).raw
    assert (tmp_path / "runs").read_text() == "web web\nany project\n"


def test_a_test_suite_blocks_for_new_failures_only(repo):
    tests = "import app\n\n\ndef test_old():\n    assert object() is None\n\n\ndef test_x():\n    assert app.x < 5\n"
    check = {
        "name": "unit",
        "run": "python3 -m pytest -q -p no:cacheprovider",
        "when": ["*.py"],
    }
    repo.commit({".codex/checks.json": {"checks": [check]}, "test_a.py": tests})
    assert "Leave alone any that was there" in repo.turn({"app.py": "x = 2\n"}).block
    repo.stop(retry=True)
    repo.session = "another"  # which shares that run, even after a commit and a save
    repo.commit().write({"other.py": "y = 1\n"})
    assert not repo.turn({"notes.md": ""}).raw
    assert not repo.turn(
        {"test_a.py": "# note\n" + tests + "\n\ndef test_more():\n    assert app.x\n"}
    ).block
    reason = repo.turn({"app.py": "x = 9\n"}).block
    assert "unit" in reason
    assert "test_x" in reason
    assert "test_old" not in reason


@pytest.mark.parametrize("later_turns", [0, 1])
def test_a_failure_that_was_undone_is_new_when_it_comes_again(repo, later_turns):
    check = {"name": "unit", "run": "python3 -m pytest -q"}
    tests = "import app\n\n\ndef test_x():\n    assert app.x < 5\n"
    repo.commit({".codex/checks.json": {"checks": [check]}, "test_a.py": tests})
    assert repo.turn({"app.py": "x = 9\n"}).block
    repo.stop(retry=True)
    for _ in range(later_turns):
        assert not repo.turn({"app.py": "x = 7\n"}).block
    repo.checks("undo", "--to", "1")
    assert "test_x" in repo.turn({"app.py": "x = 8\n"}).block


def test_a_check_that_could_not_run_last_time_blocks_no_more(repo):
    check = {"name": "types", "run": "echo 'no such folder'; exit 2"}
    repo.commit({".codex/checks.json": {"checks": [check]}})
    assert repo.turn({"app.py": "x = 2\n"}).block
    repo.stop(retry=True)
    reply = repo.commit().turn({"app.py": "x = 3\n"})
    assert not reply.block
    assert "could not run" in reply.user


def test_a_check_that_was_mended_by_hand_blocks_when_it_breaks_again(repo):
    check = {"name": "smoke", "run": "! grep -q 9 app.py || exit 2"}
    repo.commit({".codex/checks.json": {"checks": [check]}})
    assert not repo.turn({"app.py": "x = 2\n"}).block
    assert repo.turn({"app.py": "x = 9\n"}).block
    repo.stop(retry=True)
    assert repo.commit({"app.py": "x = 3\n"}).turn({"app.py": "x = 99\n"}).block


def test_a_commit_does_not_cost_a_check_its_baseline(repo):
    check = {"name": "unit", "run": "python3 -m pytest -q"}
    files = {"conftest.py": "import app  # noqa\n", "test_a.py": "def test_a(): ...\n"}
    repo.commit({".codex/checks.json": {"checks": [check]}, **files})
    assert not repo.turn({"app.py": "x = 2\n"}).block
    reply = repo.commit().turn({"app.py": "import absent  # noqa\n"})
    assert "It passed when the turn began" in reply.block


def test_checks_share_the_sandbox_the_retry_and_the_deadline(make, outside):
    runs = {
        "escape": f"touch {outside}/x",
        "fails": "echo broken; exit 1",
        "slow": "sleep 60",
        "late": "true",
    }
    repo = make(
        {
            ".codex/checks.json": {
                "checks": [{"name": n, "run": r} for n, r in runs.items()]
            }
        },
        lint_timeout=5,
    )
    reply = repo.turn({"app.py": "import os\n"})
    assert "F401" in reply.block
    assert "broken" in reply.block
    assert reply.user.count("timed out") == 2
    assert not list(outside.iterdir())


def test_changed_together_reminds_once(repo):
    repo.commit(
        {
            ".codex/checks.json": {
                "changed_together": [
                    {"if": ["api/**"], "then": ["docs/**"], "say": "Update docs."}
                ]
            }
        }
    )
    assert "Update docs." in repo.turn({"api/a.txt": "1"}).block
    assert not repo.stop(retry=True).raw
    assert not repo.turn({"api/a.txt": "2", "docs/a.md": ""}).raw


def test_the_organisations_entries_and_the_teams_both_apply(repo):
    settings = {
        **json.loads(repo.read(".codex/hooks/settings.json")),
        "rules": [{**RULE, "match": "helm"}],
    }
    repo.write(
        {
            ".codex/hooks/settings.json": settings,
            ".codex/checks.json": {"rules": [RULE]},
        }
    )
    assert repo.shell("helm x").block
    assert repo.shell("terraform apply").block


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_the_file_as_people_save_it(repo, encoding):
    text = json.dumps(
        {"Rules": [{**RULE, "do": "Deny "}]}, indent="\t", ensure_ascii=False
    ).replace("\n", "\r\n")
    assert (
        "部署 goes through CI."
        in repo.write({".codex/checks.json": text.encode(encoding)})
        .shell("terraform apply")
        .block
    )
    assert not repo.prompt(baseline=False).raw


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"rules": [}', "line 2 column 11"),
        ("[]", "must be an object"),
        ('{"rules": [], "rules": []}', '"rules" is given twice'),
        ({"chekcs": []}, 'unknown key "chekcs". Did you mean "checks"?'),
        ({"checks": {}}, "checks: must be a list"),
        (
            {"checks": [{"name": "a", "run": "b", "when": "src"}]},
            "checks[0].when: must be a list",
        ),
        (
            {"checks": [{"name": "a", "rnu": "b"}]},
            'checks[0]: unknown key "rnu". Did you mean "run"?',
        ),
        (
            {"rules": [RULE, {**RULE, "do": "denny"}]},
            'rules[1].do: unknown value "denny". Did you mean "deny"?',
        ),
        ({"rules": [{**RULE, "match": " "}]}, "rules[0].match: must not be empty"),
        ({"rules": [{**RULE, "on": "output"}]}, "Valid here: note."),
    ],
)
def test_a_mistake_is_shown_and_the_built_in_checks_go_on(repo, content, message):
    shown = repo.commit({".codex/checks.json": content}).prompt().user
    assert ".codex/checks.json" in shown
    assert message in shown
    assert repo.shell("git reset --hard").block
    assert "F401" in repo.edit({"app.py": "import os\n"}).stop().block


def test_a_mistake_costs_only_its_own_entry(repo):
    assert (
        repo.write({".codex/checks.json": {"rules": [{"on": "x"}, RULE]}})
        .shell("terraform apply")
        .block
    )


TEXT = st.sampled_from(["a", "src/**", "git push"])
GLOBS = st.lists(TEXT, min_size=1, max_size=2)
ENTRIES = {
    "checks": st.fixed_dictionaries(
        {"name": TEXT, "run": TEXT}, optional={"when": GLOBS, "cwd": TEXT}
    ),
    "changed_together": st.fixed_dictionaries(
        {"if": GLOBS, "then": GLOBS}, optional={"say": TEXT}
    ),
    "rules": st.fixed_dictionaries(
        {
            "on": st.sampled_from(["command", "path", "prompt", "approval", "output"]),
            "match": TEXT,
            "do": st.sampled_from(["deny", "note", "exempt"]),
        },
        optional={"say": TEXT},
    ),
}
JUNK = st.sampled_from([None, "", "word", 1, [], [""], [1], {}])


@st.composite
def documents(draw):
    """Draw an entry that is likely to be valid, and spoil it half of the time."""
    key = draw(st.sampled_from(list(ENTRIES)))
    entry = draw(ENTRIES[key])
    field = draw(st.sampled_from([*entry, "other"]))
    damage = draw(st.sampled_from(["none", "none", "drop", "replace"]))
    if damage == "drop":
        entry.pop(field, None)
    elif damage == "replace":
        entry[field] = draw(JUNK)
    return {key: [entry]}


def test_our_reader_agrees_with_a_real_validator():
    seen = set()

    @given(documents())
    def agrees(document):
        reader = Reader(str(ROOT / "template/.codex/hooks"))
        reader.add(Source(name="repository", label="f", path=""), document)
        is_valid = jsonschema.Draft7Validator(SCHEMA).is_valid(document)
        ((key, entries),) = document.items()
        assert len(reader.entries[key]) == (len(entries) if is_valid else 0)
        assert bool(reader.errors) != is_valid
        seen.add((key, is_valid))

    agrees()
    assert seen == {(key, valid) for key in ENTRIES for valid in (True, False)}


@pytest.mark.parametrize(
    ("pattern", "hits", "misses"),
    [
        ("src/**", ["src/a.py", "src/a/b.py"], ["lib/src/a.py", "srcs/a"]),
        ("*.py", ["a.py", "x/y/a.py"], ["a.pyi"]),
        ("src/*.py", ["src/a.py"], ["src/x/a.py"]),
        ("**/test_*.py", ["test_a.py", "x/test_a.py"], ["x/a.py"]),
        ("./docs/", ["docs/a.md"], ["x/docs/a.md"]),
        ("app\\[id]\\**", ["app/[id]/page.tsx"], ["app/x/page.tsx"]),
    ],
)
def test_globs(pattern, hits, misses):
    assert [path for path in hits + misses if matches(path, [pattern])] == hits


def test_a_second_packages_debt_does_not_block(repo):
    check = {
        "name": "api",
        "run": "ruff check --isolated .",
        "when": ["api/**"],
        "cwd": "api",
    }
    repo.commit(
        {".codex/checks.json": {"checks": [check]}, "api/debt.py": "import os\n"}
    )
    assert not repo.turn({"api/new.py": "x = 1\n"}).block
    assert "api/new.py:1" in repo.turn({"api/new.py": "import sys\n"}).block
