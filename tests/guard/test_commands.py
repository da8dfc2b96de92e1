"""The commands guard. No command here is ever run, except plain words given to printf."""

import contextlib
import shlex
import sys
import time

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from codex_hooks.core.limits import TooLargeError
from codex_hooks.core.paths import within
from codex_hooks.programs import index
from codex_hooks.shell.parser import Parser
from codex_hooks.shell.syntax import CMD, POSIX, POWERSHELL
from support.cases import built_in_rules, cases, reasons
from support.keys import token
from support.repo import Repo
from support.tools import sh


def broken(judge, command):
    return [finding.rule for finding in judge(command)]


@pytest.mark.parametrize(("command", "rule"), cases())
def test_labelled_cases(judge, command, rule):
    assert (broken(judge, command) or ["allow"])[0] == rule


def test_every_rule_has_a_case():
    assert {rule for _, rule in cases()} == {*reasons(), "allow"}


@pytest.mark.parametrize("rule", built_in_rules(), ids=lambda rule: rule.example)
def test_each_rule_refuses_its_example(judge, rule):
    assert broken(judge, rule.example)[:1] == [rule.reason.id]


@pytest.mark.parametrize("family", index.FAMILIES)
def test_the_index_lists_what_each_family_knows(family):
    assert set(index.FAMILIES[family].split()) == set(index.programs_of(family))


REFUSED = st.sampled_from(
    [
        "git reset --hard",
        "git clean -fd",
        "git push -f",
        "rm -rf ~",
        "rm -rf /etc",
        "tee .git/config",
    ]
)
AROUND_WORDS = [
    "sudo -u root ",
    "env A=1 ",
    "timeout 5 ",
    "nohup ",
    "command ",
    "xargs -n1 ",
    "nice -n 3 ",
]
AROUND_TEXT = [
    "( {} )",
    "{{ {}\n}}",
    "true && {}",
    "if true; then\n{}\nfi",
    'echo "$( {}\n)"',
    "for i in 1; do\n{}\ndone",
]
AROUND_QUOTED = [
    "bash -c {}",
    "eval {}",
    "echo {} | sh",
    "sh <<< {}",
    "sudo sh -ec {}",
    "find . -exec sh -c {} \\;",
]


@given(
    REFUSED,
    st.lists(st.sampled_from(AROUND_WORDS), max_size=3),
    st.lists(st.sampled_from(AROUND_TEXT + AROUND_QUOTED), max_size=4),
)
def test_a_refused_command_stays_refused_under_any_wrapper(
    judge, command, prefixes, wrappers
):
    command = "".join(prefixes) + command
    for wrapper in wrappers:
        command = wrapper.format(
            shlex.quote(command) if wrapper in AROUND_QUOTED else command
        )
    assert broken(judge, command)


@given(
    st.sampled_from(cases()),
    st.sampled_from(
        ["echo {}", "git commit -m {}", "grep -e {} docs", "printf %s {} > a.txt"]
    ),
)
def test_quoted_as_data_it_passes(judge, case, use):
    assert not broken(judge, use.format(shlex.quote(case[0])))
    assert not broken(judge, f"cat > notes.md <<'END'\n{case[0]}\nEND")


PIECES = sorted(
    {piece for command, _ in cases() for piece in command.split(" ")}
    | set("\"'`$(){}[]<>|&;#\\^%@\n\0\1")
)
NOISE = st.lists(
    st.sampled_from(PIECES) | st.just(" ") | st.text(max_size=3), max_size=14
)


@example(["a <(b"], "")
@given(NOISE, st.sampled_from(["", " "]))
def test_any_text_is_read_to_its_end(judge, pieces, glue):
    text = glue.join(pieces)
    for dialect in (POSIX, POWERSHELL, CMD):
        parser = Parser(text, dialect, lambda: None)
        parser.commands()
        assert parser.at >= len(parser.text)
    with contextlib.suppress(TooLargeError):
        assert broken(judge, f"git reset --hard\n{text}")[0] == "git-reset"


