import hashlib
import json

from support.repo import ALL_GUARDS
from support.tools import ROOT


def test_a_change_that_voids_trust_is_in_the_changelog(make):
    """Codex trusts a handler by its definition and position. Changing either silences it for every user."""
    wirings = [
        json.loads(make(guards=guards).read(".codex/hooks.json"))["hooks"]
        for guards in (ALL_GUARDS, [])
    ]
    wiring = hashlib.sha256(json.dumps(wirings, sort_keys=True).encode()).hexdigest()[
        :8
    ]
    latest = (
        (ROOT / "CHANGELOG.md")
        .read_text(encoding="utf-8")
        .partition("Hook wiring `")[2][:8]
    )
    assert latest == wiring, (
        "hooks.json has changed, so every user must trust the hooks again. If that is meant, put this in the "
        f"changelog's top section: Hook wiring `{wiring}`: trust the hooks again in `/hooks`."
    )
