"""Builds lint set-ups with their real tools, and judges four turns in each.

The turns: a shifted old problem, a new one in the same file, a new one in another
file, and a new one in a clean project. Name some set-ups in SETUPS to run only those.
"""

import json
import os
import shutil
import sys
from dataclasses import dataclass, field

from support.repo import ESLINT_CONFIG, Repo
from support.tools import sh

from . import toolbox


@dataclass
class Language:
    files: tuple  # the one with the old problem, and a clean one
    clean: str
    old: str
    new: str
    comment: str
    sign: str  # of the new problem, in a block


@dataclass
class Setup:
    language: Language
    command: str
    files: dict
    prepare: str = "true"  # what a developer runs once, outside the sandbox
    is_detected: bool = True
    is_built: bool = True
    env: dict = field(default_factory=dict)


def javascript(*files):
    old = "export function f(a) {\n  debugger;\n  return a;\n}\n"
    new = "export const b = absent;\n"
    return Language(files, "export const a = 1;\n", old, new, "// note\n", "absent")


JS = javascript("src/a.js", "src/b.js")
MEMBERS = javascript("packages/a/a.js", "packages/b/b.js")
BIOME = Language(
    JS.files, JS.clean, JS.old, "export const b = a === -0;\n", JS.comment, "NegZero"
)
DENO = Language(
    JS.files, JS.clean, JS.old, "export const b = a === -0;\n", JS.comment, "neg-zero"
)
TS = Language(
    ("src/a.ts", "src/b.ts"),
    JS.clean,
    'export const old: number = "";\n',
    JS.new,
    JS.comment,
    "absent",
)
PYTHON = Language(
    ("src/a.py", "src/b.py"),
    "A = 1\n",
    "print(old)\n",
    "print(absent)\n",
    "# note\n",
    "absent",
)
GO = Language(
    ("a/a.go", "b/b.go"),
    'package a\n\nimport "fmt"\n\nvar _ = fmt.Sprint(1)\n',
    '\nvar _ = fmt.Sprintf("%d", "old")\n',
    '\nvar _ = fmt.Sprintf("%d", "absent")\n',
    "// note\n\n",
    "absent",
)
RUST = Language(
    ("src/a.rs", "src/b.rs"),
    "pub fn a() {}\n",
    "pub fn old(a: i32) -> bool { a > i32::MAX }\n",
    "pub fn b(a: u8) -> bool { a == a }\n",
    "// note\n",
    "equal expressions",
)
RUBY = Language(
    ("lib/a.rb", "lib/b.rb"), "puts 1\n", "old = 1\n", "absent = 1\n", "# a\n", "absent"
)
SHELL = Language(
    ("a.sh", "b.sh"),
    "# shellcheck shell=sh\n",
    'echo "$old"\n',
    'echo "$absent"\n',
    "# note\n",
    "absent",
)

ESLINT = {"eslint.config.mjs": ESLINT_CONFIG.replace("[{", "[\n  {")}
TSCONFIG = {"tsconfig.json": {"include": ["src"], "compilerOptions": {"types": []}}}
RUFF = {"ruff.toml": 'lint.select = ["F"]\n'}
PROJECT = '[project]\nname = "a"\nversion = "1"\nrequires-python = ">=3.11"\n'
HATCH = """
[tool.hatch.envs.default]
detached = true
dependencies = ["ruff"]
scripts.lint = "ruff check ."
"""
NOX = """import nox


@nox.session
def lint(session):
    session.install("ruff")
    session.run("ruff", "check", ".")
"""
TOX = "[testenv:lint]\nskip_install = true\ndeps = ruff\ncommands = ruff check .\n"
PRE_COMMIT = """repos:
  - repo: local
    hooks:
      - {id: ruff, name: ruff, entry: ruff check --fix, language: system, types: [python]}
      - {id: ends, name: ends, entry: end-of-file-fixer, language: system, types: [text]}
"""
GO_MODULE = {"go.mod": "module m\n\ngo 1.21\n"}
CRATE = {
    "Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n',
    "src/lib.rs": "pub mod a;\npub mod b;\n",
}
RUBOCOP = """AllCops: {DisabledByDefault: true, SuggestExtensions: false}
Lint/UselessAssignment: {Enabled: true}
"""
TWO_STEPS = "lint:\n\truff check .\n\tmypy src\n"


