"""Checkpoints, and `checks.py undo`."""

import os
import random
import shutil
import sys

import pytest

from support.keys import token
from support.repo import Repo
from support.tools import sh

WORK = {"app.txt": "changed", "notes/a.txt": "untracked"}


@pytest.fixture
def repo(make):
    return make({"app.txt": "committed", "clean.txt": "clean"}, lint="none").write(WORK)


def state(repo):
    """Return every file's mode and bytes, or a link's target."""
    found = {}
    for folder, below, names in os.walk(repo.path):
        below[:] = [name for name in below if name not in (".git", ".codex")]
        for path in (os.path.join(folder, name) for name in names + below):
            if os.path.islink(path):
                found[path] = os.readlink(path)
            elif os.path.isfile(path):
                found[path] = (
                    os.stat(path).st_mode,
                    repo.path.joinpath(path).read_bytes(),
                )
    return found


def turn(repo, script):
    repo.prompt(baseline=False)
    return repo.script(script).stop()


def git_state(repo):
    names = ("objects", "refs", "index", "HEAD")
    return sh("find", *names, "-printf", "%p %T@\n", cwd=repo.path / ".git").stdout


def test_lost_work_is_reported_and_comes_back_and_git_is_not_written(repo):
    before = state(repo)
    said = turn(
        repo,
        "git checkout -q app.txt; rm -r notes; echo x > new.txt; chmod +x clean.txt",
    ).user
    assert '"app.txt", "notes/a.txt"' in said
    assert "undo --to 1`" in said
    untouched = git_state(repo)
    assert repo.checks("undo").returncode == 0
    repo.prompt(baseline=False)
    assert state(repo) == before
    assert git_state(repo) == untouched
    kept = list(repo.path.glob(".git/codex-hooks/checkpoints/*"))
    assert {path.stat().st_mode & 0o777 for path in kept} == {0o600}


@pytest.mark.parametrize(
    "script",
    [
        "git add -A; git commit -qm x",
        "git stash -qu",
        "mv notes moved",
        "echo more >> app.txt",
        "mv notes/a.txt b.txt; git add -A; git commit -qm x",
    ],
)
def test_work_that_was_committed_stashed_moved_or_edited_is_not_lost(repo, script):
    assert not turn(repo, script).raw


def test_a_file_changed_since_is_left_unless_forced_and_the_undo_can_be_undone(repo):
    turn(repo, "echo codex | tee app.txt clean.txt")
    after = state(repo.write({"app.txt": "mine again"}))
    done = repo.checks("undo")
    assert done.returncode == 1
    assert 'changed since (--force replaces them): "app.txt"' in done.stdout
    assert (repo.read("app.txt"), repo.read("clean.txt")) == ("mine again", "clean")
    assert repo.checks("undo", "--force").returncode == 0
    assert repo.read("app.txt") == "changed"
    assert "already" in repo.checks("undo").stdout
    assert repo.checks("undo", "--to", "2").returncode == 0
    assert state(repo) == after


def test_paths_list_and_to(repo):
    before = state(repo)
    turn(repo, "echo 1 | tee app.txt notes/a.txt")
    turn(repo, "true")
    turn(repo, "echo 2 | tee app.txt clean.txt; git commit -qam x")
    head = repo.git("rev-parse", "HEAD")
    rows = repo.checks("undo", "--list").stdout.splitlines()[1:]
    assert [row.split()[0] for row in rows] == ["2", "1"]
    sh(
        sys.executable,
        "../.codex/hooks/checks.py",
        "undo",
        "a.txt",
        cwd=repo.path / "notes",
    )
    assert (repo.read("notes/a.txt"), repo.read("app.txt")) == ("untracked", "2\n")
    assert repo.checks("undo", "--to", "1").returncode == 0
    assert state(repo) == before
    assert repo.git("rev-parse", "HEAD") == head
    assert "no point 9" in repo.checks("undo", "--to", "9").stderr


