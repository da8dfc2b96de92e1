"""Tells whether the statements handed to a program drop or empty something."""

from __future__ import annotations

import re

from ..core.text import first, has_any
from ..shell.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Checkout

NOT_SQL = r"(?s)'(?:[^'\\]|\\.)*'?|--[^\n]*|/\*.*?(?:\*/|\Z)"
STATEMENT_END = r";|\n\s*(?:go\b|[\\.].*)"
DESTROYS = r"""(?isx)
\s*(?:explain\s+analyze\s+|do\s+\$\w*\$\s*begin\s+)?
(?: drop\s+(?:table|database|schema|keyspace|owned|tablespace)\b
  | truncate\s
  | alter\s+table\s.*\bdrop\s+column\b
  | (?:with\s.*?[()]\s*)?delete\s+from\s
    (?!.*\b(?:where\b(?!\s+(?:1\s*=\s*1|true|1)\s*$)|limit\b))
)"""
MAY_DESTROY = ("drop", "truncate", "delete")


def texts_given(call: Call) -> list[str]:
    """Return all that the client might take for statements: arguments, input, files."""
    found = [call.stdin()]
    for arg in call.args:
        if arg.startswith("--"):
            arg = arg.partition("=")[2]
        elif arg.startswith("-"):  # glued on, as in -e"..."
            arg = arg[2:]
        found.append(arg)
    written = call.session.written
    for path in call.inputs() + found[1:] if written else ():
        found.append(call.script_at(path))
    return found


def destroys_rows(call: Call, _checkout: Checkout) -> bool:
    texts = [text for text in texts_given(call) if has_any(text.lower(), MAY_DESTROY)]
    return any(map(_is_destructive, texts))


def _is_destructive(text: str) -> bool:
    code = "\n" + re.sub(NOT_SQL, " ", text)
    statements = re.split(STATEMENT_END, code, flags=re.IGNORECASE)
    words = [first(statement.lower().split()) for statement in statements]
    is_rehearsal = (
        "rollback" in words
        and "commit" not in words
        and {"begin", "start"} & set(words)
    )
    return not is_rehearsal and any(re.match(DESTROYS, each) for each in statements)
