"""Entry points of the Codex hooks. README.md in this folder says what they do."""

import gc
import os
import sys


def main(*, background: bool = False) -> None:
    gc.disable()  # the process is too short-lived to gain from collection
    # The launcher adds every .codex/hooks down to the current folder, and the model can write to the lower ones.
    sys.path[:] = [path for path in sys.path if ".codex" not in path[-12:]] + [
        os.path.dirname(__file__)
    ]
    try:
        from codex_hooks import hook

        hook.answer(background=background)
    except (
        EOFError
    ):  # a full disk cut Python's cached bytecode short, and Python never mends that
        from pathlib import Path

        for cached in Path(__file__).parent.rglob("*.pyc"):
            cached.unlink(missing_ok=True)
        raise


def baseline() -> None:
    main(background=True)


if __name__ == "__main__":
    if len(sys.argv) == 1 and not sys.stdin.isatty():
        main()
    else:
        from codex_hooks import cli

        sys.exit(cli.main(sys.argv[1:]))
