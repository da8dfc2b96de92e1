"""Git: what it runs, prints and touches, and which commands destroy work or history."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..core.access import DELETE, MOVE, PRINT, UNKNOWN, WIPE
from ..core.globs import is_wild
from ..core.paths import top_of
from ..core.reasons import ASK, Reason
from ..core.text import any_starts, first
from ..shell.call import SOME, Call, Script
from ..shell.options import Options
from .program import Program, Rule, in_diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Checkout, Touched

GLOBAL_VALUED = """
-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source
"""
# Subcommand -> its options that take a value, which may look like an option or a path
VALUED = {
    "checkout": "-b -B --orphan --conflict --pathspec-from-file",
    "switch": "-c -C --create --force-create --orphan --conflict",
    "restore": "-s --source --conflict --pathspec-from-file",
    "clean": "-e --exclude",
    "push": "-o --push-option --repo --receive-pack --exec",
    "branch": "-u --set-upstream-to --sort --contains --no-contains --points-at",
    "stash": "-m --message",
    "commit": "-m -F -C -c -t --message --file --author --date --fixup --squash",
    "merge": "-m -F -s -X --message --strategy --strategy-option",
    "tag": "-m -F -u --message",
    "grep": "-e -f -A -B -C -m",
    "rebase": "-x --exec --onto -s -X",
    "update-ref": "-m",
    "log": "-S -G --grep",
    "show": "-S -G --grep",
    "diff": "-S -G --grep",
}
# So that a team's rule for one spelling holds for the other
LONG_FORMS = {
    "commit": {"-n": "--no-verify", "-a": "--all", "-m": "--message"},
    "push": {"-f": "--force", "-d": "--delete", "-u": "--set-upstream"},
    "add": {"-A": "--all", "-f": "--force"},
}
# These change no file, or bring in only what others committed.
PLAIN = """
status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file
describe shortlog reflog branch tag remote config fetch push add commit merge-base
show-ref for-each-ref name-rev check-ignore help version pull merge rebase switch
submodule
""".split()
DISCARDING = "-f --force --discard-changes --abort --skip"
STASH_STEPS = {"": "push", "push": "push", "save": "push", "pop": "pop", "apply": "pop"}
FORCE = "-f --force"
TAKES_SIDE = "--ours --theirs -2 -3"
DRY_RUN = "-n --dry-run"
NO_CONTENT = "--stat --name-only --name-status --quiet"
NARROWS_LIST = {"-d", "--deleted", "-i", "--ignored"}
FALSE = ("false", "no", "off", "0")


class Git:
    """A git call, split into its global options, its subcommand and the rest."""

    def __init__(self, call: Call) -> None:
        self.globals = Options(call.args, GLOBAL_VALUED, stop_at_operand=True)
        self.command = first(self.globals.operands)
        self.args = self.globals.operands[1:]
        self.options = Options(self.args, VALUED.get(self.command, ""))
        self.operands = self.options.operands
        self.has = self.options.has
        self.here = call  # in the folder that git works in
        for folder in self.globals.values("-C") + self.globals.values("--work-tree"):
            self.here = self.here.starts([], folder)

    def setting(self, name: str) -> str:
        """Return what -c gives the setting, or ""."""
        for assignment in reversed(self.globals.values("-c")):
            key, _, value = assignment.partition("=")
            if key.lower() == name.lower():
                return value
        return ""


def _read(call: Call) -> Options:
    """Return the subcommand as the first operand, with the subcommand's options."""
    git = Git(call)
    if git.globals.has("-h --help"):
        return Options(["--help"])
    options = Options(git.globals.operands, VALUED.get(git.command, ""))
    long_forms = LONG_FORMS.get(git.command, {})
    given = [(long_forms.get(name, name), value) for name, value in options.given]
    options.given = given + [
        (f"git {name}", value) for name, value in git.globals.given
    ]
    return options


