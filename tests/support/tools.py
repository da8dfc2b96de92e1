"""Where the real programs are, and an environment in which they touch nothing of the developer's."""

import os
import subprocess
import sys
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"
NODE_MODULES = TOOLS / "node/node_modules"
FIXTURES = ROOT / "tests/fixtures"
WINDOWS = os.name == "nt"


def codex(package="@openai/codex"):
    """Return the native program behind an npm package of Codex."""
    script = "console.log(require.resolve(`@openai/codex-${process.platform}-${process.arch}/package.json`))"
    manifest = Path(sh("node", "-e", script, cwd=NODE_MODULES / package).stdout.strip())
    return next(
        manifest.parent.glob(
            "vendor/*/bin/codex.exe" if WINDOWS else "vendor/*/bin/codex"
        )
    )


def conda(environment, name):
    folder = TOOLS / environment
    return next(
        p for p in (folder / "bin" / name, *folder.rglob(f"{name}.exe")) if p.exists()
    )


def isolate(home):
    """Point git, Copier and Codex at `home`, and put the pinned tools first on PATH."""
    assert NODE_MODULES.exists(), "Run the tests with: python3 tests/run.py"
    (home / "codex").mkdir(parents=True)
    (home / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        '[protocol]\nallow = never\n[protocol "file"]\nallow = always\n[gc]\nauto = 0\n'
    )
    first = [Path(sys.executable).parent, codex().parent, NODE_MODULES / ".bin"]
    os.environ.update(
        PATH=os.pathsep.join([*map(str, first), os.environ["PATH"]]),
        GIT_CONFIG_GLOBAL=str(home / "gitconfig"),
        GIT_CONFIG_NOSYSTEM="1",
        COPIER_CACHE_DIR=str(home / "copier-cache"),
        COPIER_SETTINGS_PATH=str(home / "copier-settings.yml"),
        CODEX_HOME=str(home / "codex"),
        POWERSHELL_TELEMETRY_OPTOUT="1",
        POWERSHELL_UPDATECHECK="Off",
        DOTNET_SYSTEM_GLOBALIZATION_INVARIANT="1",
    )
    (home / "copier-settings.yml").write_text("{}")


def program(path, script):
    """Write a shell script that can be run."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def with_etc(scratch, files):
    """Return words that run a command with its own /etc/codex, in a mount namespace."""
    upper = scratch / "etc/codex"
    upper.mkdir(parents=True)
    for name, text in files.items():
        (upper / name).write_text(text)
    mount = f'mount -t overlay -o lowerdir={scratch}/etc:/etc overlay /etc && exec "$@"'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]


def path_without(*programs):
    folders = os.environ["PATH"].split(os.pathsep)
    return os.pathsep.join(
        f for f in folders if not any(Path(f, program).exists() for program in programs)
    )


def survivors(mark, seconds):
    """Return the processes with the mark in their command line that are still running after a wait."""
    found = [
        p
        for p in psutil.process_iter(["cmdline"])
        if mark in " ".join(p.info["cmdline"] or ())
    ]
    return [
        p
        for p in psutil.wait_procs(found, timeout=seconds)[1]
        if p.status() != "zombie"
    ]


def sh(*command, cwd=None, check=True, env=None, **options):
    """Run a program, or one line of shell."""
    options = {"input": "", "timeout": 300, **options}
    done = subprocess.run(
        command[0] if len(command) == 1 else [str(part) for part in command],
        shell=len(command) == 1,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        **options,
    )
    assert not check or done.returncode == 0, (
        f"{command} exited with {done.returncode}\n{done.stdout}{done.stderr}"
    )
    return done
