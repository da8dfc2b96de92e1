"""Pastes every text file of some real packages as a prompt, and counts the stops."""

import sys
from pathlib import Path

from codex_hooks.core import secrets
from support.tools import NODE_MODULES

SITE = Path(next(path for path in sys.path if path.endswith("site-packages")))
PACKAGES = [
    *(SITE / name for name in "fastapi httpx copier pip pydantic pre_commit".split()),
    *(NODE_MODULES / name for name in "eslint renovate pnpm".split()),
]
MAX_PASTE = 1_000_000


def main(_scratch, _template):
    print("| Package | Files | Stopped |\n|---|--:|--:|")
    for package in PACKAGES:
        files = [path for path in package.rglob("*") if path.is_file()]
        contents = {path: path.read_bytes()[:MAX_PASTE] for path in files}
        texts = {
            path: content.decode(errors="replace")
            for path, content in contents.items()
            if b"\0" not in content
        }
        stopped = [path for path, text in texts.items() if secrets.find(text)]
        print(f"| {package.name} | {len(texts)} | {len(stopped)} |", flush=True)
        for path in stopped:
            print(f"{secrets.kinds(texts[path])}: {path}", file=sys.stderr)
