"""Installs the tools that only the set-ups benchmark needs, into .tools/setups.

RuboCop must be on PATH already, as from `apt-get install rubocop`.
"""

import os
import sys

from run import INSTALL_FROM_CONDA_FORGE, TOOLS
from support.tools import NODE_MODULES, sh

FOLDER = TOOLS / "setups"
FROM_CONDA_FORGE = "golangci-lint bun deno".split()
FROM_PYPI = "uv poetry hatch tox nox pylint".split()
FROM_NPM = "nx@21 next@15 yarn@1 @yarnpkg/cli-dist@4".split()
LINKED = "just shellcheck".split()


def install():
    """Put the tools on PATH, and return the folders of Node packages."""
    node = FOLDER / "node"
    if not (FOLDER / "installed").exists():
        conda = FOLDER / "conda"
        sh(sys.executable, "-c", INSTALL_FROM_CONDA_FORGE, conda, *FROM_CONDA_FORGE)
        sh(sys.executable, "-m", "venv", FOLDER / "venv")
        sh(FOLDER / "venv/bin/pip", "install", "-q", *FROM_PYPI)
        for package in FROM_NPM:
            prefix = node / package.lstrip("@").partition("@")[0].replace("/", "-")
            sh("npm", "install", "--no-audit", "--prefix", prefix, package)
        for name in LINKED:
            (FOLDER / "venv/bin" / name).symlink_to(TOOLS / "programs/bin" / name)
        (FOLDER / "installed").touch()
    folders = [
        node / "yarn/node_modules/.bin",
        TOOLS / "go/bin",
        TOOLS / "rust/bin",
        FOLDER / "venv/bin",
        FOLDER / "conda/bin",
    ]
    os.environ["PATH"] += "".join(f":{folder}" for folder in folders)
    yarn = node / "yarnpkg-cli-dist/node_modules/@yarnpkg/cli-dist/bin/yarn.js"
    os.environ["YARN4"] = str(yarn)
    return [NODE_MODULES, node / "next/node_modules", node / "nx/node_modules"]


def link_modules(project, modules):
    """Give a project the tools, as if it had installed them."""
    (project / "node_modules/.bin").mkdir(parents=True)
    for folder in modules:
        for program in (folder / ".bin").iterdir():
            link = project / "node_modules/.bin" / program.name
            if not link.exists():
                link.symlink_to(program.resolve())
    for folder, name in zip(modules, ("eslint", "next", "nx")):
        (project / "node_modules" / name).symlink_to(folder / name)
    for member in project.glob("packages/*"):
        (project / "node_modules" / member.name).symlink_to(member)
