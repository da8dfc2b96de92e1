# ruff: noqa: PGH004
# ruff: noqa
# flake8: noqa
# fmt: off
"""The Codex hooks, by hand. README.md in this folder says what they do."""

import os
import sys

sys.path.append(os.path.dirname(os.path.abspath(__file__)))

from codex_hooks.entry import baseline, main

if __name__ == "__main__":
    if len(sys.argv) == 1 and not sys.stdin.isatty():
        main()
    else:
        from codex_hooks import cli

        sys.exit(cli.main(sys.argv[1:]))
