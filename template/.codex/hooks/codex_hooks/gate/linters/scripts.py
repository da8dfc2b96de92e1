"""Package scripts, and what runs them: npm and its kin, run-s, Turbo, Nx."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable

from ...core.jsonc import at, table
from ...core.records import Record
from ...core.text import first
from ...shell.call import program_name
from ...shell.options import Options
from ..folder import Folder
from . import workspaces
from .linter import Inner, KeepGoing, Runner, is_installed

FOLDER = "-C --dir --prefix --cwd"
MEMBER = "-w -F --workspace --filter"
EVERY_MEMBER = ("-r", "--recursive", "--workspaces", "--ws")
VALUED = f"{FOLDER} {MEMBER} --workspace-concurrency --loglevel --reporter"
OWN_FLAGS = (
    "-s --silent --if-present --no-bail --parallel --stream --loglevel --reporter"
)
NOT_SCRIPTS = ("exec", "dlx", "x", "install", "add", "ci", "audit", "test", "publish")
# With these, a script needs what only its package manager provides.
NEEDS_MANAGER = r"\$\{?npm_|%npm_|INIT_CWD"
NPMRC_NEEDS_MANAGER = r"script-shell|node-options|shell-emulator"
# With these, a runner's own way of going on would not reach every step.
HAS_STEPS = r"&&|--fix|--write|\brun-s\b|\bnpm-run-all\b"


class Request(Record):
    """What a package manager has been asked to run."""

    script: str
    args: list[str]
    folder: Folder
    filters: list[str]
    is_recursive: bool


def _request(words: list[str], folder: Folder) -> Request | None:
    manager = program_name(words[0])
    args = ["--ws" if word == "-ws" else word for word in words[1:]]
    options = Options(args, VALUED if manager == "npm" else VALUED.replace("-w ", ""))
    operands = options.operands
    given = dict(options.given)
    filters = [value for name, value in options.given if name in MEMBER.split()]
    is_recursive = not given.keys().isdisjoint(EVERY_MEMBER)
    if first(operands) == "workspace":
        filters = operands[1:2]
        operands = operands[2:]
    elif first(operands) == "workspaces":
        is_recursive = True
        operands = operands[2:] if "foreach" in operands else operands[1:]
    if first(operands) in ("run", "run-script"):
        operands = operands[1:]
    elif manager == "npm" or first(operands) in NOT_SCRIPTS:
        return None
    if not operands:
        return None
    rest = args[args.index(operands[0]) + 1 :]
    return Request(
        script=operands[0],
        args=_script_arguments(rest, manager),
        folder=folder.child(options.value(FOLDER) or "."),
        filters=filters,
        is_recursive=is_recursive,
    )


def _script_arguments(rest: list[str], manager: str) -> list[str]:
    if "--" in rest:
        return rest[rest.index("--") + 1 :]
    if manager == "npm":
        return []
    return [word for word in rest if word not in (*OWN_FLAGS.split(), *EVERY_MEMBER)]


def _script(name: str, folder: Folder, args: list[str]) -> list[Inner] | None:
    scripts = workspaces.scripts(folder)
    if name not in scripts:
        return None
    main = " ".join([scripts[name], *map(shlex.quote, args)])
    before = scripts.get(f"pre{name}")
    after = scripts.get(f"post{name}")
    texts = list(filter(None, [before, main, after]))
    if _needs_manager(texts, folder):
        return None
    wrapper = "yarn exec {}" if folder.above(".pnp.cjs") else ""
    if not wrapper and not is_installed("node", folder):  # Bun stands in for it
        return None
    return [Inner(text=text, folder=folder, wrapper=wrapper) for text in texts]


def _needs_manager(texts: list[str], folder: Folder) -> bool:
    if re.search(NEEDS_MANAGER, "".join(texts)):
        return True
    settings = "".join(each.text(".npmrc") for each in folder.upwards())
    return bool(re.search(NPMRC_NEEDS_MANAGER, settings))


def _in_each(name: str, members: list[Folder], args: list[str]) -> list[Inner] | None:
    found = []
    for member in members:
        if name in workspaces.scripts(member):
            inners = _script(name, member, args)
            if inners is None:
                return None
            found += inners
    return found or None


def _behind(name: str, folder: Folder) -> str:
    """Return the text of a script in every package of the workspace."""
    lines = []
    for scripts in map(workspaces.scripts, workspaces.members(folder)):
        names = (f"pre{name}", name, f"post{name}")
        lines.append(" && ".join(scripts[each] for each in names if each in scripts))
    return "\n".join(lines)


def _expand_manager(words: list[str], folder: Folder) -> list[Inner] | None:
    request = _request(words, folder)
    if not request:
        return None
    if request.filters:
        return _in_chosen(request)
    if not request.is_recursive:
        return _script(request.script, request.folder, request.args)
    is_parallel = program_name(words[0]) == "pnpm"
    if is_parallel and not re.search(
        HAS_STEPS, _behind(request.script, request.folder)
    ):
        return None  # --no-bail will do, and is quicker
    return _in_each(request.script, workspaces.members(request.folder), request.args)


def _in_chosen(request: Request) -> list[Inner] | None:
    root = request.folder
    paths = workspaces.by_name(root)
    members = []
    for name in request.filters:
        path = paths.get(name, root.join(name))
        member = Folder(root.project, root.earlier, path)
        if not member.has("package.json"):
            return None  # a pattern
        members.append(member)
    return _in_each(request.script, members, request.args)


def _manager_keeps_going(words: list[str], folder: Folder) -> KeepGoing | None:
    request = _request(words, folder)
    if not request:
        return None
    if not (request.filters or request.is_recursive):
        body = workspaces.scripts(request.folder).get(request.script)
        return KeepGoing(may_hide="&&" in body, behind=body) if body else None
    behind = _behind(request.script, request.folder)
    needs_flag = words[0] == "pnpm" and "--no-bail" not in words
    return KeepGoing(
        flags="--no-bail" if needs_flag else "",
        after_program=True,
        may_hide="&&" in behind or words[0] == "yarn",
        behind=behind,
    )


def _expand_run_all(words: list[str], folder: Folder) -> list[Inner] | None:
    """run-s "lint:*", and concurrently "npm:lint:*" "eslint ." """
    is_concurrently = words[0] == "concurrently"
    valued = (
        "-n -c -p -m --names --prefix-colors --prefix --max-parallel --max-processes"
    )
    tasks = Options(words[1:], valued if is_concurrently else "--max-parallel").operands
    found = []
    for task in tasks:
        shortened = re.sub(r"^(?:p?npm|yarn|bun):", "", task)
        if is_concurrently and shortened == task:
            found.append(Inner(text=task, folder=folder))
            continue
        inners = _matching_scripts(shortened, folder, crosses_colons=is_concurrently)
        if not inners:
            return None
        found += inners
    return found or None


def _matching_scripts(
    task: str, folder: Folder, *, crosses_colons: bool
) -> list[Inner]:
    pattern, _, args = task.partition(" ")
    one = ".*" if crosses_colons else "[^:]*"
    regex = re.escape(pattern).replace(r"\*\*", ".*").replace(r"\*", one)
    found = []
    for name in workspaces.scripts(folder):
        if re.fullmatch(regex, name):
            inners = _script(name, folder, args.removeprefix("-- ").split())
            if inners is None:
                return []
            found += inners
    return found


def _turbo_task(words: list[str]) -> str:
    operands = Options(words[1:], "").operands
    if first(operands) == "run":
        return first(operands[1:])
    return first(operands)


def _expand_turbo(words: list[str], folder: Folder) -> list[Inner] | None:
    """Turbo's cache is worth keeping, unless a package's script has steps to split."""
    task = _turbo_task(words)
    tasks = table(folder.json("turbo.json"), "tasks")
    builds_first = set(at(tasks, task, "dependsOn") or ()) - {f"^{task}"}
    is_plain = words[1:] in ([task], ["run", task]) and not builds_first
    if is_plain and re.search(HAS_STEPS, _behind(task, folder)):
        return _in_each(task, workspaces.members(folder), [])
    return None


def _going_on_with(flags: str) -> Callable[[list[str], Folder], KeepGoing]:
    def keep_going(words: list[str], folder: Folder) -> KeepGoing:
        given = {word.partition("=")[0] for word in words}
        missing = [
            flag for flag in flags.split() if flag.partition("=")[0] not in given
        ]
        behind = _behind("lint", folder)
        return KeepGoing(
            flags=" ".join(missing), may_hide="&&" in behind, behind=behind
        )

    return keep_going


def _expand_deno(words: list[str], folder: Folder) -> list[Inner] | None:
    config = folder.json(folder.first("deno.json deno.jsonc"))
    body = at(config, "tasks", words[-1]) if words[1:-1] == ["task"] else None
    return [Inner(text=body, folder=folder)] if isinstance(body, str) else None


MANAGER = Runner(expand=_expand_manager, keep_going=_manager_keeps_going)
RUN_ALL = Runner(
    expand=_expand_run_all, keep_going=_going_on_with("--continue-on-error")
)
RUNNERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), MANAGER),
    **dict.fromkeys(("run-s", "run-p", "npm-run-all", "npm-run-all2"), RUN_ALL),
    "concurrently": Runner(expand=_expand_run_all),
    "turbo": Runner(expand=_expand_turbo, keep_going=_going_on_with("--continue")),
    "nx": Runner(keep_going=_going_on_with("--output-style=static")),
    "lerna": Runner(keep_going=_going_on_with("--no-bail --stream")),
    "deno": Runner(expand=_expand_deno),
}