def test_a_save_during_the_turn_is_kept_before_a_patch_and_left_otherwise(repo):
    repo.prompt(baseline=False)
    repo.save({"app.txt": "saved", "other.txt": "mine"}).edit(
        {"app.txt": "first patch"}
    )
    repo.save({"app.txt": "saved again"}).edit({"app.txt": "second patch"}).stop()
    assert "not known to be Codex's" in repo.checks("undo").stdout
    assert (repo.read("app.txt"), repo.read("other.txt")) == ("saved", "mine")
    rows = repo.checks("undo", "--list", "app.txt").stdout.splitlines()
    number = next(row.split()[0] for row in rows if "a later edit" in row)
    repo.checks("undo", "--force", "--to", number)
    assert repo.read("app.txt") == "saved again"


@pytest.mark.parametrize("ending", ["Interrupt", None])
def test_a_turn_that_never_reached_stop(repo, ending):
    before = state(repo)
    repo.prompt(baseline=False)
    repo.script("rm -r notes app.txt")
    if ending:
        repo.hook(ending)
    assert repo.checks("undo").returncode == 0
    assert state(repo) == before


def test_ignored_files_are_restored_if_patched_and_never_taken_for_new(repo):
    repo.commit({".gitignore": "local*\n"}).write(
        {"local.cfg": "mine", "local.db": "data"}
    )
    before = state(repo)
    repo.turn({"local.cfg": "patched"})
    repo.checks("undo")
    assert state(repo) == before
    repo.turn({".gitignore": ""})
    repo.checks("undo")
    assert state(repo) == before


def test_a_clean_file_of_a_submodule_and_one_with_converted_line_ends(repo, tmp_path):
    repo.git(
        "submodule",
        "add",
        Repo(tmp_path / "inner").commit({"lib.txt": "lib"}).path,
        "sub",
    )
    before = state(
        repo.commit({".gitattributes": "*.bat eol=crlf\n", "a.bat": "a\r\n"})
    )
    turn(repo, "echo x | tee sub/lib.txt a.bat")
    repo.checks("undo")
    assert state(repo) == before


def test_secret_files_are_left_out_and_a_big_one_is_mentioned_once(repo):
    with open(repo.path / "big.bin", "wb") as file:
        file.truncate(101_000_000)
    repo.write({".env": token()})
    assert '"big.bin"' in repo.prompt(baseline=False).user
    assert "no copy was kept" in repo.script("rm .env").stop().user
    assert not repo.prompt(baseline=False).raw
    assert not sh("grep", "-r", token(), ".git", cwd=repo.path, check=False).stdout
    assert repo.checks("undo").returncode == 1


def test_old_checkpoints_go_and_recent_ones_stay(repo):
    turn(repo, "rm notes/a.txt")
    point = repo.path / ".git/codex-hooks/checkpoints/point-1"
    start, _, rest = point.read_text().partition('"time":')
    point.write_text(f'{start}"time":1,{rest.partition(",")[2]}')
    repo.write({"app.txt": "recent"})
    (repo.path / ".git/codex-hooks/swept").unlink()
    turn(repo, "rm app.txt")
    assert not sh(
        "grep -r untracked .git/codex-hooks", cwd=repo.path, check=False
    ).stdout
    repo.checks("undo")
    assert repo.read("app.txt") == "recent"


KILLED = """
import os, runpy, sys
replace, left = os.replace, [{}]
def counted(source, target):
    left[0] -= ".git" not in target
    if left[0] < 0:
        os._exit(9)
    replace(source, target)
os.replace = counted
sys.argv = ["checks.py", "undo"]
runpy.run_path(".codex/hooks/checks.py", run_name="__main__")
"""


@pytest.mark.parametrize("then", ["finish", "go back"])
def test_an_undo_that_is_killed_halfway(repo, then):
    before = state(repo)
    turn(repo, "echo x | tee app.txt clean.txt notes/a.txt new.txt")
    after = state(repo)
    assert (
        sh(
            sys.executable, "-c", KILLED.format(1), cwd=repo.path, check=False
        ).returncode
        == 9
    )
    assert state(repo) not in (before, after)
    arguments = [] if then == "finish" else ["--to", "2"]
    assert repo.checks("undo", *arguments).returncode == 0
    assert state(repo) == (before if then == "finish" else after)


