"""What the launch commands call."""

import gc
import os


def main(*, background: bool = False) -> None:
    gc.disable()  # the process is too short-lived to gain from collection
    try:
        from . import hook

        hook.answer(background=background)
    except EOFError:  # a full disk cut cached bytecode short; Python never mends that
        for folder, _, names in os.walk(os.path.dirname(__file__)):
            for name in filter(lambda name: name.endswith(".pyc"), names):
                os.remove(os.path.join(folder, name))
        raise


def baseline() -> None:
    main(background=True)
