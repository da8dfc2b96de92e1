import json

import pytest

from support import rig, tools


class Model:
    """Scripts tool calls in one of Codex's two modes."""

    def __init__(self, *, code_mode):
        self.code_mode = code_mode
        self.name = rig.CODE_MODE_MODEL if code_mode else rig.DIRECT_MODEL

    def shell(self, cmd, **arguments):
        if self.code_mode:
            return rig.code(
                f"text(await tools.exec_command({json.dumps({'cmd': cmd, **arguments})}))"
            )
        return rig.shell(cmd, **arguments)

    def patch(self, body):
        text = json.dumps(f"*** Begin Patch\n{body}\n*** End Patch\n")
        return (
            rig.code(f"text(await tools.apply_patch({text}))")
            if self.code_mode
            else rig.patch(body)
        )

    def write(self, name, line):
        return self.patch(f"*** Add File: {name}\n+{line}")

    def run(self, repo, prompt, turns=(), **options):
        return rig.run_app(repo.path, prompt, turns, model=self.name, **options)


@pytest.fixture(params=["direct", "code mode", "oldest Codex"])
def model(request, monkeypatch):
    if request.param == "oldest Codex":
        monkeypatch.setenv("CODEX_BIN", str(tools.codex("codex-oldest")))
    return Model(code_mode=request.param == "code mode")