def package(lint, **more):
    scripts = {"lint": lint, **more.pop("scripts", {})}
    return {**ESLINT, "package.json": {"name": "root", "scripts": scripts, **more}}


def workspace(lint, **more):
    members = {
        f"packages/{name}/package.json": {
            "name": name,
            "version": "1.0.0",
            "scripts": {"lint": "eslint ."},
            "dependencies": needs,
        }
        for name, needs in {"a": {}, "b": {"a": "*"}}.items()
    }
    return {**package(lint, workspaces=["packages/*"], **more), **members}


def turbo(task):
    files = workspace("turbo run lint", packageManager="npm@10.0.0")
    return {**files, "turbo.json": {"tasks": {"lint": task}}}


def npm(files, language=JS, **more):
    return Setup(language, "npm run lint", files, **more)


def python(command, files, prepare="true", **more):
    return Setup(PYTHON, command, files, prepare, **more)


SCRIPTS = {"lint:types": "tsc -v", "lint:js": "eslint ."}
SETUPS = {
    "ESLint": npm(package("eslint .")),
    "ESLint --cache --fix": npm(package("eslint --cache --fix .")),
    "ESLint, no script": Setup(JS, "eslint .", {**ESLINT, "package.json": {}}),
    "Prettier && ESLint": npm(package("prettier --check src && eslint .")),
    "prelint": npm(package("eslint .", scripts={"prelint": "eslint src/a.js"})),
    "tsc && ESLint": npm({**package("tsc --noEmit && eslint ."), **TSCONFIG}, TS),
    "run-s": npm(package('run-s "lint:*"', scripts=SCRIPTS)),
    "concurrently": npm(package('concurrently "npm:lint:*"', scripts=SCRIPTS)),
    "next lint": npm({**package("next lint"), "pages/index.js": JS.clean}),
    "Biome": Setup(BIOME, "biome lint .", {"biome.json": "{}\n"}),
    "oxlint": npm(package("oxlint -D no-debugger -D no-undef src")),
    "npm workspaces": npm(workspace("npm run lint --workspaces"), MEMBERS),
    "pnpm -r": Setup(
        MEMBERS,
        "pnpm run lint",
        {
            **workspace("pnpm -r lint"),
            "pnpm-workspace.yaml": "packages: [packages/*]\n",
        },
    ),
    "Turbo": npm(turbo({}), MEMBERS),
    "Turbo, ^lint": npm(turbo({"dependsOn": ["^lint"]}), MEMBERS),
    "Nx": npm({**workspace("nx run-many -t lint"), "nx.json": {}}, MEMBERS),
    "Yarn 1": Setup(JS, "yarn lint", {**package("eslint ."), "yarn.lock": ""}),
    "Yarn 4, PnP": Setup(
        JS,
        "yarn lint",
        {
            **package("eslint .", devDependencies={"eslint": "9.39.5"}),
            ".yarnrc.yml": "yarnPath: .yarn/yarn.cjs\n",
        },
        "rm -r node_modules; mkdir .yarn; cp $YARN4 .yarn/yarn.cjs; "
        "YARN_NPM_REGISTRY_SERVER=$(npm config get registry) CI= yarn",
    ),
    "Bun": Setup(JS, "bun run lint", {**package("eslint ."), "bun.lock": "{}"}),
    "Deno": Setup(
        DENO, "deno task lint", {"deno.json": {"tasks": {"lint": "deno lint"}}}
    ),
    "ruff": python("ruff check .", RUFF),
    "ruff && mypy": python("ruff check . && mypy src", RUFF),
    "flake8": python("flake8", {".flake8": "[flake8]\n"}),
    "Black && flake8": python(
        "black --check src && flake8",
        {".flake8": "[flake8]\n", "pyproject.toml": "[tool.black]\n"},
    ),
    "pylint": python("pylint src", {".pylintrc": "[MAIN]\ndisable=C\n"}),
    "Make": python("make lint", {**RUFF, "Makefile": TWO_STEPS}),
    "just": python("just lint", {**RUFF, "justfile": TWO_STEPS}),
    "pre-commit, with fixers": python(
        "pre-commit run --all-files", {**RUFF, ".pre-commit-config.yaml": PRE_COMMIT}
    ),
    "uv": python(
        "uv run ruff check .",
        {**RUFF, "pyproject.toml": PROJECT},
        "uv add -q --dev ruff",
    ),
    "uvx": python("uvx ruff check .", RUFF),
    "Poetry": python(
        "poetry run ruff check .",
        {**RUFF, "pyproject.toml": PROJECT + "[tool.poetry]\npackage-mode = false\n"},
        "poetry run pip install -q ruff",
    ),
    "Hatch": python("hatch run lint", {**RUFF, "pyproject.toml": PROJECT + HATCH}),
    "tox": python("tox -e lint", {**RUFF, "tox.ini": TOX}),
    "tox, never built": python(
        "tox -e lint", {**RUFF, "tox.ini": TOX}, is_built=False, is_detected=False
    ),
    "nox": python("nox -s lint", {**RUFF, "noxfile.py": NOX}),
    "go vet": Setup(GO, "go vet ./...", GO_MODULE),
    "golangci-lint": Setup(
        GO, "golangci-lint run", {**GO_MODULE, ".golangci.yml": 'version: "2"\n'}
    ),
    "Clippy": Setup(RUST, "cargo clippy -- -D warnings", CRATE),
    "RuboCop": Setup(RUBY, "rubocop", {".rubocop.yml": RUBOCOP}),
    "ShellCheck": Setup(SHELL, "shellcheck a.sh b.sh", {}, is_detected=False),
}
IGNORED = """
node_modules .venv .tox .nox .turbo .nx .yarn .pnp.* target .eslintcache __pycache__
""".split()


