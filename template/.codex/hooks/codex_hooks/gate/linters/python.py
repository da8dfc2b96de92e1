"""Python."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable

from ...core.jsonc import at, table
from ...core.paths import WINDOWS
from ...shell.options import Options
from ..folder import Folder
from ..places import has_own, user_cache
from .linter import (
    Checker,
    Inner,
    KeepGoing,
    Language,
    Linter,
    Runner,
    Setup,
    configured,
    is_installed,
)

RUFF = "ruff check --no-fix --no-fix-only --output-format concise ."
LINT_NAMES = ("lint", "linting", "linters", "style", "flake8", "pep8", "ruff")
HATCH_SCRIPTS = ("check", "lint", "all", "style")
UV_PACKAGES = ("archive-", "environments-", "files-", "simple-", "wheels-")
# Neither reads .gitignore.
NOT_SOURCES = ".venv venv .tox .nox .codex node_modules build"


def _in_environment(command: str) -> Callable[[Folder], str]:
    """Poetry, Hatch and Pipenv keep their environments outside the project."""

    def line(folder: Folder) -> str:
        if has_own(folder.project, folder.path, command.split()[0]):
            return command
        for each in folder.upwards():
            launcher = _launcher(each, command.split()[0])
            if launcher and is_installed(launcher.split()[0], folder):
                return launcher + command
        return command

    return line


def _launcher(folder: Folder, program: str) -> str:
    if folder.has("poetry.lock") or table(folder.pyproject, "tool", "poetry"):
        return "poetry run "
    if folder.has("Pipfile"):
        return "pipenv run "
    for name, environment in _hatch_environments(folder).items():
        if program in str(at(environment, "dependencies")):
            return f"hatch run {name}:"
    return ""


def _hatch_environments(folder: Folder) -> dict[str, object]:
    in_pyproject = table(folder.pyproject, "tool", "hatch", "envs")
    return {**in_pyproject, **table(folder.toml("hatch.toml"), "envs")}


def _hatch(folder: Folder) -> Setup | None:
    environments = _hatch_environments(folder)
    wanted = [("lint", name) for name in HATCH_SCRIPTS] + [("default", "lint")]
    for environment, name in wanted:
        scripts = table(environments, environment, "scripts")
        if name in scripts:
            return Setup(
                command=f"hatch run {environment}:{name}",
                why=f"Hatch has the script {environment}:{name}",
                behind=str(scripts),
                missing="" if is_installed("hatch", folder) else "Install Hatch.",
            )
    return None


def _expand_hatch(words: list[str], folder: Folder) -> list[Inner] | None:
    """A script that is a list stops at the first command that fails."""
    if words[1:-1] != ["run"]:
        return None
    environment, _, name = words[-1].rpartition(":")
    environment = environment or "default"
    commands = at(_hatch_environments(folder), environment, "scripts", name)
    if not isinstance(commands, list):
        return None
    texts = [re.sub(r"\{args:?([^}]*)\}", r"\1", str(each)) for each in commands]
    if any("{" in text or text.startswith("-") for text in texts):
        return None
    return [
        Inner(text=f"hatch run {environment}:{text}", folder=folder) for text in texts
    ]


def _expand_uvx(words: list[str], folder: Folder) -> list[Inner] | None:
    """Let it read what the user's cache holds, through links in the gate's own."""
    theirs = os.environ.get("UV_CACHE_DIR") or os.path.join(user_cache(), "uv")
    if WINDOWS or not os.path.isdir(theirs):
        return None
    kinds = [
        name for name in sorted(os.listdir(theirs)) if name.startswith(UV_PACKAGES)
    ]
    lent = shlex.join(os.path.join(theirs, name) for name in kinds)
    prefix = (
        'export UV_NO_CACHE=0 UV_CACHE_DIR="$XDG_CACHE_HOME/uv"',
        'export UV_TOOL_DIR="$XDG_CACHE_HOME/uv-tools"',
        'mkdir -p "$UV_CACHE_DIR"',
        f'{{ ln -s {lent} "$UV_CACHE_DIR" 2> /dev/null || true; }}',
    )
    text = shlex.join(["uv", "tool", "run", *words[1:]])
    return [Inner(text=text, folder=folder, prefix=prefix)]


def _built(program: str, name: str, folder: Folder) -> str:
    """Return the remedy if tox or nox has yet to build the environment."""
    if is_installed(program, folder) and folder.has(f".{program}/{name}"):
        return ""
    return f"Run `{program} -e {name}` once, to build its environment."


def _tox(folder: Folder) -> Setup | None:
    for name in LINT_NAMES:
        pattern = rf"(?ms)^\[testenv:{name}\](.*?)(?=^\[|\Z)"
        section = re.search(pattern, folder.text("tox.ini"))
        in_toml = at(folder.pyproject, "tool", "tox", "env", name) or at(
            folder.toml("tox.toml"), "env", name
        )
        if section or in_toml:
            return Setup(
                command=f"tox run -e {name} --skip-pkg-install",
                why=f"tox has a {name} environment",
                behind=section[1] if section else str(in_toml),
                missing=_built("tox", name, folder),
            )
    return None


def _tox_keeps_going(words: list[str], folder: Folder) -> KeepGoing:
    """It writes in its environments, and deletes one that is out of date."""
    name = Options(words[1:], "-e").value("-e")
    if not re.fullmatch(r"[\w-]+", name):
        return KeepGoing(wants_copy=True)
    is_ini = folder.has("tox.ini")
    setting = f"testenv:{name}" if is_ini else f"env.{name}"
    found = _tox(folder)
    return KeepGoing(
        flags=f"-x {setting}.ignore_errors=true",
        wants_copy=True,
        behind=found.behind if found else "",
    )


def _nox(folder: Folder) -> Setup | None:
    session = re.search(
        r"(?ms)^def lint\(.*?(?=^\S[^:\n]*$|^def |\Z)", folder.text("noxfile.py")
    )
    if not session:
        return None
    return Setup(
        command="nox -R -s lint",
        why=f"{folder.join('noxfile.py')} has a lint session",
        behind=re.sub(r"""["'],\s*["']""", " ", session[0]),
        missing=_built("nox", "lint", folder),
    )


