name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
          # The other tests read /proc, or start hooks with /bin/sh.
          - os: macos-latest
            tests: tests/render tests/guard tests/codex/test_guards.py tests/hooks/test_launch.py
          - os: windows-latest
            tests: tests/render/test_answers.py tests/hooks/test_launch.py
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the upgrade test starts from an earlier release
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Let Codex's sandbox create user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: python tests/run.py ${{ matrix.tests }}
