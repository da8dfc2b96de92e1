"""OpenSSL, which can replace or print a private key."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.access import PRINT
from ..core.text import first
from ..shell.call import Call
from .program import Program, saved_as

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Touched

OUTPUTS = ("-out", "-keyout")
CONVERT_KEYS = ("rsa", "ec", "dsa", "pkey", "pkcs8")
KEEP_KEY_OFF_SCREEN = {"-out", "-pubout", "-noout", "-RSAPublicKey_out"}


def _touches(call: Call) -> Iterator[Touched]:
    following = dict(zip(call.args, call.args[1:]))
    for path in filter(None, map(following.get, OUTPUTS)):
        yield saved_as(call, path)
    if first(call.args) in CONVERT_KEYS and _shows_key(set(call.args)):
        yield PRINT, following.get("-in", "")


def _shows_key(args: set[str]) -> bool:
    if "-text" in args:
        return "-out" not in args
    return args.isdisjoint(KEEP_KEY_OFF_SCREEN)


PROGRAMS = {"openssl": Program(touches=_touches)}