INSIDE = st.text("ab 專#;&|<>(){}*~=-\t\n", max_size=5)
PART = st.one_of(
    st.text("ab-=/.:,專%^", min_size=1, max_size=3),
    st.sampled_from("ab \"'$`\\#;&|<>()*").map("\\{}".format),
    st.text('a "$`\\#;\n', max_size=4).map("'{}'".format),
    st.lists(
        INSIDE | st.sampled_from(['\\"', "\\$", "\\\\", "\\a", "'", "\\\n"]), max_size=3
    ).map(lambda p: f'"{"".join(p)}"'),
)


@given(
    st.lists(st.lists(PART, min_size=1, max_size=3).map("".join), max_size=4),
    st.sampled_from([" ", "\t", " \\\n "]),
)
def test_word_splitting_agrees_with_bash(words, blank):
    line = blank.join(["printf", "'%s\\0'", "first", *words])
    assert (
        Parser(line, POSIX, lambda: None).commands()[0].words[2:]
        == sh("bash", "-c", line).stdout.split("\0")[:-1]
    )


def test_a_refusal_names_rule_reason_and_safer_way_and_repeats_nothing(repo):
    reason = repo.shell(f"git push -f https://x:{token()}@example.invalid/a").block
    assert (
        reason
        == "[git-push] A forced or mirror push overwrites shared history. Use `git push --force-with-lease`."
    )


@pytest.mark.parametrize(
    "command", ["git restore {}", "git checkout -- {}", "git checkout HEAD {}"]
)
def test_codex_may_undo_its_own_edit_but_not_the_developers(repo, command):
    repo.commit({"mine.py": ""}).write({"mine.py": "# the developer's"})
    assert repo.shell(command.format("app.py")).block  # no record of the turn's start
    repo.prompt(baseline=False)
    repo.edit({"app.py": "x = 2\n"})
    assert not repo.shell(command.format("app.py")).raw
    assert all(
        repo.shell(command.format(paths)).block
        for paths in ("mine.py", "app.py mine.py", ".", "'*.py'")
    )


@pytest.mark.parametrize(
    "kept", ["loose", "packed", "as a tag", "by the main checkout"]
)
def test_a_branch_wins_over_a_folder_of_its_name_wherever_git_keeps_it(repo, kept):
    repo.commit({"docs/a.md": "", "src/a.py": ""})
    repo.git("tag" if kept == "as a tag" else "branch", "docs")
    repo.git("branch", "feature/src")
    if kept == "packed":
        repo.git("pack-refs", "--all")
    if kept == "by the main checkout":
        repo.git("worktree", "add", "-q", "../linked")
        repo = Repo(repo.path.parent / "linked", init=False)
    assert not repo.shell("git checkout docs").raw
    assert all(
        "git-discard" in repo.shell(f"git checkout {path}").block
        for path in ("src", "./docs", "-- docs")
    )


def test_an_empty_git_folder_is_not_the_top(repo):
    (repo.path / "build/.git").mkdir(
        parents=True
    )  # Codex's sandbox makes one where a command runs
    assert (
        "delete-project"
        in repo.shell("cd build && rm -rf $(git rev-parse --show-toplevel)").block
    )


def test_patches(repo):
    refused = [
        "*** Add File: .codex/a",
        "*** Update File: a\n*** Move to: .git/a",
        "*** Delete File: .env\r",
    ]
    assert all(repo.patch(body).block for body in refused)
    assert repo.patch(
        "*** Update File: ../.git/config", cwd=str(repo.path / "missing")
    ).block
    assert not repo.patch(
        "*** Add File: .env.example\n+rm -rf /\n+*** Add File: .git/a"
    ).raw


def test_the_calls_own_folder_counts(repo):
    assert not repo.shell("rm -rf *", cwd=str(repo.path / "build")).raw
    assert "delete-outside" in repo.shell("rm -rf build", cwd="/usr").block


def test_letter_case_is_ignored_where_the_system_ignores_it(monkeypatch):
    assert not within("/Work/App/x", "/work/app")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert within("/Work/App/x", "/work/app")


