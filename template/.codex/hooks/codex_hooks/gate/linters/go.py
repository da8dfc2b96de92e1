"""Go."""

from __future__ import annotations

from ..folder import Folder
from .linter import (
    Checker,
    Language,
    Linter,
    Setup,
    configured,
    is_installed,
    with_endings,
)

GOLANGCI_FILES = with_endings(".golangci", ".yml .yaml .toml .json")
# By default it shows only the first few of each kind, which would hide a new one.
GOLANGCI_ALL = "--max-issues-per-linter=0 --max-same-issues=0 --allow-parallel-runners"


def _golangci(folder: Folder) -> Setup | None:
    configuration = folder.above(GOLANGCI_FILES)
    if not (configuration and folder.has("go.mod")):
        return None
    return Setup(
        command="golangci-lint run ./...",
        why=f"{configuration.join(configuration.first(GOLANGCI_FILES))} configures it",
        missing=(
            "" if is_installed("golangci-lint", folder) else "Install golangci-lint."
        ),
    )


def _vet(folder: Folder) -> Setup | None:
    golangci = _golangci(folder)
    if not folder.has("go.mod") or (golangci and not golangci.missing):
        return None
    return Setup(command="go vet ./...", why=f"{folder.join('go.mod')} is a Go module")


LANGUAGE = Language(
    name="go",
    linters=[
        Linter(name="golangci-lint", role="linter", find=_golangci),
        Linter(
            name="go vet", role="linter", mention=r"go[ -]vet|staticcheck", find=_vet
        ),
        Linter(
            name="go test",
            role="offered",
            find=configured("go test ./...", files="go.mod"),
        ),
    ],
    checkers=[
        Checker(words="go vet"),
        Checker(
            words="golangci-lint run", drop="--fix", add=f"--fix=false {GOLANGCI_ALL}"
        ),
        Checker(words="gofmt", drop="-w", add="-l", unless="-l -d", fails_if=r"\S"),
        Checker(words="staticcheck"),
    ],
    runners={},
    manifests="go.mod",
    locks="go.mod go.sum",
    sources=".go",
    configuration=".golangci.* staticcheck.conf",
    caches="GOCACHE GOLANGCI_LINT_CACHE",
)
