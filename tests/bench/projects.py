"""Third-party projects with lint debt, fetched from the registries. The rule sets are ours."""

import os
import shutil
import sys
import time

from support.repo import Repo
from support.tools import sh

WRITTEN = 1_600_000_000
RUFF_RULES = 'lint.select = ["E", "F", "B", "C4", "SIM"]\n'
ESLINT_RULES = """export default [{
  languageOptions: { sourceType: "commonjs", globals: { require: "readonly", module: "writable", exports: "writable" } },
  rules: Object.fromEntries(
    ["no-undef", "no-unused-vars", "no-debugger", "eqeqeq", "no-var", "no-shadow", "no-empty"].map((r) => [r, "error"]),
  ),
}];
"""


def settled(repo):
    """Git rereads every file from its index's second, until the index is written again."""
    time.sleep(1.1)
    repo.git("status")
    return repo


def paramiko(folder, template, **answers):
    sh(
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-compile",
        "--target",
        folder,
        "paramiko==3.5.0",
    )
    return settled(
        Repo(folder)
        .write({"ruff.toml": RUFF_RULES})
        .install(template, lint="ruff", **answers)
        .commit()
    )


def mocha(folder, template, **answers):
    repo = Repo(folder)
    archive = sh("npm", "pack", "--silent", "mocha@10.8.2", cwd=folder).stdout.strip()
    sh("tar", "xzf", archive, cwd=folder)
    (folder / "package/lib").rename(folder / "lib")
    shutil.rmtree(folder / "package")
    (folder / archive).unlink()
    return settled(
        repo.node_project()
        .write({"eslint.config.mjs": ESLINT_RULES})
        .install(template, **answers)
        .commit()
    )


def synthetic(folder, template, files, **answers):
    sources = {f"src/p{n // 100}/m{n}.py": f"x = {n}\n" for n in range(files)}
    repo = Repo(folder).write(sources)
    for path in sources:  # so that the index can be made as old, as in a fresh clone
        os.utime(folder / path, (WRITTEN, WRITTEN))
    return settled(repo.install(template, lint="ruff", **answers).commit())