def _starts(call: Call) -> Iterator[Call | Script]:
    git = Git(call)
    if alias := git.setting(f"alias.{git.command}"):
        start = alias[1:] if alias.startswith("!") else f"git {alias}"
        yield Script(text=" ".join([start, *git.args]))
    elif git.command == "rebase":
        for text in git.options.values("-x --exec"):
            yield Script(text=text)
    elif git.command == "submodule" and "foreach" in git.args:
        rest = git.args[git.args.index("foreach") + 1 :]
        yield Script(text=" ".join(Options(rest, stop_at_operand=True).operands))
    elif git.command == "bisect" and first(git.args) == "run":
        yield git.here.starts(git.args[1:])


def _prints(call: Call) -> list[str]:
    if call.inner:
        return call.inner.output()
    if call.args == ["rev-parse", "--show-toplevel"]:
        return [top_of(call.cwd) or UNKNOWN]
    lists_files = first(call.args) == "ls-files"
    if "--name-only" in call.args or (lists_files and NARROWS_LIST & set(call.args)):
        return [f"./**/{SOME}"]
    if lists_files:
        return [f"./**/{path}" for path in Git(call).operands or ["*"]]
    return [UNKNOWN]


def _touches(call: Call) -> Iterator[Touched]:
    git = Git(call)
    if _shows_content(git):
        for name in git.operands:
            if not name.startswith(":"):
                yield PRINT, git.here.locate(name.rpartition(":")[2])
    elif git.command == "apply" and not git.has("--check"):
        yield from in_diff(call.stdin())
    elif git.command in ("rm", "mv") and not git.has(f"--cached {DRY_RUN}"):
        for path in filter(None, git.operands):
            if git.command == "mv":
                yield MOVE, git.here.locate(path)
            else:
                yield WIPE if git.has("-r") else DELETE, git.here.locate(path)


def _is_plain(call: Call) -> bool:
    git = Git(call)
    if git.command == "stash":
        return first(git.operands) in ("list", "show")
    return git.command in PLAIN and not git.has(DISCARDING)


def _stash_step(call: Call) -> str:
    git = Git(call)
    return STASH_STEPS.get(first(git.operands), "") if git.command == "stash" else ""


def _shows_content(git: Git) -> bool:
    if git.has(NO_CONTENT):
        return False
    if git.command == "log":
        return git.has("-p --patch")
    if git.command == "cat-file":
        return not git.has("-e")
    return git.command in ("show", "diff", "blame")


def _cleans_unasked(call: Call, _checkout: Checkout) -> bool:
    return Git(call).setting("clean.requireForce").lower() in FALSE


def _forces_refspec(call: Call, _checkout: Checkout) -> bool:
    """A + overrides a lease."""
    return any_starts(Git(call).operands, "+")


def _deletes_refspec(call: Call, _checkout: Checkout) -> bool:
    return any(name.startswith(":") and name != ":" for name in Git(call).operands)


def _prunes_now(call: Call, _checkout: Checkout) -> bool:
    return not {"now", "all"}.isdisjoint(Git(call).options.values("--prune"))


def _restores_by_redirect(call: Call, checkout: Checkout) -> bool:
    """git show HEAD:a > a. The shell empties the file even if git then fails."""
    targets = {os.path.normpath(call.locate(path)) for path in call.outputs()}
    if not targets:
        return False
    git = Git(call)
    shown = {
        os.path.normpath(os.path.join(folder, name.rpartition(":")[2]))
        for folder in (top_of(git.here.cwd), git.here.cwd, call.cwd)
        for name in git.operands
        if ":" in name
    }
    return not all(map(checkout.may_restore, targets & shown))


def _moves_branch(call: Call, checkout: Checkout) -> bool:
    """checkout -B, switch -C and branch -f put an existing branch somewhere else."""
    git = Git(call)
    names = git.options.values("-B -C --force-create") + git.operands
    start = first(names[1:]) or "HEAD"
    return bool(names) and checkout.would_lose_commits(names[0], start, git.here.cwd)


def _removes_work(call: Call, checkout: Checkout) -> bool:
    git = Git(call)
    paths = map(git.here.locate, git.operands[1:])
    return not all(map(checkout.is_disposable_worktree, paths))


def _restore_discards(call: Call, checkout: Checkout) -> bool:
    git = Git(call)
    if git.has("-S --staged") and not git.has("-W --worktree"):
        return False
    return _discards(git, git.options.value("-s --source"), git.operands, checkout)


