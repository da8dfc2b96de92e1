"""Every hook, in bad conditions: valid output or none (Reply checks that), no loop, nothing of the developer's changed."""

import contextlib
import json
import os
import resource
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.keys import token
from support.repo import ALL_GUARDS, Reply, Repo
from support.tools import FIXTURES, codex, sh, survivors

EVENTS = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "Stop",
]


@pytest.fixture
def repo(make):
    return make({"app.py": "x = 1\n", ".gitignore": ".ruff_cache\n"}, guards=ALL_GUARDS)


def every_hook_works(repo):
    repo.write({"notes.txt": "the developer's"})
    assert repo.hook("SessionStart").context
    assert repo.prompt(token()).block
    assert not repo.prompt().raw
    assert not repo.shell("ls").raw
    assert repo.shell("git reset --hard").block
    assert not repo.patch("*** Update File: app.py").raw
    assert repo.shell("git push", "PermissionRequest").user
    assert token() not in repo.hook("PostToolUse", tool_response=token()).block != ""
    assert "F821" in repo.edit({"app.py": "x = missing\n"}).stop().block
    retry = repo.stop(retry=True)
    assert not retry.block
    assert "F821" in retry.user
    assert (repo.read("notes.txt"), repo.read("app.py")) == (
        "the developer's",
        "x = missing\n",
    )


@pytest.mark.parametrize(
    "raw",
    [b"", b"{", b"[]", b"null", b'"x"', b"{}", b"\xff\xfe\x00", b"[" * 100_000],
    ids=lambda raw: str(raw[:6]),
)
def test_a_payload_that_is_no_event_is_reported(repo, raw):
    reply = repo.send("Stop", raw)
    assert "not a complete Codex hook payload" in reply.user
    assert not reply.block
    assert not repo.send("UserPromptSubmit", raw, background=True).raw


@pytest.mark.parametrize("event", EVENTS)
def test_a_truncated_payload_is_refused_by_guards_only(repo, event):
    reply = repo.send(event, repo.payload(event, prompt="abc")[:-4])
    assert bool(reply.block) == (event not in ("SessionStart", "Stop"))
    assert "payload" in reply.raw


def test_unknown_events_are_silent_and_wrong_types_refused(repo):
    assert not repo.send("Stop", repo.payload("SomethingNew")).raw
    assert (
        "cannot-judge"
        in repo.hook(
            "PreToolUse", tool_name="Bash", tool_input={"command": ["ls"]}
        ).block
    )
    assert (
        "cannot-judge"
        in repo.hook("PreToolUse", tool_name="Bash", tool_input=None).block
    )


def test_captured_payloads_pass_with_or_without_a_bom(repo):
    for file in sorted((FIXTURES / "payloads").iterdir()):
        event = json.loads(file.read_bytes())["hook_event_name"]
        reply = repo.send(event, b"\xef\xbb\xbf" + file.read_bytes())
        assert not reply.block + reply.user, file.name


def test_without_a_repository(repo, tmp_path):
    shutil.rmtree(repo.path / ".git")
    repo.env = {"TMPDIR": str(tmp_path)}
    every_hook_works(repo)
    assert not repo.turn({}).raw  # a question is still not linted


