"""Rust."""

from __future__ import annotations

from ..folder import Folder
from .linter import Checker, Language, Linter, Setup, configured

CLIPPY = "cargo clippy --workspace --all-targets --message-format short"


def _clippy(folder: Folder) -> Setup | None:
    """Clippy is part of the toolchain, as `go vet` is of Go's."""
    if not folder.has("Cargo.toml"):
        return None
    return Setup(command=CLIPPY, why=f"{folder.join('Cargo.toml')} is a Rust package")


LANGUAGE = Language(
    name="rust",
    linters=[
        Linter(name="clippy", role="linter", find=_clippy),
        Linter(
            name="rustfmt",
            role="formatter",
            mention=r"rustfmt|cargo[ -]fmt|id: fmt",
            find=configured(
                "cargo fmt --all --check", files="rustfmt.toml .rustfmt.toml"
            ),
        ),
        Linter(
            name="cargo test",
            role="offered",
            find=configured("cargo test", files="Cargo.toml"),
        ),
    ],
    checkers=[
        Checker(
            words="cargo clippy",
            drop="--fix --allow-dirty --allow-staged",
            add="--keep-going",
        ),
        Checker(words="cargo check"),
        Checker(words="cargo fmt", add="--check"),
    ],
    runners={},
    manifests="Cargo.toml",
    locks="Cargo.lock",
    sources=".rs",
    configuration="clippy.toml .clippy.toml rustfmt.toml .rustfmt.toml",
    caches="CARGO_TARGET_DIR",
)