def build(folder, setup, modules):
    language = setup.language
    repo = Repo(folder).write({**setup.files, ".gitignore": "\n".join([*IGNORED, ""])})
    repo.write(dict.fromkeys(language.files, language.clean))
    for name, content in setup.files.items():
        if isinstance(content, dict):
            repo.write({name: json.dumps(content, indent=2) + "\n"})
    if language.comment == JS.comment and language is not RUST:
        toolbox.link_modules(folder, modules)
    sh(setup.prepare, cwd=folder)
    if setup.is_built:
        path = f"{folder}/node_modules/.bin:{os.environ['PATH']}"
        sh(setup.command, cwd=folder, env={"PATH": path}, check=False)
    return repo.commit()


def judge(repo, language):
    """Return one mark for each turn."""
    first, second = language.files
    debt = language.clean + language.old
    turns = [
        (debt, {first: language.comment + debt}, False),
        (debt, {first: debt + language.new}, True),
        (debt, {second: language.clean + language.new}, True),
        (language.clean, {second: language.clean + language.new}, True),
    ]
    for before, edits, is_harmful in turns:
        repo.commit({first: before, second: language.clean})
        reply = repo.turn(edits)
        assert all(repo.read(name) == text for name, text in edits.items())
        is_right = language.sign in reply.block if is_harmful else not reply.block
        if "not-run" in repo.log()[-1].get("tags", ()):
            yield "could not run"
        else:
            yield "right" if is_right else "WRONG"
        if not is_right or "not-run" in repo.log()[-1].get("tags", ()):
            print(str(reply)[:600], file=sys.stderr)
        if reply.block:
            repo.edit({first: before, second: language.clean}).stop(retry=True)


def summary(marks):
    marks = list(marks)
    return ", ".join(f"{marks.count(each)} {each}" for each in dict.fromkeys(marks))


def main(scratch, template):
    modules = toolbox.install()
    print("| Set-up | Given its command | With the defaults |\n|---|---|---|")
    for name in filter(None, os.environ.get("SETUPS", ";".join(SETUPS)).split(";")):
        setup = SETUPS[name]
        try:
            repo = build(scratch / str(list(SETUPS).index(name)), setup, modules)
        except AssertionError as error:
            print(f"| {name} | not built: {str(error)[-300:]!r} | |", flush=True)
            continue
        repo.install(template, lint_command=setup.command)
        given = summary(judge(repo, setup.language))
        shutil.rmtree(repo.path / ".git/codex-hooks")
        found = ""
        if setup.is_detected:
            found = summary(judge(repo.install(template, lint="auto"), setup.language))
        print(f"| {name} | {given} | {found} |", flush=True)