def _nox_keeps_going(words: list[str], folder: Folder) -> KeepGoing:
    """Without -R it rebuilds its environment, which needs the network."""
    found = _nox(folder)
    behind = found.behind if found else ""
    return KeepGoing(
        flags="" if "-R" in words else "-R",
        after_program=True,
        may_hide=behind.count(".run(") > 1,
        behind=behind,
    )


def _ruff(folder: Folder) -> Setup | None:
    """A [tool.ruff] that only sets up the formatter does not choose the linter."""
    if list(table(folder.pyproject, "tool", "ruff")) == ["format"]:
        return None
    files = "ruff.toml .ruff.toml"
    return configured(_in_environment(RUFF), files=files, table="ruff")(
        folder
    ) or _listed("ruff", RUFF, folder)


def _listed(name: str, command: str, folder: Folder) -> Setup | None:
    """A linter among the development dependencies is chosen, with its defaults."""
    lists = [
        at(folder.pyproject, *keys.split())
        for keys in (
            "dependency-groups",
            "project optional-dependencies",
            "tool uv dev-dependencies",
            "tool poetry group",
            "tool poetry dev-dependencies",
        )
    ]
    if re.search(rf"""['"]{name}['"\s<>=~\[]""", str(lists)):
        why = f"{folder.join('pyproject.toml')} depends on it"
        return Setup(command=_in_environment(command)(folder), why=why)
    return None


def _ruff_format(folder: Folder) -> Setup | None:
    command = _in_environment("ruff format --check .")
    for name in ("ruff.toml", ".ruff.toml"):
        if "format" in folder.text(name) and "format" in folder.toml(name):
            return Setup(
                command=command(folder), why=f"{folder.join(name)} configures it"
            )
    if "id: ruff-format" in folder.text(".pre-commit-config.yaml"):
        return Setup(command=command(folder), why="pre-commit would run it")
    return configured(command, table="ruff.format")(folder)


