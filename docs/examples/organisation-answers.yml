# codex_lint is left out, so that each repository gets the linter that its files suggest.
codex_os: [linux, macos, windows]
codex_guards: [secrets, commands]
codex_lint_timeout: 180