NAMES = ["a", "b c", "說明", "d/e", "d/f/g", "-h", "i\nj", "k/l", "[m]*"]


def scramble(repo, source, steps):
    """Do random things to files, all inside the scratch repository."""
    for _ in range(steps):
        path = repo.path / source.choice([*NAMES, "d", "k"])
        action = source.choice(
            ["write", "write", "write", "delete", "link", "chmod", "move"]
        )
        for parent in path.relative_to(repo.path).parents[:-1]:
            if (repo.path / parent).is_symlink() or (repo.path / parent).is_file():
                (repo.path / parent).unlink()
        path.parent.mkdir(parents=True, exist_ok=True)
        if action == "chmod" and path.is_file() and not path.is_symlink():
            path.chmod(path.stat().st_mode ^ 0o111)
        elif action == "move" and path.exists():
            path.rename(repo.path / f"moved{source.random()}")
        elif action in ("write", "delete", "link"):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
            if action == "write":
                path.write_bytes(source.randbytes(source.choice([0, 5, 70_000])))
            elif action == "link":
                path.symlink_to(source.choice(["a", "d", "nowhere"]))


@pytest.mark.parametrize("seed", range(12))
def test_random_damage_to_a_random_dirty_tree_is_undone_byte_for_byte(repo, seed):
    source = random.Random(seed)
    for _ in range(3):
        scramble(repo, source, 12)
        repo.commit()
        scramble(repo, source, 6)
        repo.git("add", "-A")
        scramble(repo, source, 6)
        before = state(repo)
        repo.prompt(baseline=False)
        repo.script(
            source.choice(
                [
                    "true",
                    "git reset -q --hard",
                    "git clean -qfd",
                    "git stash -qu || true",
                ]
            )
        )
        scramble(repo, source, 12)
        repo.write({"always.txt": str(source.random())}).stop()
        done = repo.checks("undo")
        assert done.returncode == 0, done.stdout + done.stderr
        assert state(repo) == before


def test_the_guard_keeps_undo_for_people(repo):
    assert "[undo]" in repo.shell("python3 .codex/hooks/checks.py undo --force").block
    assert not repo.shell("python3 .codex/hooks/checks.py undo --list").raw


@pytest.mark.parametrize("name", ["local.db", ".env"])
def test_an_ignored_file_that_a_move_brought_into_view_is_not_deleted(repo, name):
    repo.commit({".gitignore": f"/app/{name}\n", "app/a.txt": "a"})
    repo.save({f"app/{name}": "the only copy"})
    turn(repo, "mv app service")
    assert f"service/{name}" in repo.checks("undo").stdout.partition("Left")[2]
    assert repo.read(f"service/{name}") == "the only copy"
    assert repo.read("app/a.txt") == "a"
    assert not (repo.path / "service/a.txt").exists()


def test_the_user_hears_of_an_ignored_secret_file_that_a_script_removed(repo):
    repo.commit({".gitignore": ".env*\n*.log\n", "web/a.txt": ""})
    repo.write({"web/.env.local": "A=1", ".env": "A=1", "a.log": "old"})
    repo.write({"clean.sh": "rm web/.env.local a.log"})
    notice = turn(repo, "sh clean.sh").user
    assert notice == 'This turn removed "web/.env.local", of which no copy was kept.'


@pytest.mark.parametrize(
    ("script", "is_told"),
    [
        ("echo generated > notes/a.txt", True),
        ("git show HEAD:app.txt > app.txt; echo ' more' >> app.txt", True),
        ("echo \"'changed'\" > app.txt; echo ' more' >> notes/a.txt", False),
    ],
)
def test_the_user_hears_when_a_script_leaves_nothing_of_their_work(
    repo, script, is_told
):
    repo.write({"tool.sh": script})
    assert ("removed uncommitted work" in turn(repo, "sh tool.sh").user) == is_told


