"""JavaScript and TypeScript."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...core.jsonc import at, table
from ..folder import Folder
from ..places import lender
from . import scripts, workspaces
from .linter import Checker, Language, Linter, Setup, configured, with_endings

MANAGERS = {
    "pnpm-lock.yaml pnpm-workspace.yaml": "pnpm",
    "yarn.lock .yarnrc.yml": "yarn",
    "bun.lock bun.lockb": "bun",
    "package-lock.json npm-shrinkwrap.json": "npm",
}
MODULES = ".js .mjs .cjs .ts .mts .cts"
ESLINT_FILES = " ".join(
    [
        with_endings("eslint.config", MODULES),
        with_endings(".eslintrc", ".js .cjs .json .yml .yaml"),
        ".eslintrc",
    ]
)
PRETTIER_FILES = " ".join(
    [
        with_endings("prettier.config .prettierrc", MODULES),
        with_endings(".prettierrc", ".json .json5 .yml .yaml .toml"),
        ".prettierrc",
    ]
)
DENO_FILES = "deno.json deno.jsonc"
PROSE = (".md", ".markdown", ".mdx", ".rst", ".txt")
MAY_LINT_PROSE = r"markdown|\bmdx?\b|eslint-config|prettier/"


def manager_of(folder: Folder) -> str:
    for each in folder.upwards():
        pinned = str(at(each.package, "packageManager")).partition("@")[0]
        if pinned in MANAGERS.values():
            return pinned
        for files, manager in MANAGERS.items():
            if each.first(files):
                return manager
    return "npm"


def missing_dependencies(folder: Folder, manager: str) -> str:
    """Return the remedy if the package has dependencies, and none are installed."""
    needs = table(folder.package, "dependencies") or table(
        folder.package, "devDependencies"
    )
    if not needs or folder.above("node_modules .pnp.cjs") or lender(folder.project):
        return ""
    return f"Run `{manager} install`."


def script(*names: str) -> Callable[[Folder], Setup | None]:
    def find(folder: Folder) -> Setup | None:
        declared = workspaces.scripts(folder)
        name = next((name for name in names if declared.get(name, "").strip()), "")
        if not name or "no test specified" in declared[name]:
            return None
        manager = manager_of(folder)
        inner = map(workspaces.scripts, workspaces.members(folder))
        runs_members = re.search(
            r"turbo|nx|lerna|\s-r\b|recursive|workspace|filter", declared[name]
        )
        return Setup(
            command=f"{manager} run {name}",
            why=f'{folder.join("package.json")} has a "{name}" script',
            behind=(
                "\n".join(each.get(name, "") for each in inner) if runs_members else ""
            ),
            missing=missing_dependencies(folder, manager),
        )

    return find


def _deno_task(folder: Folder) -> Setup | None:
    name = folder.first(DENO_FILES)
    if not (name and at(folder.json(name), "tasks", "lint")):
        return None
    return Setup(command="deno task lint", why=f'{folder.join(name)} has a "lint" task')


def _deno(command: str, key: str) -> Callable[[Folder], Setup | None]:
    def find(folder: Folder) -> Setup | None:
        name = folder.first(DENO_FILES)
        is_deno_only = key == "lint" and not folder.has("package.json")
        if name and (is_deno_only or at(folder.json(name), key) is not None):
            return Setup(command=command, why=f"{folder.join(name)} configures it")
        return None

    return find


def _installed(command: str) -> Callable[[Folder], str]:
    return lambda folder: f"yarn run {command}" if folder.above(".pnp.cjs") else command


def _eslint(folder: Folder) -> str:
    is_flat = folder.first(ESLINT_FILES).startswith("eslint.config")
    has_types = not is_flat and folder.has("tsconfig.json")
    return _installed("eslint . --ext .js,.jsx,.ts,.tsx" if has_types else "eslint .")(
        folder
    )


def _biome_format(folder: Folder) -> Setup | None:
    name = folder.first("biome.json biome.jsonc")
    formatter = at(folder.json(name), "formatter") if name else None
    if formatter is None or at(formatter, "enabled") is False:
        return None
    command = _installed("biome format --max-diagnostics=none .")(folder)
    return Setup(command=command, why=f"{folder.join(name)} configures it")


def _reads_other(folder: Folder, path: str) -> bool:
    """ESLint reads prose only through a plugin, which a shared preset may bring."""
    if not path.endswith(PROSE):
        return True
    for each in folder.upwards():
        packages = [
            *table(each.package, "devDependencies"),
            *table(each.package, "dependencies"),
        ]
        text = " ".join([*packages, each.text(each.first(ESLINT_FILES))])
        if re.search(MAY_LINT_PROSE, text.replace("eslint-config-prettier", "")):
            return True
    return False


BIOME_WRITES = "--write --fix --apply --apply-unsafe --unsafe"
LANGUAGE = Language(
    name="javascript",
    linters=[
        Linter(name="package script", role="declared", find=script("lint")),
        Linter(name="deno task", role="declared", find=_deno_task),
        Linter(
            name="eslint",
            role="linter",
            mention=r"eslint|next lint|\bxo\b|\bstandard\b|service lint|ng lint",
            find=configured(_eslint, files=ESLINT_FILES, key="eslintConfig"),
        ),
        Linter(
            name="biome",
            role="linter",
            mention=r"biome[ -](?:lint|check|ci)",
            find=configured(
                _installed("biome lint --max-diagnostics=none ."),
                files="biome.json biome.jsonc",
            ),
        ),
        Linter(
            name="oxlint",
            role="linter",
            find=configured(_installed("oxlint"), files=".oxlintrc.json"),
        ),
        Linter(name="deno lint", role="linter", find=_deno("deno lint", "lint")),
        Linter(
            name="prettier",
            role="formatter",
            find=configured(
                _installed("prettier --check ."), files=PRETTIER_FILES, key="prettier"
            ),
        ),
        Linter(
            name="biome format",
            role="formatter",
            mention=r"biome[ -](?:format|check|ci)",
            find=_biome_format,
        ),
        Linter(
            name="deno fmt", role="formatter", find=_deno("deno fmt --check", "fmt")
        ),
        Linter(
            name="types",
            role="offered",
            mention=r"tsc\b",
            find=script("typecheck", "type-check", "check-types", "types"),
        ),
        Linter(
            name="types",
            role="offered",
            mention=r"tsc\b",
            find=configured(_installed("tsc --noEmit"), files="tsconfig.json"),
        ),
        Linter(
            name="tests",
            role="offered",
            mention="vitest|jest|mocha",
            find=script("test"),
        ),
    ],
    checkers=[
        Checker(words="eslint", drop="--fix"),
        Checker(words="next lint", drop="--fix"),
        Checker(words="oxlint", drop="--fix --fix-suggestions --fix-dangerously"),
        Checker(words="stylelint", drop="--fix"),
        Checker(words="biome lint", drop=BIOME_WRITES),
        Checker(words="biome check", drop=BIOME_WRITES),
        Checker(words="biome format", drop=BIOME_WRITES),
        Checker(words="biome ci"),
        Checker(
            words="prettier",
            drop="--write -w",
            add="--check",
            unless="--check -c -l --list-different",
        ),
        Checker(words="tsc", needs="--noEmit"),
        Checker(words="deno lint", drop="--fix"),
        Checker(words="deno fmt", add="--check"),
    ],
    runners=scripts.RUNNERS,
    manifests=f"package.json {DENO_FILES}",
    locks="""
        package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock
        bun.lock bun.lockb deno.lock
    """,
    sources=f"{MODULES} .jsx .tsx .vue .svelte .astro",
    configuration="""
        eslint.config.* .eslintrc* .eslintignore eslint-suppressions.json biome.json
        biome.jsonc .oxlintrc.json .prettierrc* prettier.config.* .prettierignore
        .stylelintrc* stylelint.config.* .stylelintignore tsconfig*.json
    """,
    caches="""
        TURBO_CACHE_DIR NX_CACHE_DIRECTORY NX_WORKSPACE_DATA_DIRECTORY
        npm_config_logs_dir
    """,
    reads_other=_reads_other,
)
