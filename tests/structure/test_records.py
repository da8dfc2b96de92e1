import pytest

from codex_hooks.core.protocol import Verdict
from support.tools import ROOT, sh

MISTAKES = {
    'Verdict(blok="a")': 'Unexpected keyword argument "blok"',
    'Verdict(status="blokced")': 'Argument "status"',
    'Reason(id="a", why="b")': 'Missing named argument "instead"',
    'Verdict().block = "a"': "read-only",
}


def test_mypy_rejects_a_wrong_field_a_wrong_value_and_a_missing_field(tmp_path):
    head = [
        "from codex_hooks.core.protocol import Verdict",
        "from codex_hooks.core.reasons import Reason",
    ]
    (tmp_path / "planted.py").write_text("\n".join([*head, *MISTAKES]))
    env = {"MYPYPATH": str(ROOT / "template/.codex/hooks")}
    said = sh("mypy --strict planted.py", cwd=tmp_path, env=env, check=False).stdout
    errors = [line for line in said.splitlines() if ": error:" in line]
    assert len(errors) == len(MISTAKES)
    for error, expected in zip(errors, MISTAKES.values()):
        assert expected in error


def test_a_record_cannot_be_changed():
    with pytest.raises(AttributeError, match="read-only"):
        Verdict().block = "a"
