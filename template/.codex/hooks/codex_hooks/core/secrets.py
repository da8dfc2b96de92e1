"""Finds credentials by their published formats, offline and in linear time."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

ALNUM, URL64, BASE64, HEX = "[A-Za-z0-9]", r"[\w-]", "[A-Za-z0-9+/]", "[0-9a-f]"
END = "(?![A-Za-z0-9])"

# (kind, prefixes, what follows). Lengths are minimums where vendors may lengthen their tokens.
# A pattern is compiled only once its prefix has been seen: compiling them all would double a hook's time.
PREFIXED = (
    ("OpenAI key", "sk-proj- sk-svcacct- sk-admin-", URL64 + "{40,}"),
    ("Anthropic key", "sk-ant-", r"[a-z]{3,5}\d\d-" + URL64 + "{80,}"),
    ("OpenRouter key", "sk-or-v1-", HEX + "{64,}"),
    ("DeepSeek key", "sk-", HEX + "{32}" + END),
    ("OpenAI key", "sk-", ALNUM + "{48,}"),
    ("Google API key", "AIza", URL64 + "{35,}"),
    ("Google Gemini key", "AQ.Ab8RN6", URL64 + "{44,}"),
    ("Google OAuth client secret", "GOCSPX-", URL64 + "{20,}"),
    ("Groq key", "gsk_", ALNUM + "{52,}"),
    ("xAI key", "xai-", URL64 + "{70,}"),
    ("Perplexity key", "pplx-", ALNUM + "{48,}"),
    ("Hugging Face token", "hf_", ALNUM + "{34,}"),
    ("Replicate token", "r8_", ALNUM + "{37,}"),
    ("LangSmith key", "lsv2_pt_ lsv2_sk_", HEX + "{32}_" + HEX + "{10,}"),
    ("AWS access key ID", "AKIA ASIA ABIA ACCA", "[A-Z2-7]{16}" + END),
    ("Amazon Bedrock key", "ABSK", BASE64 + "{109,}={0,2}"),
    ("Azure storage key", "AccountKey=", BASE64 + "{86}=="),
    ("Alibaba Cloud access key ID", "LTAI", ALNUM + "{20}" + END),
    ("GitHub token", "ghp_ gho_ ghu_ ghr_", ALNUM + "{36,}"),
    ("GitHub token", "ghs_", r"[\w.-]{35,}[\w-]"),
    ("GitHub token", "github_pat_", r"\w{82,}"),
    ("GitLab token", "glpat- gldt- glrt-", URL64 + r"{20,}(?:(?:\.\w{2})?\.\w{9}\b)?"),
    ("npm token", "npm_", ALNUM + "{36,}"),
    ("PyPI token", "pypi-AgEIcHlwaS5vcmc", URL64 + "{50,}"),
    ("Docker Hub token", "dckr_pat_ dckr_oat_", URL64 + "{27,}"),
    (
        "Slack token",
        "xoxb- xoxp- xapp-",
        r"(?:\d{10,13}-\d{10,13}|\d-[A-Za-z0-9]{1,20}-\d)[A-Za-z0-9-]{8,}",
    ),
    (
        "Slack webhook",
        "hooks.slack.com/",
        "(?:services|workflows|triggers)/" + BASE64 + "{43,}",
    ),
    ("Stripe key", "sk_ rk_", "(?:live|test|prod)_" + ALNUM + "{10,}"),
    ("SendGrid key", "SG.", r"[\w.-]{65,}[\w-]"),
    ("Twilio API key", "SK", "[0-9a-fA-F]{32}" + END),
    ("Supabase token", "sbp_", "[a-z0-9]{40,}"),
    ("Supabase secret key", "sb_secret_", URL64 + "{31,}"),
    ("Vercel token", "vcp_ vck_ vca_ vci_ vcr_", URL64 + "{56,}"),
    ("DigitalOcean token", "dop_v1_", HEX + "{64,}"),
    ("Atlassian token", "ATATT3", r"[\w=-]{186,}"),
)

# (kind, texts of which one must be present, a pattern whose last group is the secret)
INSIDE = r"(?:(?!-----BEGIN|-----END)[\s\S])"  # any character of a PEM block but its BEGIN and END lines
OTHERS = (
    (
        "private key",
        ("PRIVATE KEY",),
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        rf"({INSIDE}{{0,300}}?{BASE64}{{40,}}(?:{INSIDE}{{0,16000}}(?=-----END)|(?:{INSIDE}{{1,80}}?{BASE64}{{16,}})*))",
    ),
    (
        "JWT",
        (".ey",),
        r"((?:(?:(?<![\w-])|(?<=\\n))ey[\w-]{17,}|eyJ(?:(?!eyJ)[\w-]){16,})\.ey[\w-]{17,}\.[\w-]{10,})",
    ),
    (
        "password in a URL",
        ("@",),
        r""":\\?/\\?/([^\s/:"'`]{0,100}):([^\s/"'`]{3,3000})@[\w\[$/]""",
    ),
    (
        "AWS secret access key",
        ("secret", "Secret", "SECRET", "AKIA", "ASIA"),
        r"(?:(?i:secret[\w -]{0,12}key|aws[\w -]{0,8}secret)|A[KS]IA[A-Z2-7]{16})[\s\S]{1,40}?"
        rf"(?:(?<!{BASE64}|\\)|(?<=\\[nt]))({BASE64}{{40}})(?![A-Za-z0-9+/=])",
    ),
    ("Azure client secret", ("Q~",), r"([\w~.-]{3}\dQ~[\w~.-]{31,34})(?![\w~-])"),
    ("Telegram bot token", (":A",), r"(?<!\d)(\d{5,16}:A[\w-]{34})(?![\w-])"),
)

