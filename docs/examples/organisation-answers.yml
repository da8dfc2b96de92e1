codex_lint: auto
codex_os: [linux, macos, windows]
codex_guards: [secrets, commands, infrastructure]
codex_lint_timeout: 180