def test_team_rules(repo):
    team = [
        {
            "on": "command",
            "match": "terraform apply",
            "do": "deny",
            "say": "Deploys go through CI.",
        },
        {"on": "command", "match": "npm install", "do": "note", "say": "Pin versions."},
        {"on": "command", "match": "git branch -D", "do": "exempt"},
        {"on": "path", "match": "migrations/**", "do": "deny", "say": "Generate them."},
        {"on": "path", "match": ".env.test", "do": "exempt"},
    ]
    repo.write({".codex/checks.json": {"rules": team}})
    assert (
        "through CI" in repo.shell("cd x && sudo /bin/terraform -chdir=y apply").block
    )
    assert (
        repo.shell("npm install a").context
        == "[team command rule: npm install] Pin versions."
    )
    assert repo.shell("git branch -D a && git reset --hard").block.startswith(
        "[git-reset]"
    )
    assert "Generate" in repo.patch("*** Add File: migrations/1.sql").block
    assert repo.shell("rm -r migrations").block
    for command in (
        "echo terraform apply",
        "terraform plan",
        "git branch -D a",
        "cat migrations/1.sql .env.test",
    ):
        assert not repo.shell(command).raw


def test_a_guard_that_is_not_chosen_judges_nothing(make):
    repo = make(guards=[])
    assert not repo.patch("*** Delete File: .env").raw
    assert not repo.prompt(token(), baseline=False).raw


@pytest.mark.parametrize(
    "command",
    [
        "x" * 4_000_001,
        "$(" * 60,
        "eval " * 60 + "ls",
        "a=xx;" + "a=$a$a;" * 40,
        "rm -r " + "{a,b}" * 20,
        "${" * 99,
    ],
    ids=["size", "nesting", "wrappers", "doubling", "braces", "defaults"],
)
def test_past_a_limit_it_refuses_and_says_why(repo, command):
    assert "TooLargeError" in repo.shell(command).block


def test_a_megabyte_is_still_judged(repo):
    for filler in (
        "cat > a <<EOF\n" + "text $x\n" * 125_000 + "EOF\n",
        "echo " + "word " * 200_000 + "\n",
    ):
        assert not repo.shell(filler).raw
        assert "git-reset" in repo.shell(filler + "git reset --hard").block


def test_explain_executes_nothing(repo):
    done = repo.checks("explain", "touch ran; cd src && sudo git reset --hard")
    assert done.returncode == 1
    assert not (repo.path / "ran").exists()
    assert (
        "POSIX shell: git reset --hard  (in src)\nrefused\n[git-reset]" in done.stdout
    )
    assert repo.checks("explain", "git", "clean", "-n").returncode == 0


@pytest.mark.parametrize(
    "command", ["powershell -enc ZwBp\ufffd", "powershell -enc ZwBpA"]
)
def test_an_encoded_command_that_does_not_decode_is_refused(repo, command):
    assert "cannot-judge" in repo.shell(command).block


def test_a_patch_with_a_nul_in_a_path_is_refused(repo):
    assert repo.patch("*** Delete File: \0/server.key").block


def test_what_was_uncommitted_after_an_interruption_may_not_be_restored(repo):
    repo.prompt(baseline=False)
    repo.write({"app.py": "x = 2\n"}).prompt(baseline=False)
    assert "git-discard" in repo.shell("git restore app.py").block


def test_a_folder_may_go_unless_it_holds_work_from_before_the_turn(repo):
    repo.commit({".gitignore": "ignored\n", "old/a.txt": "", "edited/a.txt": ""})
    repo.write({"ignored/a.txt": "", "mine/a.txt": ""}).prompt(baseline=False)
    repo.edit({"new/a.txt": "", "edited/a.txt": "by Codex"}).save({"saved/a.txt": ""})
    assert not repo.shell("rm -rf old ignored new edited").raw
    assert "[delete-work]" in repo.shell("rm -rf mine").block
    assert "[delete-work]" in repo.shell("rm -rf saved").block


@pytest.mark.parametrize("command", ["git restore {}", "git checkout -- {}/"])
def test_a_folder_may_be_restored_unless_it_holds_others_work(repo, command):
    folders = ("clean", "edited", "mine", "saved")
    repo.commit({f"{folder}/a.txt": "" for folder in folders})
    repo.write({"mine/a.txt": "the developer's"}).prompt(baseline=False)
    repo.edit({"edited/a.txt": "by Codex"}).save({"saved/a.txt": "the developer's"})
    refused = [name for name in folders if repo.shell(command.format(name)).block]
    assert refused == ["mine", "saved"]


