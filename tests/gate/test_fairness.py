"""Only what the turn broke blocks."""

import os

import pytest

from support.gate import DEBT, RUFF, only
from support.repo import Repo


@pytest.fixture
def repo(make):
    return make({**RUFF, "debt.py": DEBT, "app.py": "x = 1\n"})


def test_old_debt_is_mentioned_once_and_never_passed(repo):
    first, second = (
        repo.turn({"app.py": "x = 2\n"}),
        repo.turn({"debt.py": "# moved down\n\n" + DEBT}),
    )
    assert not first.block
    assert "already failing" in first.user
    assert not second.raw
    assert repo.log()[-1]["status"] == "warning"


def test_the_developers_errors_never_block(repo):
    assert (
        not repo.write({"app.py": "import sys\n"})
        .turn({"app.py": "import sys\nx = 2\n"})
        .block
    )
    repo.append("app.py", "y = between\n")
    assert not repo.turn({"other.py": "z = 1\n"}).block
    assert "between" in repo.checks("lint").stdout


def test_a_rename_is_not_new_but_a_copy_is(repo):
    repo.prompt()
    repo.run("git mv debt.py moved.py")
    assert not repo.stop().block
    assert "copy.py" in repo.turn({"copy.py": DEBT}).block


def test_editing_the_offending_line_is_not_new(repo):
    assert not repo.turn(
        {"debt.py": DEBT.replace("a == None", "a.b == None  # why")}
    ).block


def test_rewriting_the_lines_around_it_too_is_not_new(repo):
    rewritten = DEBT.replace(
        "    return a == None\n", "    b = a\n    c = b == None\n    return c\n"
    )
    assert not repo.turn({"debt.py": rewritten}).block


def test_replacing_one_error_with_another_is_new(repo):
    only(repo.turn({"debt.py": DEBT.replace("import os", "import json")}), "`json`")


def test_fixing_one_and_adding_its_twin_is_new(repo):
    swapped = DEBT.replace("a == None", "a is None").replace(
        "return a\n", "return a.b == None\n"
    )
    only(repo.turn({"debt.py": swapped}), "debt.py:10:19: E711")


def test_a_second_identical_line_is_named_by_its_own_place(repo):
    reply = repo.turn(
        {
            "debt.py": DEBT.replace(
                "import os\n", "import os\n\n\ndef e(a):\n    return a == None\n"
            )
        }
    )
    assert "debt.py:5:" in reply.block
    assert reply.block.count("E711") == 1


JS = "export function f(a) {\n  debugger;\n  return a;\n}\n"
TS = {
    "tsconfig.json": {"compilerOptions": {"noEmit": True, "types": [], "lib": ["es5"]}}
}
LINTERS = {
    "ruff check .": ("a.py", DEBT, "y = missing\n", "F821"),
    "mypy --cache-dir /dev/null .": (
        "a.py",
        "x: int = 'a'\n",
        "y: str = 1\n",
        'variable has type "str"',
    ),
    "eslint .": ("a.js", JS, "export const b = 1 == 2;\n", "eqeqeq"),
    "biome lint a.js": ("a.js", JS, "export const b = f(1) == 2;\n", "noDoubleEquals"),
    "oxlint --deny-warnings a.js": (
        "a.js",
        JS,
        "const unused = 1;\n",
        "no-unused-vars",
    ),
    "tsc": (
        "a.ts",
        "export const a: string = 1;\n",
        "export const b: number = true;\n",
        "boolean",
    ),
    "tsc --pretty": (
        "a.ts",
        "export const a: string = 1;\n",
        "export const b: number = true;\n",
        "boolean",
    ),
}


@pytest.mark.parametrize("command", LINTERS)
def test_real_linters(make, command):
    name, debt, breakage, expected = LINTERS[command]
    repo = make({**RUFF, **TS, name: debt}, lint_command=command).node_project()
    shifted = ("# note\n" if name.endswith("py") else "// note\n") + debt
    assert "already failing" in repo.turn({name: shifted}).user
    reason = repo.turn({name: shifted + breakage}).block
    assert expected in reason
    assert reason.count(f"\n{name}:") == 1


def test_prettier(make):
    repo = make(
        {"a.js": "let  a\n", "b.js": "let b;\n"}, lint_command="prettier --check ."
    )
    assert not repo.turn({"a.js": "let  a\nlet c;\n"}).block
    reason = repo.turn({"b.js": "let  b\n"}).block
    assert "b.js" in reason
    assert "a.js" not in reason


def test_a_pnpm_workspace(make):
    package = {"scripts": {"lint": "oxlint --deny-warnings -f unix"}}
    files = {
        f"packages/{name}/package.json": {"name": name, **package} for name in "ab"
    }
    files |= {
        "packages/a/i.js": JS,
        "packages/b/i.js": "export {};\n",
        "pnpm-workspace.yaml": "packages: [packages/*]\n",
    }
    repo = make(files, lint="pnpm").node_project("pnpm -r run lint")
    assert not repo.turn({"packages/a/i.js": "// note\n" + JS}).block
    reason = repo.turn({"packages/b/i.js": JS}).block
    assert "packages/b/i.js:2" in reason
    assert "packages/a" not in reason


