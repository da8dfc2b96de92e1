# Save as .github/workflows/update-codex-hooks.yml in a repository that uses the template.
name: Update codex-hooks

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

jobs:
  update:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install Copier
        run: pipx install "copier>=9.19"
      - name: Update, and fail on a conflict
        run: |
          answers=$(grep -l '^codex_hooks_answers:' .copier-answers*.yml)
          copier update --defaults --skip-answered --answers-file "$answers"
          conflicts=$(git diff --name-only --diff-filter=U)
          if [ -n "$conflicts" ]; then
            echo "::error::The update conflicts in: $conflicts"
            exit 1
          fi
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ -n "$(git status --porcelain)" ] || exit 0
          git switch -c update-codex-hooks
          git add -A
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit -m "Update codex-hooks"
          git push --force origin update-codex-hooks
          [ -n "$(gh pr list --head update-codex-hooks)" ] || gh pr create --fill
