"""Credential-shaped values, drawn at run time so that none is ever committed."""

import base64
import json
import random
import string

ALNUM = string.ascii_letters + string.digits
URL64, BASE64, HEX, DIGITS = (
    ALNUM + "-_",
    ALNUM + "+/",
    "0123456789abcdef",
    string.digits,
)


def jwt(claims, signature):
    parts = [
        base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")
        for part in ({"alg": "HS256", "typ": "JWT"}, claims)
    ]
    return ".".join([*parts, signature])


def credentials(seed=0):
    """Return {format: (text, the random part that must never leak)}."""
    source = random.Random(seed)

    def draw(alphabet, length):
        return "".join(source.choices(alphabet, k=length))

    simple = {
        "sk-or-v1-": (HEX, 64),
        "sk-": (HEX, 32),
        "AIza": (URL64, 35),
        "AQ.Ab8RN6": (URL64, 44),
        "GOCSPX-": (URL64, 28),
        "gsk_": (ALNUM, 52),
        "xai-": (URL64, 80),
        "pplx-": (ALNUM, 48),
        "hf_": (string.ascii_letters, 34),
        "r8_": (ALNUM, 37),
        "AKIA": (string.ascii_uppercase + "234567", 16),
        "ASIA": (string.ascii_uppercase, 16),
        "ABSK": (BASE64, 120),
        "LTAI": (ALNUM, 20),
        "ghp_": (ALNUM, 36),
        "gho_": (ALNUM, 36),
        "ghs_": (ALNUM, 36),
        "github_pat_": (ALNUM + "_", 82),
        "glpat-": (URL64, 20),
        "glrt-": (URL64, 20),
        "npm_": (ALNUM, 36),
        "pypi-AgEIcHlwaS5vcmc": (URL64, 150),
        "dckr_pat_": (URL64, 27),
        "dckr_oat_": (URL64, 32),
        "sk_live_": (ALNUM, 24),
        "rk_test_": (ALNUM, 99),
        "SK": (HEX, 32),
        "sbp_": (HEX, 40),
        "sb_secret_": (URL64, 31),
        "vcp_": (URL64, 56),
        "dop_v1_": (HEX, 64),
        "ATATT3": (URL64 + "=", 186),
        "aws_secret_access_key = ": (BASE64, 40),
        "https://hooks.slack.com/services/": (BASE64, 44),
        "sbp_v0_": (HEX, 40),
        "shpat_": (HEX, 32),
        "whsec_": (ALNUM, 32),
        "lin_api_": (ALNUM, 40),
        "dapi": (HEX, 32),
        "dp.st.prd.": (ALNUM, 43),
        "sntryu_": (HEX, 64),
        "glsa_": (ALNUM, 41),
        "hvs.": (URL64, 90),
        "nfp_": (ALNUM, 36),
        "pul-": (HEX, 40),
        "pscale_pw_": (URL64, 43),
        "figd_": (URL64, 40),
        "rubygems_": (HEX, 48),
        "ya29.": (URL64, 120),
        "nvapi-": (URL64, 64),
        "ntn_31728465913": (ALNUM, 35),
        "AGE-SECRET-KEY-1": (string.ascii_uppercase + DIGITS, 58),
        "718293645:A": (URL64, 34),
        "Zk38Q~": (ALNUM + "_~.-", 34),
    }
    found = {
        prefix: (prefix + (body := draw(*shape)), body)
        for prefix, shape in simple.items()
    }
    marker, edge, a, b = "T3Blb" + "kFJ", "-" * 5, draw(ALNUM, 20), draw(ALNUM, 20)
    pem = "\n".join([a + draw(BASE64, 44), draw(BASE64, 64), draw(BASE64, 20)])
    composed = {
        "openai project": f"sk-proj-{draw(URL64, 54)}{a}{marker}{draw(URL64, 74)}",
        "openai short project": f"sk-svcacct-{a}{marker}{b}",
        "openai legacy": f"sk-{a}{marker}{b}",
        "anthropic": f"sk-ant-api03-{a}{draw(URL64, 73)}AA",
        "anthropic admin": f"sk-ant-admin01-{a}{draw(URL64, 73)}AA",
        "azure storage": f"AccountKey={a}{draw(BASE64, 66)}==",
        "azure storage alone": f"{a}{draw(BASE64, 56)}+ASt{draw(BASE64, 6)}==",
        "postman": f"PMAK-{draw(HEX, 24)}-{draw(HEX, 34)} tskey-auth-{b[:12]}-{a}",
        "terraform": f"{b[:14]}.atlasv1.{a}{draw(ALNUM, 47)}",
        "discord": f"https://discord.com/api/webhooks/{draw(DIGITS, 18)}/{a}{draw(URL64, 48)}",
        "github installation": f"ghs_123456_{jwt({'iss': b, 'exp': 1}, a + draw(URL64, 300))}",
        "gitlab routable": f"glpat-{a}{draw(URL64, 20)}.01.{draw(HEX, 9)}",
        "slack bot": f"xoxb-{draw(DIGITS, 13)}-{draw(DIGITS, 13)}-{a}abcd",
        "slack user": f"xoxp-{draw(DIGITS, 10)}-{draw(DIGITS, 10)}-{draw(DIGITS, 12)}-{a}{b[:12]}",
        "slack app": f"xapp-1-A{draw(DIGITS, 10)}-{draw(DIGITS, 13)}-{a}{b}",
        "sendgrid": f"SG.{a}ab.{draw(URL64, 43)}",
        "private key": f"{edge}BEGIN RSA PRIVATE KEY{edge}\n{pem}\n{edge}END RSA PRIVATE KEY{edge}",
        "pgp": f"{edge}BEGIN PGP PRIVATE KEY BLOCK{edge}\nVersion: 2\n\n{pem}\n{edge}END PGP PRIVATE KEY BLOCK{edge}",
        "jwt": jwt({"sub": b, "role": "service_role"}, a + draw(URL64, 23)),
        "url": f"postgres://app:{a}@db.internal.corp:5432/app",
        "url without user": f"redis://:{a}@localhost:6379",
    }
    langsmith = draw(HEX, 32)
    found["langsmith"] = (f"lsv2_pt_{langsmith}_{draw(HEX, 10)}", langsmith)
    return {**found, **{name: (text, a) for name, text in composed.items()}}


def token(seed=0):
    return credentials(seed)["ghp_"][0]