def test_breakage_in_an_untouched_importer(make):
    files = {
        "lib.ts": "export const n = 1;\n",
        "use.ts": 'import { n } from "./lib";\nconst m: number = n;\nconst o: string = 1;\n',
    }
    reason = (
        make({**TS, **files}, lint_command="tsc")
        .turn({"lib.ts": 'export const n = "";\n'})
        .block
    )
    assert "use.ts:2" in reason
    assert "use.ts:3" not in reason


def test_a_capped_list_can_hide_failures(make):
    repo = make(
        {"a.js": "debugger;\n" * 30, "z.js": ""}, lint_command="biome lint a.js z.js"
    )
    assert not repo.turn({"z.js": "// note\n"}).block
    assert repo.turn({"a.js": "debugger;\n" * 31}).block


def test_a_crash_is_not_taken_for_fewer_problems(repo):
    assert "ruff.toml" in repo.turn({"ruff.toml": "nonsense"}).block


def test_a_conversation_is_not_blamed_for_anothers_patch(repo):
    other = Repo(repo.path, init=False)
    other.session = "session-2"
    repo.prompt(), other.prompt()
    other.patch("*** Add File: theirs.py")
    only(other.edit({"theirs.py": "import json\n"}).stop(), "`json`")
    other.stop(retry=True)
    reply = repo.edit({"app.py": "import sys\n"}).stop()
    assert "`sys`" in reply.block
    assert "`json`" not in reply.block


def test_a_linked_worktree_has_its_own_state(repo, tmp_path):
    repo.git("worktree", "add", tmp_path / "side")
    side = Repo(tmp_path / "side", init=False)
    repo.prompt()
    only(side.turn({"app.py": "import sys\n"}), "`sys`")
    assert not repo.stop().raw
    assert side.log()[-1]["status"] == "blocked"


def test_a_conflict_that_predates_the_turn(repo):
    repo.git("switch", "-c", "other")
    repo.commit({"app.py": "x = 2\n"}).git("switch", "main")
    repo.commit({"app.py": "x = 3\n"}).git("merge", "other", check=False)
    assert not repo.turn({"new.py": "y = 1\n"}).block
    assert "app.py" not in repo.turn({"new.py": "import sys\n"}).block != ""


@pytest.mark.parametrize("junk", ["", "[]", '00000000 {"tree": 1}'])
def test_corrupt_state_counts_as_none(repo, junk):
    repo.prompt()
    repo.write(dict.fromkeys(repo.state_files(), junk))
    only(repo.edit({"app.py": "import sys\n"}).stop(), "`sys`")


def test_one_package_of_a_monorepo(template, tmp_path):
    top = Repo(tmp_path / "mono").write({"other/bad.py": "import json\n"})
    package = (
        Repo(top.path / "pkg/web", init=False)
        .write({**RUFF, "debt.py": DEBT})
        .install(template)
        .commit()
    )
    only(package.turn({"app.py": "import sys\n"}), "\napp.py:1")
    assert not package.shell("git restore debt.py").raw


def test_readable_debt_does_not_hide_an_unreadable_failure(make):
    repo = make(
        {**RUFF, "debt.py": DEBT, "said.txt": ""},
        lint_command="ruff check .; cat said.txt; exit 1",
    )
    assert (
        "Licence header" in repo.turn({"said.txt": "Licence header is missing\n"}).block
    )


def test_new_problems_elsewhere_are_reported_after_the_debt_notice_too(repo):
    assert "already failing" in repo.turn({"app.py": "x = 2\n"}).user
    assert (
        "theirs.py"
        in repo.write({"theirs.py": "import json\n"})
        .turn({"app.py": "x = 3\n"}, baseline=False)
        .user
    )


def test_an_edited_line_whose_message_quotes_it_is_still_the_old_problem(make):
    line = "def f(a, b):\n    return not a == b\n"
    repo = make({"ruff.toml": 'lint.select = ["SIM"]\n', "a.py": line})
    assert (
        "already failing"
        in repo.turn({"a.py": line.replace("a == b", "a.x == b")}).user
    )


def test_a_check_that_only_names_a_file_gives_codex_its_output(make):
    check = "[ ! -e b.py ] || { echo Checking; echo b.py; echo It needs a licence; exit 1; }"
    reason = make(lint_command=check).turn({"b.py": "x = 1\n"}).block
    assert "It needs a licence" in reason
    assert "is listed" not in reason


def test_paths_are_shortened_only_at_a_folders_boundary(make):
    repo = make(
        name="poet",
        lint_command='[ ! -e a.py ] || { echo "$PWD"ry-venvs "$PWD/a.py"; exit 1; }',
    )
    assert f"{repo.path}ry-venvs a.py" in repo.turn({"a.py": ""}).block


def test_state_holds_no_source_and_cleans_up(repo):
    repo.write({".git/codex-hooks/old.turn": ""})
    os.utime(repo.path / ".git/codex-hooks/old.turn", (1, 1))
    for number in range(9):
        repo.turn({"app.py": f"x = {number + 2}\n"})
    state = repo.state_files()
    assert len([path for path in state if path.name.startswith("run-")]) == 6
    assert not (repo.path / ".git/codex-hooks/old.turn").exists()
    assert not [path for path in state if b"import" in path.read_bytes()]
