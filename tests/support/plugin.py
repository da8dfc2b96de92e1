"""The plugin's wiring comes from the template's. `python3 tests/run.py plugin` writes it."""

import json
from pathlib import Path

import jinja2

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "template/.codex/.codex-plugin"


def wiring():
    settings = json.loads((FOLDER / "settings.json").read_bytes())
    answers = {f"codex_{key}": value for key, value in settings.items()}
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(ROOT))
    environment.filters["to_json"] = json.dumps
    template = environment.get_template("template/_handlers.jinja")
    hooks = json.loads(template.render(is_plugin=True, codex_os=["windows"], **answers))
    return json.dumps({"hooks": hooks}, indent=2, sort_keys=True) + "\n"


if __name__ == "__main__":
    (FOLDER / "hooks.json").write_text(wiring(), encoding="ascii", newline="\n")