def test_a_secret_file_that_moved_with_its_folder_is_not_lost(repo):
    repo.commit({".gitignore": ".env\n", "web/a.txt": ""}).write({"web/.env": "A=1"})
    repo.prompt(baseline=False)
    assert not repo.run("git mv web frontend").stop().raw


@pytest.mark.parametrize(
    ("before", "after"),
    [("built at 1700", "built at 1800"), ("17", "18"), ("tmp = a + b", "sum = a + b")],
)
def test_a_script_that_only_changes_uncommitted_lines_loses_nothing(
    repo, before, after
):
    repo.commit({"a.txt": "a b\n"}).write({"a.txt": f"a b\n{before}\n"})
    assert not turn(repo, f"sed -i '2s/.*/{after}/' a.txt").raw


def test_force_never_replaces_what_cannot_be_kept(repo):
    turn(repo, "echo A=1 > .env")
    assert repo.checks("undo", "--force").returncode == 1
    assert repo.read(".env") == "A=1\n"


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_work_that_git_was_told_to_overlook_is_kept(repo, flag):
    repo.git("update-index", flag, "clean.txt")
    repo.save({"clean.txt": "local"}).prompt(baseline=False)
    assert repo.shell("git checkout -- clean.txt").block
    repo.script("echo lost > clean.txt").stop()
    repo.checks("undo")
    assert repo.read("clean.txt") == "local"


@pytest.mark.parametrize("smudge", ["", "cat"])
def test_what_a_filter_strips_for_good_is_kept(repo, smudge):
    repo.git("config", "filter.strip.clean", "grep -v output")
    if smudge:
        repo.git("config", "filter.strip.smudge", smudge)
    repo.write({"a.nb": "code\noutput\n"})
    os.utime(repo.path / "a.nb", (1, 1))  # so that git trusts its index
    repo.commit({".gitattributes": "*.nb filter=strip\n"})
    turn(repo, "rm a.nb")
    repo.checks("undo")
    assert repo.read("a.nb") == "code\noutput\n"


def test_a_file_from_which_a_filter_strips_nothing_counts_as_committed(repo):
    repo.git("config", "filter.strip.clean", "grep -v output")
    repo.write({"a.nb": "code\n"})
    os.utime(repo.path / "a.nb", (1, 1))
    repo.commit({".gitattributes": "*.nb filter=strip\n"})
    assert not turn(repo, "rm a.nb").user


def test_what_a_filter_can_bring_back_is_not_copied(repo):
    for step in ("clean", "smudge"):
        repo.git("config", f"filter.crypt.{step}", "rev")
    repo.write({"a.enc": "in the clear\n"})
    os.utime(repo.path / "a.enc", (1, 1))
    repo.commit({".gitattributes": "*.enc filter=crypt\n"})
    turn(repo, "rm a.enc")
    assert not sh("grep", "-r", "in the clear", repo.path / ".git", check=False).stdout
    repo.checks("undo")
    assert repo.read("a.enc") == "in the clear\n"


def test_a_commit_between_two_turns_counts_as_changed_since(repo):
    turn(repo, "echo one >> clean.txt")
    number = repo.checks("undo", "--list").stdout.splitlines()[1].split()[0]
    repo.commit({"clean.txt": "the developer's\n"})
    turn(repo, "echo two >> clean.txt")
    assert "changed since" in repo.checks("undo", "--to", number).stdout
    assert repo.read("clean.txt") == "the developer's\ntwo\n"


def test_deleting_what_was_saved_during_the_turn_is_told(repo):
    repo.prompt(baseline=False)
    reply = repo.save({"late.txt": "work"}).edit({"late.txt": None}).stop()
    assert 'removed uncommitted work in "late.txt"' in reply.user


def test_a_new_file_is_said_to_be_deleted(repo):
    assert "nothing to undo" in repo.checks("undo").stderr
    turn(repo, "echo a > new.txt")
    assert 'Deleted: "new.txt"' in repo.checks("undo").stdout
