"""Our own command line."""

from __future__ import annotations

from ..core.reasons import Reason
from .program import Program, Rule

UNDO = Reason(
    id="undo",
    why="`undo` replaces files, the developer's among them, and is for people to run.",
    instead="Take back your own edit with a patch, or tell the user the command.",
)
PROGRAMS = {
    "checks.py": Program(
        valued="--to",
        rules=[
            Rule(
                reason=UNDO,
                words="undo",
                unless="--list",
                example="python3 .codex/hooks/checks.py undo",
            )
        ],
    ),
}
