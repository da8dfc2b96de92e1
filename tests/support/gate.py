"""What the gate's tests share."""

import os
from pathlib import Path

from .tools import conda

DEBT = "import os\n\n\ndef f(a):\n    print(a)\n    return a == None\n\n\ndef g(a):\n    return a\n"
RUFF = {"ruff.toml": 'lint.select = ["E", "F"]\n'}
JS = "export function f(a) {\n  debugger;\n  return a;\n}\n"
CLEAN_JS = "export const a = 1;\n"


def only(reply, new):
    """Codex is sent back for that, and not for the old `import os`."""
    assert new in reply.block, reply
    assert "`os`" not in reply.block


def path_with(folder, *programs):
    """Return PATH with some of the pinned programs, and none of their neighbours."""
    folder = Path(folder, "programs")
    folder.mkdir(exist_ok=True)
    for name in programs:
        (folder / name).symlink_to(conda("programs", name))
    return f"{folder}:{os.environ['PATH']}"
