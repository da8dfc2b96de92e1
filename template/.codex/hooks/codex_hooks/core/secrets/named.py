"""A credential with no format, known by its name and a random-looking value."""

from __future__ import annotations

import re
from collections.abc import Iterator

KIND = "password or key"
WORDS = ("pass", "pwd", "secret", "token", "key", "auth", "credential")
REACH = 40  # from the word to the sign that assigns
# NAME=value, name: value, "name": "value", a header, Password=value; and --name value
ASSIGNED = r"""(?ix)
(?P<rest>[\w.-]{0,30})(?:\\?["'`\]]){0,2}
(?: [ \t]*(?:=>|:=|[:=]|\n[ \t]*value:)[ \t]*
  | (?P<blank>[ \t]+) )
(?:\\?(?P<quote>["'`])|(?P<brace>\{))?(?:(?:bearer|basic|token)[ ])?
(?P<value>(?(quote)(?:(?!(?P=quote))[!-\[\]-~]){8,512}|(?(brace)[!-|]{8,512}|[!#-&(-+\--:<-\[\]-_a-~]{8,512})))
"""
CREDENTIAL = r"""(?x)
(?:^|_)(?: (?:db|sql|my|pg|smtp|user|admin|root)?(?:pass(?:w(?:or)?d|phrase)?|pwd)
  | (?:client|app|api|jwt)?secret(?:_?key)?(?:_base)?
  | (?:api|auth|access|refresh|bot)?token
  | (?:api|access|account|private|secret|master|signing|encryption|license|licence|auth
      |subscription|storage|service|role|app|client|shared_access|admin|functions)_?key
  | authorization | auth | credentials?
)(?:_(?:\d|prod|production|staging|dev|live|value))?$
"""
NOT_PRIVATE = r"""(?x)
(?:^|_)(?:test\w*|fake|mock|dummy|example|sample|invalid|expired|public|publishable|anon
  |next|page|continuation|pagination|sync|csrf|xsrf|idempotency|change|hash|hashed)_
"""
IN_CAPITALS = r"[A-Z][A-Z0-9_]*_KEY"  # in a .env file, any such name is one


def find(text: str) -> Iterator[tuple[int, int, str]]:
    lower = text.encode("ascii", "replace").lower().decode()  # of the same length
    found = set()
    for word in WORDS:
        at = lower.find(word)
        while at >= 0:
            end = at + len(word)
            if _may_assign(text, at, end) and (span := _value_after(text, at, end)):
                found.add(span)
                end = span[1]
            at = lower.find(word, end)
    return ((start, end, KIND) for start, end in sorted(found))


def _may_assign(text: str, start: int, end: int) -> bool:
    """Prose has these words too, and should not pay for compiling a pattern."""
    after = text[end : end + REACH]
    words = after.replace("=", " = ").replace(":", " : ").split(None, 2)
    is_flag = "--" in text[max(start - REACH, 0) : start].rpartition(" ")[2]
    return is_flag or not {"=", ":", "value"}.isdisjoint(words[:2])


def _value_after(text: str, start: int, end: int) -> tuple[int, int] | None:
    match = re.compile(ASSIGNED, re.ASCII).match(text, end)
    if not match:
        return None
    before = text[max(start - REACH, 0) : start].replace("\\n", " ")
    name = (
        re.split(r"[^\w.-]", before, flags=re.ASCII)[-1]
        + text[start : match.end("rest")]
    )
    if (match["blank"] and not name.startswith("--")) or not _is_credential(name):
        return None
    from .samples import looks_random

    value = match["value"]
    if not match["quote"]:
        value = re.split(r"&\w+=", value)[0].rstrip(".,)]}")  # the rest of a URL
    if not looks_random(value, is_quoted=bool(match["quote"])):
        return None
    return match.start("value"), match.start("value") + len(value)


def _is_credential(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]+", "_", name).lower()
    if re.search(NOT_PRIVATE, words):
        return False
    return bool(re.search(CREDENTIAL, words) or re.fullmatch(IN_CAPITALS, name))
