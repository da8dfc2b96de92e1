"""Every interface, on usual input."""

import itertools
import json
import os
import time

from support import rig
from support.keys import token
from support.lifecycle import release
from support.repo import ALL_GUARDS, Repo, snapshot_template
from support.tools import ROOT, conda, sh

from . import projects
from .timing import FLOOR, compare, header, hook, job, shell_hook

COMMANDS = {
    "`git status`": ("git status --short", b""),
    "a pipeline": (
        'cd src && rg -n "def main" . 2>/dev/null | head -n 20; sed -n 1,80p p1/m100.py',
        b"",
    ),
    "a clean-up": ("rm -rf build dist && npm test > test.log 2>&1", b""),
    "a copy and a test run": (
        "mkdir -p out && cp src/p0/m1.py out/ && uv run pytest -q -k 'a or b'",
        b"",
    ),
    "Python in a heredoc": (
        "python3 - <<'PY'\nimport json\nprint(json.load(open('a.json')))\nPY",
        b"",
    ),
    "infrastructure": ("kubectl -n web get pods && terraform plan", b""),
    "refused database": ("docker exec db psql -c 'DROP TABLE a'", b"deny"),
    "refused reset": ("git reset --hard HEAD~1", b"deny"),
    "refused deletion": ("sudo bash -c 'rm -rf ~/projects'", b"deny"),
    "deleting a source folder, which asks git": ("rm -rf src/p0", b"deny"),
}
PROMPT = (
    "The login test fails since yesterday. Find out why, and fix it without changing the public API. "
    * 5
)
LINT = (ROOT / "tests/fixtures/lint-output/biome_capped.txt").read_text("utf-8")
OUTPUTS = {
    "15 KB of lint output": LINT,
    "40 KB of near misses": LINT + "src/task-runner.py:1: secret@\n" * 850,
}


def main(scratch, template):
    repo = projects.synthetic(scratch / "repo", template, 3000, guards=ALL_GUARDS)
    repo.write({f"src/p0/m{n}.py": "x = -1\n" for n in range(20)}).env = {
        "CC_SAFETY_NET_HOME": str(scratch),
        "HOME": str(scratch),
    }
    floor = {"floor": job(repo, FLOOR)}
    repo.prompt(baseline=False)
    header()
    for label, (command, expect) in COMMANDS.items():
        payload = repo.payload(
            "PreToolUse", tool_name="Bash", tool_input={"command": command}
        )
        peer = job(repo, "cc-safety-net hook --codex", payload)
        compare(
            f"PreToolUse, {label}",
            shell_hook(repo, command, expect=expect),
            {**floor, "cc-safety-net": peer},
        )
    patch = {
        "command": "*** Begin Patch\n*** Update File: src/p0/m1.py\n@@\n-a\n+b\n*** End Patch"
    }
    compare(
        "PreToolUse, a patch",
        hook(repo, "PreToolUse", tool_name="apply_patch", tool_input=patch),
        floor,
    )
    compare(
        "PermissionRequest",
        shell_hook(repo, "git push", "PermissionRequest", expect=b"pushes"),
        floor,
    )
    for label, output in OUTPUTS.items():
        result = hook(repo, "PostToolUse", tool_response=output)
        compare(f"PostToolUse, {label}", result, floor)
    prompts(repo, scratch, floor)
    compare(
        "SessionStart",
        hook(repo, "SessionStart"),
        {"floor + `git status`": job(repo, f"{FLOOR}; git status")},
    )
    stops(
        projects.mocha(scratch / "mocha", template, lint="npm"),
        "npm run lint",
        "lib/utils.js",
        "// note\n",
    )
    stops(
        projects.paramiko(scratch / "paramiko", template),
        "ruff check --output-format concise .",
        "paramiko/util.py",
        "# note\n",
    )
    plugin(scratch, template, floor)
    undo = job(
        repo,
        "python3 .codex/hooks/checks.py undo",
        expect=b"m5.py",
        before=lambda: repo.turn({"src/p0/m5.py": "x = 5\n"}, baseline=False),
    )
    compare("`checks.py undo`", undo, floor, 7)
    for command in ("lint", "log", "report", "explain ls", "doctor --no-lint"):
        compare(
            f"`checks.py {command}`",
            job(repo, f"python3 .codex/hooks/checks.py {command}"),
            floor,
            7,
        )
    powershell = {"shell": (conda("programs", "pwsh"), "-NoProfile", "-Command")}
    refused = repo.payload(
        "PreToolUse", tool_name="Bash", tool_input={"command": "git reset --hard"}
    )
    Repo(scratch / "bin", init=False).write(
        {"py": '#!/bin/sh\nshift\nexec python3 "$@"\n'}
    )
    (scratch / "bin/py").chmod(0o755)
    repo.env["PATH"] = f"{scratch}/bin:{sh('echo $PATH').stdout.strip()}"
    windows = job(
        repo,
        repo.handler("PreToolUse")["commandWindows"],
        refused,
        expect=b"deny",
        **powershell,
    )
    compare(
        "`commandWindows`",
        windows,
        {"floor under PowerShell": job(repo, FLOOR, **powershell)},
        9,
    )
    compare(
        "A turn of 20 tool calls",
        turn(repo, hooks=True),
        {"hooks off": turn(repo, hooks=False)},
        5,
    )
    copier(scratch)
    memory(repo)


