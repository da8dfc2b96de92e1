"""A real git repository with the template installed, whose hooks run through the rendered launch commands."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import copier

from .tools import NODE_MODULES, ROOT, sh

ALL_GUARDS = ["secrets", "commands", "infrastructure", "approvals", "output"]
ESLINT_CONFIG = 'export default [{ rules: { "no-debugger": "error", "no-undef": "error", eqeqeq: "error" } }];\n'
_turns = itertools.count(1)


def snapshot_template(folder):
    """Copy the working tree's template, so that tests see uncommitted changes and leave the checkout alone."""
    shutil.copytree(
        ROOT / "template",
        folder / "template",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    shutil.copytree(ROOT / ".agents", folder / ".agents")
    shutil.copyfile(ROOT / "copier.yml", folder / "copier.yml")
    return folder


class Reply:
    """A hook's answer. Building one checks what must hold for every answer."""

    def __init__(self, code, stdout, stderr):
        assert (code, stderr) == (0, b""), stderr.decode(errors="replace")
        assert stdout.isascii()
        self.raw = stdout.decode()
        answer = json.loads(stdout) if stdout else {}
        specific = answer.get("hookSpecificOutput", {})
        denial = specific.get("permissionDecisionReason") or specific.get(
            "decision", {}
        ).get("message")
        self.block = answer.get("reason") or denial or ""
        self.user = answer.get("systemMessage", "")
        self.context = specific.get("additionalContext", "")
        (
            self.block + self.user + self.context
        ).encode()  # Codex rejects lone surrogates

    def __repr__(self):
        return f"Reply({self.raw})"


class Repo:
    def __init__(self, path, *, init=True):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.session = "session-1"
        self.turn_id = "turn-0"
        self.env = {}
        self.prefix = []  # words that go before each hook's command
        if init:
            self.git("init", "-q")

    def install(self, template, **answers):
        data = {f"codex_{key}": value for key, value in answers.items()}
        if "lint_command" in answers:
            data["codex_lint"] = "custom"
        copier.run_copy(
            str(template), self.path, data, defaults=True, overwrite=True, quiet=True
        )
        return self

    def git(self, *args, check=True):
        return sh("git", *args, cwd=self.path, check=check).stdout

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            content = (
                content
                if isinstance(content, (str, bytes))
                else json.dumps(content, indent=2)
            )
            path.write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        return self

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def append(self, name, text):
        self.write({name: self.read(name) + text})

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")
        return self

    def node_project(self, script="eslint ."):
        (self.path / "node_modules/.bin").mkdir(parents=True)
        for tool in ("eslint", "prettier", "oxlint", "concurrently"):
            (self.path / "node_modules/.bin" / tool).symlink_to(
                (NODE_MODULES / ".bin" / tool).resolve()
            )
        package = {
            "private": True,
            "scripts": {"lint": script},
            "devDependencies": {"eslint": "9"},
        }
        return self.commit(
            {
                "package.json": package,
                "eslint.config.mjs": ESLINT_CONFIG,
                ".gitignore": "node_modules\n",
            }
        )

    def files(self):
        """Every file's content, but for git's and Python's own."""
        paths = (
            p
            for p in self.path.rglob("*")
            if p.is_file() and not {".git", "__pycache__"} & set(p.parts)
        )
        return {p.relative_to(self.path).as_posix(): p.read_bytes() for p in paths}

    def state_files(self):
        return [path for path in self.path.glob(".git/codex-hooks/*") if path.is_file()]

    def log(self):
        path = (
            self.path
            / self.git("rev-parse", "--git-path", "codex-hook-results.jsonl").strip()
        )
        return [json.loads(line) for line in path.read_text().splitlines()]

    def checks(self, *args, **options):
        return sh(
            sys.executable,
            ".codex/hooks/checks.py",
            *args,
            cwd=self.path,
            check=False,
            env=self.env,
            **options,
        )

    def handler(self, event, *, background=False):
        groups = json.loads(self.read(".codex/hooks.json"))["hooks"][event]
        handlers = [
            h
            for group in groups
            for h in group["hooks"]
            if "codex_hooks" in h["command"]
        ]
        return next(h for h in handlers if h.get("async", False) == background)

    def payload(self, event, **fields):
        common = {
            "session_id": self.session,
            "turn_id": self.turn_id,
            "cwd": str(self.path),
            "hook_event_name": event,
        }
        return json.dumps({**common, **fields}, ensure_ascii=False).encode()

    def start(self, event, *, background=False, launch_in=".", **options):
        """Start a handler in its own process group, as Codex does. The caller sends the payload."""
        return subprocess.Popen(
            [
                *self.prefix,
                "/bin/sh",
                "-c",
                self.handler(event, background=background)["command"],
            ],
            cwd=self.path / launch_in,
            env={**os.environ, **self.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            **options,
        )

    def send(self, event, raw, **options):
        process = self.start(event, **options)
        stdout, stderr = process.communicate(raw, timeout=150)
        return Reply(process.returncode, stdout, stderr)

    def hook(self, event, *, background=False, launch_in=".", **fields):
        return self.send(
            event,
            self.payload(event, **fields),
            background=background,
            launch_in=launch_in,
        )

    def prompt(self, text="go", *, baseline=True):
        """Begin a turn."""
        self.turn_id = f"turn-{next(_turns)}"
        reply = self.hook("UserPromptSubmit", prompt=text)
        if baseline:
            assert not self.hook("UserPromptSubmit", prompt=text, background=True).raw
        return reply

    def stop(self, *, retry=False, **options):
        return self.hook("Stop", stop_hook_active=retry, **options)

    def turn(self, files, *, baseline=True):
        """Run a turn that writes the files, and return its first Stop."""
        self.prompt(baseline=baseline)
        return self.edit(files).stop()

    def edit(self, files):
        """Write as Codex does: announce a patch, then apply it. None deletes."""
        if files:
            headers = "\n".join(f"*** Update File: {name}" for name in files)
            assert not self.patch(headers).block
        for name in [name for name in files if files[name] is None]:
            (self.path / name).unlink()
        return self.write(
            {name: files[name] for name in files if files[name] is not None}
        )

    def run(self, command, *, check=True):
        """Run a command as Codex does, in this scratch repository."""
        assert not self.shell(command).block
        sh(command, cwd=self.path, check=check)
        return self

    def script(self, text):
        """Run commands that the hooks cannot see into."""
        assert not self.shell("./some-script").block
        sh("bash", "-ec", text, cwd=self.path)
        return self

    def save(self, files):
        """Write as the developer does, a moment after whatever came before."""
        time.sleep(0.03)
        self.write(files)
        time.sleep(0.03)
        return self

    def shell(self, command, event="PreToolUse", **fields):
        return self.hook(
            event, tool_name="Bash", tool_input={"command": command}, **fields
        )

    def patch(self, body, **fields):
        text = f"*** Begin Patch\n{body}\n*** End Patch\n"
        return self.hook(
            "PreToolUse",
            tool_name="apply_patch",
            tool_input={"command": text},
            **fields,
        )
