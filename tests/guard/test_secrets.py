import json
import random
import textwrap
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codex_hooks.core.secrets import find, mask
from support.keys import ALNUM, BASE64, HEX, credentials, jwt, token
from support.repo import ALL_GUARDS

CONTEXTS = [
    "{}",
    "Use {}.",
    "'{}'",
    "`{}`",
    "NAME={}",
    "Bearer {}",
    "?key={}&a=1",
    "金鑰是{}請用",
    "キー{}です",
    "\x1b[32m{}\x1b[0m",
]


@pytest.mark.parametrize("name", credentials())
def test_every_format_is_masked_in_every_context(name):
    for seed in range(20):
        text, random_part = credentials(seed)[name]
        for sample in [
            *(context.format(text) for context in CONTEXTS),
            json.dumps({"a": f"line\n{text}\n金{text}"}),
        ]:
            assert random_part[-12:] not in mask(sample), sample


def test_a_private_key_in_a_diff_or_cut_short_is_masked_whole():
    lines = credentials()["private key"][0].split("\n")
    for shown in (
        [f"-{line}" for line in lines],
        [f"key.pem:{n}:  {line}" for n, line in enumerate(lines[:-1])],
    ):
        assert not [line for line in lines[1:-1] if line in mask("\n".join(shown))]


@pytest.mark.parametrize(
    "context",
    [
        "AWS Secret Access Key [None]: {}",
        "- name: AWS_SECRET_ACCESS_KEY\n  value: {}",
        'secret_key            = "{}"',
        "postgres://admin@srv:{}@srv.database.example.com/db",
        "postgres:\\/\\/u:{}@${{HOST}}/db",
        "\x1b[01;31m\x1b[Kghp_{}",
    ],
)
def test_values_that_only_their_context_gives_away(context):
    value = token()[4:] + "Zq7w"
    assert value not in mask(context.format(value))


def look_alikes():
    source = random.Random(0)
    digest, blob, edge = (
        "".join(source.choices(HEX, k=64)),
        "".join(source.choices(BASE64, k=5000)),
        "-" * 5,
    )
    return [
        *(f"{word}-{digest[:32]}" for word in ("task", "risk", "desk")),
        "keys start with sk-proj- or ghp_; see https://platform.openai.com/api-keys",
        "token = request.headers['Authorization']; secretName: db-credentials; password = 'hunter2'",
        *(
            f"postgres://app:{p}@db.example.com/a"
            for p in (
                "$PW",
                "${PW}",
                "%PW%",
                "{{pw}}",
                "%s",
                "{0}",
                "<password>",
                "****",
            )
        ),
        *(
            f"ghp_{body}"
            for body in (
                "x" * 36,
                "0" * 36,
                "abcdefghijklmnopqrstuvwxyz0123456789",
                digest[:8] + "...",
            )
        ),
        "AKIA" + "IOSFODNN7EXAMPLE",
        "sk-proj-" + "your-key-goes-here-" * 4,
        f"commit {digest[:40]} secret key {digest[:40]} sha256:{digest} {uuid.UUID(digest[:32])} sha512-{blob[:86]}== {blob}",
        "npm_config_registry npm_package_version hf_hub_download sk-learn sk-circle-fade-dot ASIAPACIFIC ASIA_SOUTHEAST",
        f"pk_live_{digest[:24]} sb_publishable_{digest[:31]} https://{digest[:32]}@o1.ingest.sentry.io/2",
        f"{edge}BEGIN PUBLIC KEY{edge}\n{blob[:64]}\n{edge}END PUBLIC KEY{edge}",
        f"It starts with {edge}BEGIN RSA PRIVATE KEY{edge} and matches ghp_[A-Za-z0-9]{{36}}",
        "postgres://postgres:postgres@localhost:5432/a mysql://root:example@db/a http://localhost:3000/@me",
        "https://user:s3cret@example.com https://oauth2:$env:TOKEN@gitlab.com ['http://localhost:3000','a@b.com']",
        " ".join(
            "sk_test_" + body
            for body in ("yourkeyhere", "1234567890", "mockSecretKey", "validation()")
        ),
        jwt({"sub": "1234567890", "name": "A"}, digest[:43]),
        jwt({"iss": "supabase", "role": "anon"}, digest[:43]),
    ]


@pytest.mark.parametrize("text", look_alikes(), ids=lambda text: text[:12])
def test_look_alikes_pass(text):
    assert not find(text)


@given(st.text(), st.text())
def test_masking_keeps_all_other_text(before, after):
    assert (
        mask(f"{before} {token()} {after}") == f"{before} [masked GitHub token] {after}"
    )