SAMPLE_WORDS = (
    "example dummy redacted placeholder changeme xxxxxx abcdefgh pacific replace"
).split()
DEFAULT_PASSWORDS = (
    "password passwd pass pwd secret token admin root user guest test dev postgres mysql mongo redis "
    "mypassword mysecretpassword password123 bar null none true false 123 1234 123456 x-oauth-basic"
).split()


def kinds(text: str) -> str:
    """Name the kinds of credential in the text; "" if it holds none."""
    return ", ".join(dict.fromkeys(kind for _, _, kind in find(text)))


def mask(text: str) -> str:
    parts, done = [], 0
    for start, end, kind in find(text):
        if start >= done:
            parts += [text[done:start], f"[masked {kind}]"]
        done = max(done, end)
    return "".join(parts) + text[done:]


def find(text: str) -> list[tuple[int, int, str]]:
    """Return (start, end, kind) for each credential, in order."""
    found = [
        span
        for kind, prefixes, body in PREFIXED
        for p in prefixes.split()
        for span in _after(text, p, body, kind)
    ]
    for kind, signs, pattern in OTHERS:
        if any(sign in text for sign in signs):
            for match in re.finditer(pattern, text, re.ASCII):
                if _is_real(kind, match):
                    found.append((*match.span(match.re.groups), kind))
    return sorted(found)


def _after(
    text: str, prefix: str, body: str, kind: str
) -> Iterator[tuple[int, int, str]]:
    start = text.find(prefix)
    while start >= 0:
        end = start + len(prefix)
        if _begins_word(text, start) and (
            match := re.compile(body, re.ASCII).match(text, end)
        ):
            end = match.end()
            if not _is_sample(match[0]):
                yield start, end, kind
        start = text.find(prefix, end)


def _begins_word(text: str, at: int) -> bool:
    """Tell sk- from task-. CJK text, an escaped newline, %3D and a colour code all end a word."""
    before = text[max(at - 24, 0) : at]
    if not (before[-1:].isascii() and before[-1:].isalnum()):
        return True
    if (
        before[-2:] in ("\\n", "\\r", "\\t")
        or before[-3:-2] == "%"
        or before[-6:-4] == "\\u"
    ):
        return True
    return before[-1] in "mK" and before[:-1].rstrip("0123456789;").endswith("[")


def _is_sample(value: str) -> bool:
    """Tell whether a value of the right shape was typed by a person rather than drawn at random."""
    lower = value.lower()
    body = value.removeprefix("live_").removeprefix("test_")
    if any(word in lower for word in SAMPLE_WORDS) or body.startswith(
        ("your", "YOUR", "Your", "mock", "fake")
    ):
        return True
    if (body.isalpha() and body.islower() and body.strip("abcdef")) or (
        "123456789" in body and "-" not in body
    ):
        return True
    words = lower.replace("_", "-").split("-")
    if (
        len(words) > 2
        and value in (lower, value.upper())
        and all(w.isalpha() or len(w) < 4 for w in words)
    ):
        return True  # a slug or an identifier
    tail = value[-20:].rstrip("=")
    return len(set(tail)) < 4 or "your-" in lower or "your_" in lower


def _is_real(kind: str, match: re.Match[str]) -> bool:
    value = match[match.re.groups]
    if kind == "private key":
        return len(set(value)) > 20
    if kind == "JWT":
        return _is_private_token(value)
    if kind == "password in a URL":
        return _is_password(
            value, match[1], match.string[match.end(2) : match.end(2) + 100]
        )
    if kind == "AWS secret access key" and (
        min(sum(map(case, value)) for case in (str.isupper, str.islower)) < 5
        or value.count("/") > 5
    ):
        return False  # a commit, a path or a long name
    return not _is_sample(value)


def _is_private_token(token: str) -> bool:
    """Rule out the JWT of the tutorials, and Supabase's public one."""
    from binascii import a2b_base64

    part = token.split(".")[1].replace("-", "+").replace("_", "/")
    claims = a2b_base64(part[: len(part) - (len(part) % 4 == 1)] + "===").replace(
        b" ", b""
    )
    return b'"sub":"1234567890"' not in claims and b'"role":"anon"' not in claims


def _is_password(value: str, user: str, after: str) -> bool:
    lower = value.lower()
    if re.fullmatch(
        r"\$(?:env:)?\w+|%\w+%|%s|[*x.…•]+|[A-Z_]+|.*(?:\.\.\.|…)|\d{1,5}[?#,;].*",
        value,
    ):
        return False  # a reference, a blank to fill in, or a port
    if set(value) & set("{<[(") and set(value[-3:]) & set("}>])"):
        return False
    if (
        value == user
        or lower in DEFAULT_PASSWORDS
        or re.fullmatch(r"(?:my|your|db)?[_-]?pass(?:word)?(?:[_-]?here)?", lower)
    ):
        return False
    local = re.match(
        r"@(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w.-]*(?:example\.\w+|docker\.internal)|[\w-]+)(?![\w.-])",
        after,
    )
    if local and (len(value) < 8 or re.fullmatch(r"[A-Za-z][a-z_-]+\d{0,4}", value)):
        return False  # a development default: one word, for this machine, a container or an example
    return not any(word in lower for word in (*SAMPLE_WORDS, "your"))
