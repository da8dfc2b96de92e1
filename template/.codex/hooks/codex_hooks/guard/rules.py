"""The built-in rules, matching of the team's own, and how findings become a verdict."""

from __future__ import annotations

from ..protocol import Verdict

ASK = "ask the user to do it"
# id -> (the reason, a safer way)
BUILT_IN = {
    "git-reset": ("A hard reset discards uncommitted work.", "Use `git stash`, `git reset --keep` or `git revert`."),
    "git-clean": (
        "A forced clean deletes untracked files for good.",
        "List them with `git clean -n`, then delete your own by name.",
    ),
    "git-discard": (
        "This overwrites uncommitted changes that may be the developer's.",
        "Undo your edit with a patch, or restore by name only files that were clean when the turn began.",
    ),
    "git-stash": ("A dropped stash may be the only copy of someone's work.", f"Leave it, or {ASK}."),
    "git-branch": ("Force-deleting a branch loses its unmerged commits.", "Use `git branch -d`."),
    "git-push": ("A forced or mirror push overwrites shared history.", "Use `git push --force-with-lease`."),
    "git-push-delete": ("This deletes a branch or tag that others share.", f"Leave it, or {ASK}."),
    "git-history": ("This erases or rewrites what git recovers lost work from.", f"Make a new commit, or {ASK}."),
    "delete-project": ("This deletes the whole project.", "Name the files or folders to delete."),
    "delete-outside": (
        "This deletes recursively outside the project and the temp directory.",
        f"Stay inside them, or {ASK}.",
    ),
    "delete-unknown": (
        "The target of this recursive deletion cannot be known beforehand.",
        "Write the path out in full.",
    ),
    "disk": ("This overwrites a disk.", f"Write to an image file, or {ASK}."),
    "protected-path": (".git and .codex may not be changed directly.", f"Use a git command, or {ASK}."),
    "secret-file": (
        "A secret file (.env, a private key) may not be printed, changed or deleted.",
        f"Let the program load it, list its names with `cut -d= -f1`, or {ASK}.",
    ),
}


class Finding:
    """`do` is deny, note or exempt. `rule` is safe to log: it holds nothing of the input."""

    def __init__(self, do: str, rule: str, text: str) -> None:
        self.do, self.rule, self.text = do, rule, text


def built_in(rule: str) -> Finding:
    return Finding("deny", rule, " ".join(BUILT_IN[rule]))


def of_team(rule: dict[str, str]) -> Finding:
    from .secrets import mask

    say = rule.get("say") or f"The team's rules forbid this. Find another way, or {ASK}."
    return Finding(rule["do"], mask(f"team {rule['on']} rule: {rule['match']}"), mask(say))


def on_text(rules: list[dict[str, str]], text: str) -> list[Finding]:
    lower = text.casefold() if rules else ""
    return [of_team(rule) for rule in rules if rule["match"].casefold() in lower]


def verdict(findings: list[Finding]) -> Verdict:
    """Refuse if any finding does. Otherwise pass the notes on."""
    for do in ("deny", "note"):
        found = {f"[{finding.rule}] {finding.text}": finding.rule for finding in findings if finding.do == do}
        text, detail = "\n".join(found), ", ".join(dict.fromkeys(found.values()))
        if found:
            return (
                Verdict(status="blocked", detail=detail, block=text)
                if do == "deny"
                else Verdict(detail=detail, context=text)
            )
    return Verdict()