def _flake8(folder: Folder) -> Setup | None:
    """An option would replace the configured extend-exclude, so one of those wins."""
    settings = "".join(map(folder.text, (".flake8", "setup.cfg", "tox.ini")))
    command = "flake8"
    if not re.search("extend[-_]exclude", settings):
        command += " --extend-exclude=" + ",".join(NOT_SOURCES.split())
    find = configured(
        _in_environment(command), files=".flake8", table="flake8", section="flake8"
    )
    return find(folder) or _listed("flake8", command, folder)


def _pylint(folder: Folder) -> str:
    ignored = ",".join(["CVS", *NOT_SOURCES.split()])
    settings = "".join(map(folder.text, (".pylintrc", "pylintrc", "pyproject.toml")))
    has_own_list = re.search(r"(?m)^ignore *=(?! *CVS$)", settings)
    option = "--ignore-patterns" if has_own_list else "--ignore"
    return _in_environment(f"pylint --recursive=y {option}={ignored} .")(folder)


def _mypy(folder: Folder) -> str:
    has_files = at(folder.pyproject, "tool", "mypy", "files")
    return _in_environment("mypy" if has_files else "mypy .")(folder)


LANGUAGE = Language(
    name="python",
    linters=[
        Linter(name="tox", role="declared", find=_tox),
        Linter(name="nox", role="declared", find=_nox),
        Linter(name="hatch", role="declared", find=_hatch),
        Linter(
            name="ruff", role="linter", mention=r"ruff(?![ -]format|-pre)\b", find=_ruff
        ),
        Linter(name="flake8", role="linter", find=_flake8),
        Linter(
            name="pylint",
            role="linter",
            find=configured(
                _pylint, files=".pylintrc pylintrc", table="pylint", section="pylint"
            ),
        ),
        Linter(
            name="ruff format",
            role="formatter",
            mention=r"ruff[ -]format|\bblack\b",
            find=_ruff_format,
        ),
        Linter(
            name="black",
            role="formatter",
            mention=r"ruff[ -]format|\bblack\b",
            find=configured(_in_environment("black --check ."), table="black"),
        ),
        Linter(
            name="mypy",
            role="offered",
            find=configured(
                _mypy, files="mypy.ini .mypy.ini", table="mypy", section="mypy"
            ),
        ),
        Linter(
            name="pyright",
            role="offered",
            find=configured(
                _in_environment("pyright"), files="pyrightconfig.json", table="pyright"
            ),
        ),
        Linter(
            name="pytest",
            role="offered",
            find=configured(
                _in_environment("pytest -q"),
                files="pytest.ini conftest.py tests/conftest.py",
                table="pytest",
                section="(?:tool:)?pytest",
            ),
        ),
    ],
    checkers=[
        Checker(
            words="ruff check", drop="--fix --fix-only", add="--no-fix --no-fix-only"
        ),
        Checker(words="ruff format", add="--check", unless="--check --diff"),
        Checker(words="black", add="--check"),
        Checker(words="isort", add="--check-only", unless="--check --check-only -c"),
        Checker(words="flake8"),
        Checker(words="pylint"),
        Checker(words="mypy"),
        Checker(words="pyright"),
    ],
    runners={
        "tox": Runner(keep_going=_tox_keeps_going),
        "nox": Runner(keep_going=_nox_keeps_going),
        "hatch": Runner(expand=_expand_hatch),
        "uvx": Runner(expand=_expand_uvx),
    },
    manifests="""
        pyproject.toml setup.cfg tox.ini noxfile.py
        ruff.toml .ruff.toml .flake8 .pylintrc
    """,
    locks="uv.lock poetry.lock Pipfile.lock pdm.lock",
    sources=".py .pyi .ipynb",
    configuration="""
        ruff.toml .ruff.toml .flake8 .pylintrc pylintrc mypy.ini .mypy.ini
        pyrightconfig.json .isort.cfg pytest.ini
    """,
    caches="""
        RUFF_CACHE_DIR MYPY_CACHE_DIR BLACK_CACHE_DIR PYLINTHOME
        HYPOTHESIS_STORAGE_DIRECTORY
    """,
)