def test_a_prompt_with_a_credential_is_blocked_unless_marked(repo):
    reason = repo.prompt(f"use {token()}").block
    assert "GitHub token" in reason
    assert "history" in reason
    assert "[allow-secret]" in reason
    assert token() not in reason
    assert not repo.prompt(f"use {token()} [allow-secret]").raw


def test_prompt_and_output_rules(make):
    team = [
        {"on": "prompt", "match": "production", "do": "note", "say": "Out of scope."},
        {"on": "prompt", "match": "drop table", "do": "deny", "say": "Ask the DBA."},
        {
            "on": "output",
            "match": "DeprecationWarning",
            "do": "note",
            "say": "Fix yours.",
        },
    ]
    repo = make({".codex/checks.json": {"rules": team}}, guards=ALL_GUARDS)
    assert "Out of scope." in repo.prompt("In Production").context
    assert "Ask the DBA." in repo.prompt("DROP TABLE a [allow-secret]").block
    assert (
        "Fix yours."
        in repo.hook("PostToolUse", tool_response="DeprecationWarning: a").context
    )


def test_output_keeps_everything_but_the_credential(make):
    repo = make(guards=["output"])
    assert repo.hook("PostToolUse", tool_response=f"a\n{token()}\n說明").block.endswith(
        "\n\na\n[masked GitHub token]\n說明"
    )
    mcp = repo.hook(
        "PostToolUse",
        tool_response={"content": [{"type": "text", "text": f"a\n{token()}"}]},
    )
    assert "[masked GitHub token]" in mcp.block
    assert token() not in mcp.raw
    assert not repo.hook("PostToolUse", tool_response="plain").raw


def test_the_refusal_pasted_back_allows_nothing(repo):
    reason = repo.prompt(f"use {token()}").block
    for pasted in (reason, textwrap.fill(reason, 37, break_on_hyphens=False)):
        assert repo.prompt(f"use {token()}\n{pasted}").block


NAMED = [
    "DB_PASSWORD={}",
    'export STRIPE_SECRET="{}"',
    "MAILGUN_KEY={}",
    "database:\n  password: {}\n",
    '{{"clientSecret": "{}"}}',
    '{{\\"api_key\\": \\"{}\\"}}',
    "Authorization: Bearer {}",
    "curl -H 'X-Api-Key: {}'",
    "Server=db;User Id=app;Password={};Encrypt=true",
    "Driver=x;Uid=app;Pwd={{{}}};",
    "jdbc:mysql://db/shop?user=app&password={}&ssl=true",
    "- name: REDIS_PASSWORD\n  value: {}",
    "az storage ls --account-key {}",
    "密碼 password={}",
]


@pytest.mark.parametrize("context", NAMED)
def test_a_random_value_after_a_credentials_name(context):
    source = random.Random(1)
    shapes = [(ALNUM, 16), (ALNUM, 32), (HEX, 32), (BASE64, 44), (ALNUM + "!#%^*", 20)]
    values = ["".join(source.choices(letters, k=size)) for letters, size in shapes * 40]
    missed = [value for value in values if value[2:-2] in mask(context.format(value))]
    assert len(missed) <= len(values) * 0.04, missed  # some draws look like words


def named_look_alikes():
    source = random.Random(2)
    noise, digest = (
        "".join(source.choices(ALNUM, k=53)),
        "".join(source.choices(HEX, k=64)),
    )
    key_id = credentials()["AKIA"][0]
    return [
        'password = os.environ["DB_PASSWORD"]; token = request.headers.get("X-Token")',
        "const apiKey = process.env.OPENAI_API_KEY; secret: config.oauth2ClientSecret",
        "PASSWORD=${DB_PASSWORD} token: ${{ secrets.GH_TOKEN }} api_key: <your-key-here>",
        "password: P@ssw0rd123!\nDB_PASS=Summer2024!\nsecret = 'correct-horse-battery'",
        f"TEST_API_KEY={noise} password_hash={digest} password: $2b$12${noise}",
        f"cache_key: {digest} nextPageToken: {noise} public_key = {noise}",
        "password_file: /run/secrets/db_password_2",
        f"token: {jwt({'sub': 'someone', 'exp': 1_600_000_000}, noise[:43])}",
        f"https://b.s3.amazonaws.com/a?X-Amz-Credential={key_id}%2F1&X-Amz-Security-Token={noise}&X-Amz-Signature={digest}",
    ]


@pytest.mark.parametrize("text", named_look_alikes(), ids=lambda text: text[:12])
def test_code_placeholders_hashes_expired_tokens_and_signed_links_pass(text):
    assert not find(text)
