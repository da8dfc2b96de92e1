"""Tells a real credential from a placeholder, a default or a look-alike."""

from __future__ import annotations

import re
import time

from ..text import has_any

SAMPLE_WORDS = """
example dummy redacted placeholder changeme xxxxxx abcdefgh pacific replace your- your_
""".split()
SAMPLE_STARTS = ("your", "YOUR", "Your", "mock", "fake")
DEFAULT_PASSWORDS = """
password passwd pass pwd secret token admin root user guest test dev postgres mysql
mongo redis mypassword mysecretpassword password123 bar null none true false 123 1234
123456 x-oauth-basic
""".split()
BLANK = r"\$(?:env:)?\w+|%\w+%|%s|[*x.…•]+|[A-Z_]+|.*(?:\.\.\.|…)|\d{1,5}[?#,;].*"
STAND_IN = r"(?:my|your|db)?[_-]?pass(?:word)?(?:[_-]?here)?"
LOCAL_HOST = r"""(?x)
@(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w.-]*(?:example\.\w+|docker\.internal)
  |[\w-]+)(?![\w.-])
"""
# References, code, paths, hashes, and keys that are public or have their own format
NOT_A_VALUE = r"""(?x)
[$%]?[{(<\[] | \$[A-Z_]+$ | \$env: | %\w+%$
| \.{0,2}/[\w.-]+/[\w./-]*$ | ~/ | \w+:// | .*\.\.\.
| \$(?:2[abxy]?|argon2\w*|\d|apr1|pbkdf2[\w-]*|scrypt)\$
| (?i:pbkdf2|sha\d+[-:$]|md5|arn:|enc[\[(])
| ey[\w-]+\.ey | pk_ | sb_publishable_ | phc_ | ssh- | 0x[\da-fA-F]{40}$
| .*(?:\$\{|\{\{)
"""
CODE = r"[*&@!-]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*(?:[(\[<].*)?"
PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
TYPED_WORDS = (
    "passw",
    "secret",
    "test",
    "token",
    "admin",
    "qwerty",
    "sample",
    "abcdef",
)
DIGITS_AS_LETTERS = str.maketrans("@4031$5!", "aaoeissi")
ONE_WORD = r"(?=.*[g-z])[a-z]+"  # and not hexadecimal
COUNTING = r"(?=.*123456789)[^-]+"
HEXADECIMAL = r"[\da-fA-F-]+"
VOWEL = "[aeiouy]"
UNSPEAKABLE = "[^aeiouy]{4}|q[^u]"
MIN_DISTINCT = 4
MIN_WORD = 3
MIN_RANDOM = 10
MIN_HEX = 20
MAX_PIECE = 3.2  # letters or digits in a row, on average
LONG_WORD = 5


def is_sample(value: str) -> bool:
    """Tell whether a value of the right shape was typed by a person."""
    body = value.removeprefix("live_").removeprefix("test_")
    if _has_sample_word(value) or body.startswith(SAMPLE_STARTS):
        return True
    if re.fullmatch(ONE_WORD, body) or re.fullmatch(COUNTING, body):
        return True
    ending = value[-20:].rstrip("=")
    is_repetitive = len(set(ending)) < MIN_DISTINCT
    return is_repetitive or _is_slug(value)


def _has_sample_word(value: str) -> bool:
    return has_any(value.lower(), SAMPLE_WORDS)


def _is_slug(value: str) -> bool:
    words = value.replace("_", "-").split("-")
    if len(words) < 3 or value not in (value.lower(), value.upper()):
        return False
    return all(word.isalpha() or len(word) < 4 for word in words)


def looks_random(value: str, *, is_quoted: bool) -> bool:
    """Judge a value that only its name marks as a credential."""
    if len(value) < MIN_RANDOM or re.match(NOT_A_VALUE, value) or is_sample(value):
        return False
    spelled = value.lower().translate(DIGITS_AS_LETTERS)
    if has_any(f"{spelled} {value.lower()}", TYPED_WORDS):
        return False
    if re.fullmatch(HEXADECIMAL, value):
        return len(value) >= MIN_HEX and not value.replace("-", "").isdigit()
    if not is_quoted and _is_code(value):
        return False
    return _is_jumbled(value)


def _is_code(value: str) -> bool:
    if value.isalnum() or "_" in value[:8]:
        return False
    return bool(re.fullmatch(CODE, value))


def _is_jumbled(value: str) -> bool:
    """Words make long runs of small letters, and chance does not."""
    pieces = re.findall(PIECE, value)
    letters = sum(map(len, pieces))
    words = filter(_is_word, pieces)
    in_words = sum(map(len, words))
    has_variety = any(map(str.isdigit, pieces)) or len(pieces) > LONG_WORD
    if len(pieces) < LONG_WORD or not has_variety or in_words > letters / 2:
        return False
    return letters / len(pieces) <= MAX_PIECE or in_words < letters / LONG_WORD


def _is_word(piece: str) -> bool:
    lower = piece.lower()
    if len(piece) < MIN_WORD or re.search(UNSPEAKABLE, lower):
        return False
    return bool(re.search(VOWEL, lower))


def is_real(kind: str, match: re.Match[str]) -> bool:
    value = match[match.re.groups]
    if kind == "private key":
        return len(set(value)) > 20
    if kind == "JWT":
        return _is_live_token(value)
    if kind == "password in a URL":
        after = match.string[match.end(2) : match.end(2) + 100]
        return _is_password(value, user=match[1], after=after)
    if kind == "AWS secret access key" and not _has_both_cases(value):
        return False  # a commit, a path or a long name
    return not is_sample(value)


def _has_both_cases(value: str) -> bool:
    fewest = min(sum(map(str.isupper, value)), sum(map(str.islower, value)))
    return fewest >= 5 and value.count("/") <= 5


def _is_live_token(token: str) -> bool:
    """Rule out the JWT of the tutorials, Supabase's public one, and an expired one."""
    from binascii import a2b_base64

    part = token.split(".")[1].replace("-", "+").replace("_", "/")
    whole = part[:-1] if len(part) % 4 == 1 else part
    claims = a2b_base64(whole + "===").replace(b" ", b"")
    expiry = re.search(rb'"exp":(\d{1,12})', claims)
    if expiry and int(expiry[1]) < time.time():
        return False
    return b'"sub":"1234567890"' not in claims and b'"role":"anon"' not in claims


def _is_password(value: str, *, user: str, after: str) -> bool:
    lower = value.lower()
    is_bracketed = set(value) & set("{<[(") and set(value[-3:]) & set("}>])")
    if is_bracketed or re.fullmatch(BLANK, value):
        return False  # a reference, a blank to fill in, or a port
    is_default = value == user or lower in DEFAULT_PASSWORDS
    if is_default or re.fullmatch(STAND_IN, lower):
        return False
    is_one_word = len(value) < 8 or re.fullmatch(r"[A-Za-z][a-z_-]+\d{0,4}", value)
    if is_one_word and re.match(LOCAL_HOST, after):
        return False  # a default for this machine, a container or an example
    return not _has_sample_word(value) and "your" not in lower
