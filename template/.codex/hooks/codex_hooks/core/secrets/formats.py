"""The published formats of credentials."""

from __future__ import annotations

ALNUM = "[A-Za-z0-9]"
URL64 = r"[\w-]"
BASE64 = "[A-Za-z0-9+/]"
HEX = "[0-9a-f]"
END = "(?![A-Za-z0-9])"

# (kind, prefixes, what follows). Vendors lengthen tokens, so most are minimums.
# A pattern is compiled only once its prefix has been seen: compiling them all would
# double a hook's time.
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
    ("Supabase token", "sbp_", "(?:v0_|oauth_)?[a-z0-9]{40,}"),
    ("Supabase secret key", "sb_secret_", URL64 + "{31,}"),
    ("Vercel token", "vcp_ vck_ vca_ vci_ vcr_", URL64 + "{56,}"),
    ("DigitalOcean token", "dop_v1_", HEX + "{64,}"),
    ("Shopify token", "shpat_ shpss_ shpca_ shppa_", "[0-9a-fA-F]{32}" + END),
    ("Stripe webhook secret", "whsec_", ALNUM + "{32,}"),
    ("Linear key", "lin_api_", ALNUM + "{40,}"),
    ("Notion token", "ntn_", r"\d{11}" + ALNUM + "{35,}"),
    ("Databricks token", "dapi", HEX + "{32}" + END),
    ("Doppler token", "dp.", r"(?:pt|st|sa|ct)\.(?:[\w-]{2,35}\.)?" + ALNUM + "{40,}"),
    ("Postman key", "PMAK-", HEX + "{24}-" + HEX + "{34}"),
    ("Sentry token", "sntrys_ sntryu_", r"[\w+/=]{64,}"),
    ("Grafana token", "glsa_ glc_", r"[\w+/]{32,}={0,2}"),
    ("Vault token", "hvs.", URL64 + "{24,}"),
    ("Tailscale key", "tskey-", "[a-z]+-" + ALNUM + "{10,}-" + ALNUM + "{20,}"),
    ("Netlify token", "nfp_", ALNUM + "{36,}"),
    ("Pulumi token", "pul-", HEX + "{40}"),
    ("PlanetScale token", "pscale_", "(?:tkn|pw|oauth)_" + URL64 + "{32,}"),
    ("Figma token", "figd_", URL64 + "{38,}"),
    ("RubyGems key", "rubygems_", HEX + "{48}"),
    ("Google access token", "ya29.", URL64 + "{60,}"),
    ("NVIDIA key", "nvapi-", URL64 + "{60,}"),
    ("age secret key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
    ("Discord webhook", "discord.com/api/webhooks/", r"\d{17,20}/" + URL64 + "{60,}"),
    ("Atlassian token", "ATATT3", r"[\w=-]{186,}"),
)

# (kind, texts of which one must be present, a pattern whose last group is the secret)
# Any character of a PEM block but its BEGIN and END lines
INSIDE = r"(?:(?!-----BEGIN|-----END)[\s\S])"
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
        r"(?:(?i:secret[\w -]{0,12}key|aws[\w -]{0,8}secret)|A[KS]IA[A-Z2-7]{16})"
        r"[\s\S]{1,40}?"
        rf"(?:(?<!{BASE64}|\\)|(?<=\\[nt]))({BASE64}{{40}})(?![A-Za-z0-9+/=])",
    ),
    ("Azure client secret", ("Q~",), r"([\w~.-]{3}\dQ~[\w~.-]{31,34})(?![\w~-])"),
    (
        "Azure storage key",
        ("+ASt",),
        rf"({BASE64}{{76}}\+ASt{BASE64}{{6}}==)",
    ),
    (
        "Terraform Cloud token",
        (".atlasv1.",),
        rf"({ALNUM}{{14}}\.atlasv1\.{URL64}{{60,}})",
    ),
    ("Telegram bot token", (":A",), r"(?<!\d)(\d{5,16}:A[\w-]{34})(?![\w-])"),
)
