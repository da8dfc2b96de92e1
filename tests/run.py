"""Install the pinned tools into .tools, then run the tests. Needs only git, Python 3.11+ and Node.

python3 tests/run.py [PYTEST ARGUMENTS]
python3 tests/run.py lint
python3 tests/run.py plugin
python3 tests/run.py bench [speed|large|day|fairness|setups|guards|secrets]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".tools"
PYTHON = TOOLS / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONDA = {
    "programs": [
        "powershell=7.6.6",
        "actionlint=1.7.12",
        "jq",
        "git>=2.45",  # for reftable
        "just",
        "shellcheck",
        "nodejs=24",
    ],  # Renovate needs this Node
    "go": ["go-nocgo"],
    "rust": ["rust"],
    "python-too-old": ["python=3.8"],
    "python-oldest": ["python=3.9"],
    "python-newest": ["python=3.15"],
}
INSTALL_FROM_CONDA_FORGE = """
import asyncio, sys, rattler
async def main(prefix, *specs):
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)
asyncio.run(main(*sys.argv[1:]))
"""


def run(*command, cwd=ROOT):
    code = subprocess.call([str(part) for part in command], cwd=cwd)
    if code:
        sys.exit(code)


def install():
    pins = (ROOT / "pyproject.toml").read_bytes().partition(b"[tool.")[0] + (
        ROOT / "tests/package.json"
    ).read_bytes()
    wanted = hashlib.sha256(pins + repr((CONDA, ROOT)).encode()).hexdigest()
    stamp = TOOLS / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(
        "Installing the test tools into .tools. This takes a few minutes, once.",
        flush=True,
    )
    venv.create(TOOLS / "venv", with_pip=True)
    run(PYTHON, "-m", "pip", "install", "-q", "pip>=25.1")
    run(PYTHON, "-m", "pip", "install", "-q", "--group", "dev")
    for name, specs in CONDA.items():
        run(PYTHON, "-c", INSTALL_FROM_CONDA_FORGE, TOOLS / name, *specs)
    (TOOLS / "node").mkdir(exist_ok=True)
    shutil.copyfile(ROOT / "tests/package.json", TOOLS / "node/package.json")
    flags = [
        "--no-package-lock",
        "--no-audit",
        "--no-fund",
        "--ignore-scripts",
        "--loglevel=error",
    ]
    run(
        shutil.which("npm") or sys.exit("npm was not found. Install Node."),
        "install",
        *flags,
        cwd=TOOLS / "node",
    )
    stamp.write_text(wanted)


def main(args):
    install()
    if args == ["lint"]:
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        run(PYTHON, "-m", "mypy")
    elif args == ["plugin"]:
        run(PYTHON, "-m", "support.plugin", cwd=ROOT / "tests")
    elif args[:1] == ["bench"]:
        run(PYTHON, "-m", "bench", *args[1:], cwd=ROOT / "tests")
    else:
        run(PYTHON, "-m", "pytest", "-n", "auto", *args)


if __name__ == "__main__":
    main(sys.argv[1:])