def _checkout_discards(call: Call, checkout: Checkout) -> bool:
    git = Git(call)
    if git.options.dashes is not None:
        paths = git.operands[git.options.dashes :]
    elif git.has("-b -B --orphan --detach -t --track"):
        paths = []
    elif _names_files(first(git.operands), git, checkout):
        paths = git.operands
    else:
        paths = git.operands[1:]
    before_paths = git.operands[: len(git.operands) - len(paths)]
    return _discards(git, first(before_paths), paths, checkout)


def _discards(git: Git, source: str, paths: list[str], checkout: Checkout) -> bool:
    """Tell whether restoring the paths may overwrite what is not the turn's own."""
    if git.has("--pathspec-from-file"):
        return True
    if not paths:
        return git.has(f"{FORCE} -p --patch")
    return not all(_may_restore(git, source, path, checkout) for path in paths)


def _may_restore(git: Git, source: str, path: str, checkout: Checkout) -> bool:
    if is_wild(path) or UNKNOWN in path or path.startswith(":"):
        return False
    located = git.here.locate(path)
    if git.has(TAKES_SIDE) and checkout.is_untouched_conflict(located):
        return True
    if os.path.basename(os.path.normpath(path)) in (".", ".."):
        return False  # which folder that is depends on every cd before it
    if source not in ("", "HEAD") and checkout.holds_ignored(located):
        return False  # that commit may still track it, and no checkpoint has it
    return checkout.may_restore(located)


def _names_files(name: str, git: Git, checkout: Checkout) -> bool:
    """The first operand of a checkout is a commit, unless it names files."""
    if not name:
        return False
    if "*" in name or name.startswith((":", "./", "../")):
        return True
    if git.has(TAKES_SIDE):
        return True
    return _may_be_file(name, git) and not checkout.is_commit(name, git.here.cwd)


def _may_be_file(name: str, git: Git) -> bool:
    path = git.here.locate(name)
    if os.path.lexists(path):
        return True
    ending = os.path.splitext(name)[1][1:]  # the developer may have deleted the file
    has_ending = len(ending) > 1 and ending.isalpha() and ending.islower()
    return has_ending and os.path.isdir(os.path.dirname(path))


RESET = Reason(
    id="git-reset",
    why="A hard reset discards uncommitted work.",
    instead="Use `git stash`, `git reset --keep` or `git revert`.",
)
CLEAN = Reason(
    id="git-clean",
    why="A forced clean deletes untracked files for good.",
    instead="List them with `git clean -n`, then delete your own by name.",
)
DISCARD = Reason(
    id="git-discard",
    why="This overwrites uncommitted changes that may be the developer's.",
    instead="Undo your edit with a patch, or restore by name only files that were "
    "clean when the turn began.",
)
STASH = Reason(
    id="git-stash",
    why="A dropped stash may be the only copy of someone's work.",
    instead=f"Leave it, or {ASK}.",
)
BRANCH = Reason(
    id="git-branch",
    why="Force-deleting a branch loses its unmerged commits.",
    instead="Use `git branch -d`.",
)
MOVED_BRANCH = Reason(
    id="git-branch",
    why="This moves a branch away from commits that no other branch has.",
    instead="Switch to it as it is, or choose a new name.",
)
PUSH = Reason(
    id="git-push",
    why="A forced or mirror push overwrites shared history.",
    instead="Use `git push --force-with-lease`.",
)
PUSH_DELETE = Reason(
    id="git-push-delete",
    why="This deletes a branch or tag that others share.",
    instead=f"Leave it, or {ASK}.",
)
HISTORY = Reason(
    id="git-history",
    why="This erases or rewrites what git recovers lost work from.",
    instead=f"Make a new commit, or {ASK}.",
)

