import importlib
import sys
import tempfile
from pathlib import Path

from support import tools
from support.repo import snapshot_template

with tempfile.TemporaryDirectory(
    dir="/var/tmp"
) as scratch:  # the guards treat /tmp differently
    tools.isolate(Path(scratch, "home"))
    template = snapshot_template(Path(scratch, "template"))
    for name in sys.argv[1:] or ["speed", "large", "fairness", "guards"]:
        print(f"\n## {name}\n", flush=True)
        importlib.import_module(f"bench.{name}").main(Path(scratch, name), template)