def test_without_git_on_path(repo, tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("python3", "ruff"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    repo.env = {"PATH": f"{tmp_path}/bin:{codex().parent}"}
    every_hook_works(repo)


def test_on_an_unborn_branch(repo):
    repo.git("update-ref", "-d", "HEAD")
    every_hook_works(repo)
    repo.write({"app.py": "x = 1\n"}).prompt()
    assert "F401" in repo.edit({"app.py": "import os\n"}).commit().stop().block


def test_with_a_submodule(repo, tmp_path):
    repo.git(
        "submodule",
        "add",
        Repo(tmp_path / "inner").commit({"lib.py": "y = 1\n"}).path,
        "sub",
    )
    every_hook_works(repo.commit().write({"sub/lib.py": "y = 2\n"}))
    assert "sub/lib.py" in repo.turn({"sub/lib.py": "import os\n"}).block


def test_with_dubious_ownership(repo):
    repo.env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "dubious ownership" in repo.hook("SessionStart").user
    every_hook_works(repo)


def test_with_a_stale_index_lock(repo):
    every_hook_works(repo.write({".git/index.lock": ""}))
    assert (repo.path / ".git/index.lock").exists()


def test_with_a_read_only_git_directory(repo, tmp_path):
    """Codex's sandbox mounts .git read-only, which holds for root too."""
    repo.prefix = [codex(), "sandbox", "-P", ":workspace", "-C", repo.path, "--"]
    repo.env = {"TMPDIR": str(tmp_path / "tmp"), "PATH": os.environ["PATH"]}
    (tmp_path / "tmp").mkdir()
    repo.commit({"debt.py": "import os\n"})
    assert "debt.py" not in repo.turn({"app.py": "import sys\n"}).block != ""
    assert not list(repo.path.glob(".git/codex-hook*"))


def test_on_a_full_disk(repo):
    """A file size limit makes writes fail part-way, as a full disk does."""
    sh("python3 -m compileall -q .codex", cwd=repo.path)
    repo.hook("SessionStart")
    size, start = (
        (repo.path / ".git/codex-hook-results.jsonl").stat().st_size,
        repo.start,
    )

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size + 20, resource.RLIM_INFINITY))

    repo.start = lambda *args, **options: start(*args, **options, preexec_fn=fill)
    repo.env = {"RUFF_NO_CACHE": "true"}
    every_hook_works(repo.write({f"untracked-{n}.txt": "" for n in range(20)}))
    assert len(repo.log()) == 1
    assert not list(repo.path.glob(".git/codex-hooks/*draft*"))


def test_recovers_from_bytecode_that_a_full_disk_cut_short(repo):
    repo.shell("ls")
    for cached in repo.path.glob(".codex/hooks/codex_hooks/shell/__pycache__/*"):
        cached.write_bytes(cached.read_bytes()[:40])
    call = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
    payload = repo.payload("PreToolUse", **call).decode()
    command = repo.handler("PreToolUse")["command"]
    assert sh(command, cwd=repo.path, check=False, input=payload).returncode == 1
    assert "git-reset" in repo.shell("git reset --hard").block


@pytest.mark.parametrize("locale", ["C", "en_US.ISO-8859-1", "zh_TW.BIG5"])
def test_with_names_and_locales_that_are_not_utf8(repo, locale):
    repo.env = {"LC_ALL": locale, "PYTHONIOENCODING": "cp1252"}
    every_hook_works(repo.write({os.fsdecode(b"caf\xe9.txt"): "", "說明.txt": ""}))
    assert "說明" in repo.hook("SessionStart").context
    assert (
        repo.write({"說明.py": "import os\n"}).checks("lint").stdout.count("F401") == 1
    )


def test_a_kill_at_any_moment_leaves_nothing_running_and_the_state_usable(repo):
    for step in range(24):
        event, background = [
            ("UserPromptSubmit", False),
            ("UserPromptSubmit", True),
            ("Stop", False),
        ][step % 3]
        repo.write({"app.py": f"x = {step}\n"})
        with repo.start(event, background=background) as process:
            process.stdin.write(repo.payload(event, prompt="go"))
            process.stdin.close()
            time.sleep(step * 0.008)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert not survivors(str(repo.path), seconds=5)
    every_hook_works(repo)


def test_sixteen_conversations_at_once(repo):
    repo.commit({"debt.py": "import os\n"})
    sessions = [Repo(repo.path, init=False) for _ in range(16)]
    for number, each in enumerate(sessions):
        each.session = f"session-{number}"
    with ThreadPoolExecutor(16) as pool:
        assert not any(reply.raw for reply in pool.map(Repo.prompt, sessions))
        list(pool.map(lambda each: each.patch("*** Update File: app.py"), sessions))
        repo.write({"app.py": "import sys\n"})
        replies: list[Reply] = list(pool.map(Repo.stop, sessions))
    assert all(
        "`sys`" in reply.block and "debt.py" not in reply.block for reply in replies
    )
    assert len(repo.log()) == 48


def test_broken_settings_fail_open_and_say_so(repo):
    reply = repo.write({".codex/hooks/settings.json": "<<<<<<< before updating"}).shell(
        "ls"
    )
    assert not reply.block
    assert "settings.json is not valid JSON" in reply.user
