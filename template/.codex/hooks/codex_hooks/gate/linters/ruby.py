"""Ruby."""

from __future__ import annotations

from ..folder import Folder
from .linter import Checker, Language, Linter, configured, is_installed


def _rubocop(folder: Folder) -> str:
    is_bundled = "rubocop" in folder.text("Gemfile.lock") and is_installed(
        "bundle", folder
    )
    return "bundle exec rubocop" if is_bundled else "rubocop"


LANGUAGE = Language(
    name="ruby",
    linters=[
        Linter(
            name="rubocop",
            role="linter",
            find=configured(_rubocop, files=".rubocop.yml"),
        ),
        Linter(
            name="rspec",
            role="offered",
            find=configured("bundle exec rspec", files=".rspec"),
        ),
    ],
    checkers=[
        Checker(
            words="rubocop",
            drop="-a -A -x --autocorrect --autocorrect-all --auto-correct --fix-layout",
        ),
    ],
    runners={},
    manifests="Gemfile .rubocop.yml",
    locks="Gemfile.lock",
    sources=".rb .rake .gemspec",
    configuration=".rubocop.yml .rubocop_todo.yml",
    caches="RUBOCOP_CACHE_ROOT",
)