@pytest.mark.parametrize(
    "command",
    [
        "git restore .",
        "git restore ../{}",
        '[ -n "$CI" ] && cd clean; git restore .',
        "cd clean && git submodule foreach 'git checkout .'",
    ],
)
def test_the_whole_project_is_never_restored(repo, command):
    repo.commit({"clean/a.txt": ""}).prompt(baseline=False)
    assert "[git-discard]" in repo.shell(command.format(repo.path.name)).block


@pytest.mark.parametrize("path", ["src", "src/a.txt"])
def test_nothing_is_restored_in_a_checkout_that_git_ignores(repo, path):
    repo.commit({".gitignore": "side\n", "src/a.txt": ""})
    repo.git("worktree", "add", "-q", "side")
    repo.write({"side/src/a.txt": "the developer's"}).prompt(baseline=False)
    assert "[git-discard]" in repo.shell(f"git -C side restore {path}").block


@pytest.mark.parametrize(
    "then", ["true", "git rm -q --cached src/a.txt", "git config filter.a=b.clean cat"]
)
def test_a_folder_is_not_restored_over_a_change_that_codex_did_not_name(repo, then):
    repo.commit({"src/a.txt": ""}).prompt(baseline=False)
    repo.script("sh -c ./absent || true").save({"src/a.txt": "the developer's"})
    repo.run(then)
    assert "[git-discard]" in repo.shell("git checkout HEAD -- src").block


def test_a_clone_that_the_turn_made_is_its_own(repo):
    repo.prompt(baseline=False)
    repo.script("git clone -q . tmp/upstream").edit({"tmp/upstream/app.py": ""})
    assert not repo.shell("git -C tmp/upstream restore app.py").raw
    assert not repo.shell("rm -rf tmp").raw


def test_a_cache_does_not_keep_a_folder_from_another_commit(repo):
    repo.commit({".gitignore": "__pycache__\n", "lib/a.py": ""}).commit()
    repo.write({"lib/__pycache__/a.pyc": ""}).prompt(baseline=False)
    assert not repo.shell("git checkout HEAD~1 -- lib").raw


@pytest.mark.parametrize("path", ["config", "config/local.json"])
@pytest.mark.parametrize("command", ["git restore -s HEAD~1", "git checkout HEAD~1"])
def test_an_old_commit_may_not_overwrite_what_is_ignored_now(repo, command, path):
    repo.commit({"config/a.json": "", "config/local.json": "old"})
    repo.git("rm", "--cached", "config/local.json")
    repo.commit({".gitignore": "local.json\n"}).write({"config/local.json": "mine"})
    repo.prompt(baseline=False)
    assert "[git-discard]" in repo.shell(f"{command} {path}").block
    assert not repo.shell(f"{command} config/a.json").raw


def test_a_side_of_an_old_conflict_may_be_taken_until_someone_edits_it(repo):
    repo.git("switch", "-c", "other")
    repo.commit({"c.txt": "theirs"}).git("switch", "main")
    repo.commit({"c.txt": "ours"}).git("merge", "other", check=False)
    repo.prompt(baseline=False)
    assert not repo.shell("git checkout --theirs c.txt").raw
    time.sleep(0.1)
    repo.save({"c.txt": "half resolved"}).prompt(baseline=False)
    assert "[git-discard]" in repo.shell("git checkout --theirs c.txt").block


def test_a_worktree_may_be_removed_by_force_only_with_nothing_uncommitted(
    repo,
):
    side = repo.path.parent / "side"
    repo.git("worktree", "add", side)
    assert not repo.shell(f"git worktree remove --force {side}").raw
    (side / "mine.txt").touch()
    assert repo.shell(f"git worktree remove --force {side}").block


def test_each_guard_can_be_chosen_alone(make):
    commands, infrastructure = (
        make(guards=["commands"]),
        make(guards=["infrastructure"]),
    )
    assert not commands.shell("terraform destroy").raw
    assert infrastructure.shell("terraform destroy").block
    assert not infrastructure.shell("git reset --hard; rm -rf /").raw
