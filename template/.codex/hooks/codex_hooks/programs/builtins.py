"""Small programs whose output can be foreseen, and so may end up in a path."""

from __future__ import annotations

from ..core.access import UNKNOWN
from ..core.paths import temp_folders
from ..core.text import last
from ..shell.call import SOME, Call
from ..shell.options import Options
from ..shell.syntax import unescape
from .program import Program, always, each, plain


def _echoed(call: Call) -> list[str]:
    words = [arg for arg in call.args if arg not in ("-e", "-n", "--")]
    if call.name == "printf" and len(words) > 1 and "%" in words[0]:
        del words[0]
    text = " ".join(words)
    if call.name == "printf" or "-e" in call.args:
        return [unescape(text)]
    return [text]


def _temp_name(call: Call) -> list[str]:
    options = Options(call.args, "-p --suffix")
    if options.operands and len(options.given) < 2:  # a template, used as it is
        return options.operands[:1]
    folder = options.value("-p --tmpdir") or temp_folders()[0]
    return [f"{folder}/{SOME}"]


def _joined(call: Call) -> list[str]:
    return ["/".join(arg for arg in call.args if not arg.startswith("-"))]


PROGRAMS = plain(
    {
        **each(
            "echo printf write-output write-host",
            Program(prints=_echoed, relays=always),
        ),
        **each("pwd get-location", Program(prints=lambda call: [call.cwd])),
        **each(
            "which realpath resolve-path get-item get-command",
            Program(prints=lambda call: [last(call.args) or UNKNOWN]),
        ),
        **each("date uname whoami seq", Program(prints=lambda _: [SOME])),
        "mktemp": Program(prints=_temp_name),
        "join-path": Program(prints=_joined),
    }
)
