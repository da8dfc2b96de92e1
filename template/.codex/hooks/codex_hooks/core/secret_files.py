"""Which files hold secrets, going by their names."""

from __future__ import annotations

import os

from .paths import read_bytes
from .text import has_any

NAMES = ".env .envrc .flaskenv .netrc _netrc .pgpass .pypirc .git-credentials .dev.vars"
ENV_STARTS = (".env.", ".env-", ".env_")
PLACES = (
    "/.aws/credentials",
    "/.codex/auth.json",
    "/.docker/config.json",
    "/.kube/config",
    "/gh/hosts.yml",
)
KEY_NAMES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
KEY_STORES = (".p12", ".pfx", ".ppk", ".jks", ".keystore", ".p8")
PUBLIC_IN_SSH = ("config", "known_hosts", "authorized_keys")
PUBLIC_WORDS = ("cert", "chain", "pub", "crt", "csr", "bundle")
SAMPLE_WORDS = frozenset(
    "example examples sample template tmpl tpl dist default defaults schema pub".split()
)
CODE = (".js", ".ts", ".mjs", ".cjs", ".mts", ".j2", ".py", ".md")
BYTES_TO_INSPECT = 100_000


def is_secret(path: str) -> bool:
    """Judge an absolute path, which may end in a wildcard."""
    lower = path.replace("\\", "/").lower()
    folder, _, name = lower.rpartition("/")
    if name.strip(".*"):
        name = name.rstrip("*")
    if name.endswith(CODE) or _is_sample(name):
        return False
    if name in (".ssh", ".aws"):  # as a whole, such as by grep -r
        return True
    if name.endswith((".pem", ".key")):
        return _holds_private_key(path, name)
    if _holds_settings(folder, name) or _is_key(folder, name) or lower.endswith(PLACES):
        return not os.path.isdir(path)  # .env is also a name for a virtualenv
    return False


def _is_sample(name: str) -> bool:
    words = name.replace("-", ".").replace("_", ".").split(".")
    return not SAMPLE_WORDS.isdisjoint(words)


def _holds_settings(folder: str, name: str) -> bool:
    if name == ".npmrc":  # a project's own rarely has a token
        home = os.path.realpath(os.path.expanduser("~"))
        return folder == home.replace("\\", "/").lower()
    return name in NAMES.split() or name.startswith(ENV_STARTS) or name.endswith(".env")


def _is_key(folder: str, name: str) -> bool:
    if folder.endswith("/.ssh") and not name.startswith(PUBLIC_IN_SSH):
        return True
    if name.startswith(KEY_NAMES) and name.partition(".")[2] in ("", "bak", "old"):
        return True
    return name.endswith(KEY_STORES)


def _holds_private_key(path: str, name: str) -> bool:
    """Tell a key from a certificate: by content where there is a file, else by name."""
    if name.endswith(".pem"):
        start = read_bytes(path, BYTES_TO_INSPECT)
        if b"-----BEGIN" in start:
            return b"PRIVATE KEY" in start
    return name != "ca.pem" and not has_any(name, PUBLIC_WORDS)