def plugin(scratch, template, floor):
    repo = Repo(scratch / "bare").commit({"a.py": ""})
    root = template / "template/.codex"
    wiring = json.loads((root / ".codex-plugin/hooks.json").read_text())
    repo.env = {"PLUGIN_ROOT": str(root)}
    call = {"tool_name": "Bash", "tool_input": {"command": "git reset --hard"}}
    command = wiring["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    refusal = job(repo, command, repo.payload("PreToolUse", **call), expect=b"deny")
    compare("PreToolUse, refused by the plugin", refusal, floor)


def prompts(repo, scratch, floor):
    rules = {"rules": [{"id": "@secretlint/secretlint-rule-preset-recommend"}]}
    Repo(scratch, init=False).write({"prompt.txt": PROMPT})
    peers = {
        "detect-secrets": job(repo, f"detect-secrets-hook -n {scratch}/prompt.txt"),
        "secretlint": job(
            repo,
            f"secretlint --stdinFileName p.txt --secretlintrcJSON '{json.dumps(rules)}'",
            PROMPT.encode(),
        ),
    }
    compare(
        "UserPromptSubmit",
        hook(repo, "UserPromptSubmit", prompt=PROMPT, before=repo.stop),
        {**floor, **peers},
    )
    compare(
        "UserPromptSubmit, blocked",
        hook(repo, "UserPromptSubmit", prompt=PROMPT + token(), expect=b"block"),
        floor,
    )
    os.utime(repo.path / ".git/index", (projects.WRITTEN, projects.WRITTEN))
    compare(
        "UserPromptSubmit, fresh clone",
        hook(repo, "UserPromptSubmit", prompt=PROMPT, before=repo.stop),
        floor,
        21,
    )
    repo.git("status")  # refreshes the index


def stops(repo, lint, source, line):
    name, alone = (
        lint.split()[0].replace("npm", "ESLint"),
        {"the lint alone": job(repo, lint)},
    )
    repo.turn({source: repo.read(source) + line})
    alone["floor"] = job(repo, FLOOR)
    compare(f"Stop, nothing changed ({name})", hook(repo, "Stop"), alone, 11)

    def begin():
        repo.prompt()
        repo.edit({source: repo.read(source) + line})

    compare(
        f"Stop after an edit ({name})",
        job(
            repo,
            repo.handler("Stop")["command"],
            repo.payload("Stop"),
            before=begin,
        ),
        alone,
        21,
    )
    assert repo.log()[-1]["detail"] == "lint failed"


def turn(repo, *, hooks):
    def run():
        calls = [rig.shell(f"echo {n}") for n in range(20)]
        with rig.conversation(repo.path, calls, features={"hooks": hooks}) as (
            server,
            thread,
            result,
        ):
            started = time.perf_counter()
            server.turn(thread, "go")
            assert len(result.tool_outputs()) == 20
            assert bool(result.hook_runs()) == hooks
            return time.perf_counter() - started

    return run


def copier(scratch):
    source, host = (
        Repo(snapshot_template(scratch / "source")).commit(),
        Repo(scratch / "host").commit(),
    )
    source.git("tag", "v1.0.0")
    start, versions = (
        {"`copier --version`": job(host, "copier --version")},
        itertools.count(1),
    )
    compare(
        "`copier copy`",
        job(
            host,
            f"copier copy --defaults --overwrite {source.path} .",
            expect=b"installed",
        ),
        start,
        3,
    )

    def prepare():
        host.commit()
        release(source, f"v1.{next(versions)}.0")

    compare(
        "`copier update`",
        job(host, "copier update --defaults", expect=b"is updated", before=prepare),
        start,
        3,
    )


def memory(repo):
    code = "import os,sys;sys.path.append('.codex/hooks');import checks;os._exit=lambda _:0;checks.main();print(open('/proc/self/status').read())"
    repo.write({"new.py": "import os\n"})
    fields = {
        "prompt": PROMPT,
        "tool_name": "Bash",
        "tool_input": {"command": "git push"},
        "tool_response": LINT,
    }
    peaks = {}
    for event in json.loads(repo.read(".codex/hooks.json"))["hooks"]:
        status = sh(
            "python3",
            "-I",
            "-S",
            "-c",
            code,
            cwd=repo.path,
            input=repo.payload(event, **fields).decode(),
        ).stdout
        peaks[event] = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    print(
        "\nPeak memory:",
        ", ".join(f"{event} {peak:.0f} MB" for event, peak in peaks.items()),
    )
