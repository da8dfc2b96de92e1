"""Which git commands destroy work or history, by git's own manual."""

from __future__ import annotations

import os

from .call import UNKNOWN, Call, locate, top_of
from .options import Options
from .shell import POSIX
from .wrappers import Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..project import Project

GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source"
# Subcommand -> its options that take a value, which may look like an option or a path
VALUED = {
    "checkout": "-b -B --orphan --conflict --pathspec-from-file",
    "switch": "-c -C --create --orphan --conflict",
    "restore": "-s --source --conflict --pathspec-from-file",
    "clean": "-e --exclude",
    "push": "-o --push-option --repo --receive-pack --exec",
    "branch": "-u --set-upstream-to --sort --contains --no-contains --points-at",
    "stash": "-m --message",
    "rebase": "-x --exec --onto -s -X",
    "update-ref": "-m",
    **dict.fromkeys(("log", "show", "diff"), "-S -G --grep"),
}
DRY_RUNS = {"clean", "push", "rm", "reflog", "read-tree", "filter-repo", "prune"}


class Git:
    """A git call, split into its global options, its subcommand and the rest."""

    def __init__(self, call: Call) -> None:
        self.globals = Options(call.args, GLOBAL_VALUED, stop_at_operand=True)
        self.config = {key.lower(): value for key, _, value in (c.partition("=") for c in self.globals.values("-c"))}
        self.command, *self.args = self.globals.operands or [""]
        self.options = Options(self.args, VALUED.get(self.command, ""))
        self.here = call
        for folder in self.globals.values("-C") + self.globals.values("--work-tree"):
            self.here = self.here.starts([], folder)


def started_by_git(call: Call) -> Iterator[Call | Script]:
    git = Git(call)
    if alias := git.config.get(f"alias.{git.command.lower()}"):
        yield Script(" ".join([alias[1:] if alias[0] == "!" else f"git {alias}", *git.args]), POSIX)
    elif git.command == "rebase":
        yield from (Script(text, POSIX) for text in git.options.values("-x --exec"))
    elif git.command == "submodule" and "foreach" in git.args:
        words = Options(git.args[git.args.index("foreach") + 1 :], stop_at_operand=True).operands
        yield Script(" ".join(words), POSIX)
    elif git.command == "bisect" and git.args[:1] == ["run"]:
        yield git.here.starts(git.args[1:])


def broken_rule(call: Call, project: Project, was_clean: Callable[[str], bool]) -> str:
    """Return the id of the rule that the call breaks, or "". `was_clean` takes an absolute path."""
    git = Git(call)
    command, has, operands = git.command, git.options.has, git.options.operands
    action = "".join(operands[:1])
    asks_help = any(option in ("-h", "--help") for option, _ in git.globals.given + git.options.given)
    if asks_help or (command in DRY_RUNS and has("-n --dry-run")):
        return ""
    forced = has("-f --force")
    if command == "reset" and has("--hard --merge"):
        return "git-reset"
    if command == "clean" and (
        forced or git.config.get("clean.requireforce", "").lower() in ("false", "no", "off", "0")
    ):
        return "git-clean"
    if command in ("checkout", "restore"):
        return "git-discard" if _discards(git, project, was_clean) else ""
    if command in ("show", "cat-file"):  # git show HEAD:a > a
        return "" if all(map(was_clean, _restored(git, call))) else "git-discard"
    if command == "stash" and action in ("drop", "clear"):
        return "git-stash"
    if command == "branch" and (has("-D") or (forced and has("-d --delete"))):
        return "git-branch"
    if command == "push":
        if forced or has("--mirror") or any(refspec[:1] == "+" for refspec in operands):  # + overrides a lease
            return "git-push"
        if has("-d --delete --prune") or any(refspec[:1] == ":" and refspec[1:] for refspec in operands):
            return "git-push-delete"
    discards = {
        "switch": forced or has("--discard-changes"),
        "rm": forced and not has("--cached"),
        "checkout-index": forced and not has("--prefix"),
        "read-tree": has("--reset") and has("-u"),
        "worktree": forced and action == "remove",
        "submodule": forced and action in ("deinit", "update"),
    }
    if discards.get(command):
        return "git-discard"
    erases = {
        "reflog": action in ("expire", "delete", "drop"),
        "update-ref": has("-d"),
        "gc": not {"now", "all"}.isdisjoint(git.options.values("--prune")),
        "prune": True,
        "filter-branch": True,
        "filter-repo": not has("--analyze --version"),
    }
    return "git-history" if erases.get(command) else ""


def _restored(git: Git, call: Call) -> set[str]:
    """Return the files that a redirect overwrites with a version of themselves."""
    targets = {os.path.normpath(locate(to, call)) for operator, to in call.redirects if ">" in operator}
    if not targets:
        return targets
    paths = [name.rpartition(":")[2] for name in git.options.operands if ":" in name]
    folders = {top_of(git.here.cwd), git.here.cwd, call.cwd}  # the shell empties the file even if git then fails
    return targets & {os.path.normpath(os.path.join(folder, path)) for folder in folders for path in paths}


def _discards(git: Git, project: Project, was_clean: Callable[[str], bool]) -> bool:
    """Tell whether a checkout or restore may overwrite changes that are not the turn's own."""
    has, operands, dashes = git.options.has, git.options.operands, git.options.dashes
    if git.command == "restore":
        if has("-S --staged") and not has("-W --worktree"):
            return False
        paths = operands
    elif dashes is not None:
        paths = operands[dashes:]
    elif has("-b -B --orphan --detach -t --track"):
        paths = []
    else:  # the first operand is a commit unless it names files
        first = "".join(operands[:1])
        looks_like_files = "*" in first or first.startswith((":", "./", "../")) or has("--ours --theirs -2 -3")
        is_path = first and (looks_like_files or (_may_be_file(first, git) and not _is_commit(first, git, project)))
        paths = operands if is_path else operands[1:]
    if has("--pathspec-from-file"):
        return True
    if not paths:
        return has("-f --force -p --patch")
    located = [locate(path, git.here) for path in paths]
    named = not any(set(path) & set(f"*?[{UNKNOWN}") or path[:1] == ":" for path in paths)
    return not (named and all(not os.path.isdir(path) and was_clean(path) for path in located))


def _may_be_file(name: str, git: Git) -> bool:
    ending = os.path.splitext(name)[1][1:]  # the file may be one that the developer has deleted
    has_ending = len(ending) > 1 and ending.isalpha() and ending.islower()
    path = locate(name, git.here)
    return os.path.lexists(path) or (has_ending and os.path.isdir(os.path.dirname(path)))


def _is_commit(name: str, git: Git, project: Project) -> bool:
    """Ask git, for which a branch or tag wins over a file of the same name."""
    if name[0] in ".-" or top_of(os.path.realpath(git.here.cwd)) != project.top:
        return False  # the model may have written another repository's configuration
    from ..git import GitError, run

    try:
        return bool(run(project, "rev-parse", "--verify", "--quiet", name, ok=(0, 1)))
    except (GitError, ValueError):  # ValueError: no program can be given this name
        return False
