"""Which part may import which, and what each event loads."""

import ast
import graphlib
import json
import sys

import pytest

from support.repo import ALL_GUARDS
from support.tools import ROOT, sh

CODE = ROOT / "template/.codex/hooks/codex_hooks"
MAY_IMPORT = {
    "core": "",
    "system": "core",
    "shell": "core",
    "programs": "shell core",
    "guard": "programs shell core",
    "turn": "system core",
    "gate": "turn shell system core",
}
PURE = ("gate.readers", "gate.decide", "gate.wording", "gate.compare", "gate.novelty")
EFFECT_MODULES = {"subprocess", "shutil", "tempfile", "socket", "fcntl", "ctypes"}
EFFECT_CALLS = {
    f"os.{name}"
    for name in """
        remove unlink replace rename mkdir makedirs rmdir chmod symlink utime open
        write system posix_spawn kill killpg
    """.split()
}


def modules():
    return {
        ".".join(path.relative_to(CODE).with_suffix("").parts): ast.parse(
            path.read_text(encoding="utf-8")
        )
        for path in CODE.rglob("*.py")
    }


MODULES = modules()


def imports_of(name):
    """Return our modules that a module imports, also inside functions."""
    found = set()
    for node in ast.walk(MODULES[name]):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = name.split(".")[: -node.level] + (node.module or "").split(".")
            for alias in node.names:
                target = ".".join(filter(None, [*base, alias.name]))
                parent = target.rpartition(".")[0]
                candidates = (
                    target,
                    f"{target}.__init__",
                    parent,
                    f"{parent}.__init__",
                )
                found.add(next(each for each in candidates if each in MODULES))
    return found


def part(name):
    return name.partition(".")[0]


@pytest.mark.parametrize("importer", MAY_IMPORT)
def test_a_part_imports_only_what_lies_below_it(importer):
    members = [name for name in MODULES if part(name) == importer]
    imported = {part(target) for name in members for target in imports_of(name)}
    assert members
    assert imported <= {importer, *MAY_IMPORT[importer].split()}


def test_there_are_no_cycles():
    graph = {name: imports_of(name) for name in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)


def test_deciding_wording_comparing_and_reading_are_pure():
    for name in MODULES:
        if name.startswith(PURE):
            assert not {part(each) for each in imports_of(name)} & {"system"}, name
            assert "open(" not in ast.unparse(MODULES[name]), name


def effects(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from EFFECT_MODULES & {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from EFFECT_MODULES & {node.module}
        elif isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            yield from EFFECT_CALLS & {called}
            if called == "open" and ast.unparse(node.args[1]) != "'rb'":
                yield "open"


def test_only_system_and_the_doctor_start_processes_or_write():
    acting = {part(name) for name, tree in MODULES.items() if any(effects(tree))}
    # The entry point mends bytecode when nothing else of ours can be imported.
    assert acting == {"system", "doctor", "entry"}


def loaded(repo, event, **fields):
    """Return our modules that answering the event imports."""
    code = (
        "import os,sys,json;sys.path.append('.codex/hooks');import checks;"
        "os._exit=lambda _:0;checks.main();print(json.dumps(list(sys.modules)))"
    )
    payload = repo.payload(event, **fields).decode()
    done = sh(sys.executable, "-I", "-S", "-c", code, cwd=repo.path, input=payload)
    names = json.loads(done.stdout.splitlines()[-1])
    return {name.removeprefix("codex_hooks.") for name in names}


def shell(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


PATCH = {"tool_name": "apply_patch", "tool_input": {"command": "*** Add File: a"}}
BY_HAND = "cli doctor argparse"
PARSING = "shell programs"


@pytest.mark.parametrize(
    ("guards", "event", "fields", "unwanted"),
    [
        (ALL_GUARDS, "SessionStart", {}, f"guard gate turn {PARSING}"),
        (ALL_GUARDS, "UserPromptSubmit", {"prompt": "go"}, f"gate {PARSING}"),
        (ALL_GUARDS, "PreToolUse", shell("ls"), "gate subprocess programs.git"),
        (ALL_GUARDS, "PreToolUse", PATCH, f"gate subprocess {PARSING}"),
        (ALL_GUARDS, "PostToolUse", {}, f"gate turn subprocess {PARSING}"),
        (ALL_GUARDS, "Stop", {}, f"guard gate {PARSING}"),
        ([], "UserPromptSubmit", {"prompt": "go"}, "guard core.secrets"),
        ([], "PreToolUse", PATCH, f"guard {PARSING}"),
        ([], "PreToolUse", shell("git reset --hard"), "guard"),
    ],
)
def test_what_an_event_does_not_load(make, guards, event, fields, unwanted):
    repo = make(guards=guards)
    repo.prompt(baseline=False)
    modules = loaded(repo, event, **fields)
    assert "hook" in modules
    assert not modules & {*unwanted.split(), *BY_HAND.split()}
