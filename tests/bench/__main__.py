import importlib
import sys
import tempfile
from pathlib import Path

from support import tools
from support.repo import snapshot_template

PARTS = "speed large day fairness setups guards secrets".split()

sys.path.append(str(tools.ROOT / "template/.codex/hooks"))

# Not in /tmp, which the guards and the sandbox treat differently
with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
    tools.isolate(Path(scratch, "home"))
    template = snapshot_template(Path(scratch, "template"))
    for name in sys.argv[1:] or PARTS:
        print(f"\n## {name}\n", flush=True)
        importlib.import_module(f"bench.{name}").main(Path(scratch, name), template)