RULES = [
    Rule(
        reason=RESET, words="reset", flags="--hard --merge", example="git reset --hard"
    ),
    Rule(
        reason=CLEAN,
        words="clean",
        flags=FORCE,
        unless=DRY_RUN,
        example="git clean -fd",
    ),
    Rule(
        reason=CLEAN,
        words="clean",
        when=_cleans_unasked,
        unless=DRY_RUN,
        example="git -c clean.requireForce=false clean -d",
    ),
    Rule(
        reason=DISCARD,
        words="checkout",
        when=_checkout_discards,
        example="git checkout -- .",
    ),
    Rule(
        reason=DISCARD, words="restore", when=_restore_discards, example="git restore ."
    ),
    Rule(
        reason=DISCARD,
        words="show|cat-file",
        when=_restores_by_redirect,
        example="git show HEAD:README.md > README.md",
    ),
    Rule(
        reason=DISCARD,
        words="switch",
        flags=f"{FORCE} --discard-changes",
        example="git switch -f main",
    ),
    Rule(
        reason=DISCARD,
        words="rm",
        flags=FORCE,
        unless=f"--cached {DRY_RUN}",
        example="git rm -f README.md",
    ),
    Rule(
        reason=DISCARD,
        words="checkout-index",
        flags=FORCE,
        unless="--prefix",
        example="git checkout-index -af",
    ),
    Rule(
        reason=DISCARD,
        words="read-tree",
        flags="--reset",
        unless=DRY_RUN,
        when=lambda call, _: Git(call).has("-u"),
        example="git read-tree -u --reset HEAD",
    ),
    Rule(
        reason=DISCARD,
        words="worktree remove",
        flags=FORCE,
        when=_removes_work,
        example="git worktree remove --force ../side",
    ),
    Rule(
        reason=DISCARD,
        words="submodule deinit|update",
        flags=FORCE,
        example="git submodule update --force",
    ),
    Rule(reason=STASH, words="stash drop|clear", example="git stash drop"),
    Rule(reason=BRANCH, words="branch", flags="-D", example="git branch -D topic"),
    Rule(
        reason=BRANCH,
        words="branch",
        flags="-d --delete",
        when=lambda call, _: Git(call).has(FORCE),
        example="git branch --delete --force topic",
    ),
    Rule(
        reason=MOVED_BRANCH,
        words="checkout|switch",
        flags="-B -C --force-create",
        when=_moves_branch,
        example="git checkout -B unmerged",
    ),
    Rule(
        reason=MOVED_BRANCH,
        words="branch",
        flags=FORCE,
        unless="-m -M -c -C",
        when=_moves_branch,
        example="git branch -f unmerged main",
    ),
    Rule(
        reason=PUSH,
        words="push",
        flags=f"{FORCE} --mirror",
        unless=DRY_RUN,
        example="git push --force",
    ),
    Rule(
        reason=PUSH,
        words="push",
        when=_forces_refspec,
        unless=DRY_RUN,
        example="git push origin +main",
    ),
    Rule(
        reason=PUSH_DELETE,
        words="push",
        flags="-d --delete --prune",
        unless=DRY_RUN,
        example="git push origin --delete topic",
    ),
    Rule(
        reason=PUSH_DELETE,
        words="push",
        when=_deletes_refspec,
        unless=DRY_RUN,
        example="git push origin :topic",
    ),
    Rule(
        reason=HISTORY,
        words="reflog expire|delete|drop",
        unless=DRY_RUN,
        example="git reflog expire --all",
    ),
    Rule(
        reason=HISTORY,
        words="update-ref",
        flags="-d",
        example="git update-ref -d refs/heads/topic",
    ),
    Rule(reason=HISTORY, words="gc", when=_prunes_now, example="git gc --prune=now"),
    Rule(reason=HISTORY, words="prune", unless=DRY_RUN, example="git prune"),
    Rule(reason=HISTORY, words="filter-branch", example="git filter-branch HEAD"),
    Rule(
        reason=HISTORY,
        words="filter-repo",
        unless=f"--analyze --version {DRY_RUN}",
        example="git filter-repo --path src",
    ),
]

PROGRAMS = {
    "git": Program(
        valued=GLOBAL_VALUED,
        read=_read,
        starts=_starts,
        prints=_prints,
        touches=_touches,
        is_plain=_is_plain,
        stash_step=_stash_step,
        rules=RULES,
    ),
}
