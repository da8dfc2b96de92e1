"""An all-repos autofixer that installs codex-hooks, or updates it."""

import argparse
import os
from pathlib import Path

from all_repos import autofix_lib

parser = argparse.ArgumentParser()
autofix_lib.add_fixer_args(parser)
parser.add_argument("--template", required=True)
parser.add_argument("--answers", required=True, type=os.path.abspath)
args = parser.parse_args()


def apply_fix() -> None:
    ours = [
        file
        for file in Path().glob(".copier-answers*.yml")
        if b"codex_hooks_answers:" in file.read_bytes()
    ]
    if ours:
        autofix_lib.run(
            "copier", "update", "--defaults", "--skip-answered", "-a", ours[0].name
        )
        autofix_lib.run(
            "git", "diff", "--exit-code", "--diff-filter=U"
        )  # Copier exits 0 on a conflict
    else:
        autofix_lib.run(
            "copier",
            "copy",
            "--defaults",
            "--overwrite",
            "--data-file",
            args.answers,
            args.template,
            ".",
        )
    autofix_lib.run("git", "add", "-A")


repos, config, commit, settings = autofix_lib.from_cli(
    args,
    find_repos=lambda config: [
        os.path.join(config.output_dir, name) for name in config.get_cloned_repos()
    ],
    msg="Install or update codex-hooks",
    branch_name="codex-hooks",
)
autofix_lib.fix(
    repos, apply_fix=apply_fix, config=config, commit=commit, autofix_settings=settings
)
