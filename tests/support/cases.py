"""The labelled commands in guard/cases.txt, and the project that they are meant for."""

from codex_hooks.core.reasons import Reason
from codex_hooks.guard import paths
from codex_hooks.programs import index

from .tools import ROOT

CHANGED = """
src/app.py src/util.py docs/a.md README.md package.json .env .env.example certs/server.key
""".split()
GENERATED = ["build/a", "dist/a", "node_modules/a"]


def cases():
    """Return (command, the rule that must refuse it or "allow")."""
    found, rule = [], ""
    for line in (
        (ROOT / "tests/guard/cases.txt").read_text(encoding="utf-8").splitlines()
    ):
        if line.startswith("== "):
            rule = line[3:]
        elif line and rule:
            found.append((line.replace("⏎", "\n"), rule))
    return found


def lay_out(repo):
    repo.commit(dict.fromkeys([*CHANGED, "committed/a", "deleted.txt"], "committed"))
    repo.git("switch", "-c", "unmerged")
    repo.commit().git("switch", "main")
    repo.write(dict.fromkeys(CHANGED + GENERATED, "the developer's"))
    (repo.path / "deleted.txt").unlink()
    for link, target in {
        "link": "/usr/share",
        "gitlink": ".git",
        "settings-link": ".env",
    }.items():
        (repo.path / link).symlink_to(target)
    return repo


def built_in_rules():
    rules = {
        rule.example: rule
        for family in index.FAMILIES
        for program in index.programs_of(family).values()
        for rule in program.rules
    }
    return list(rules.values())


def reasons():
    """Return the id of everything that a built-in rule can say."""
    of_paths = [value for value in vars(paths).values() if isinstance(value, Reason)]
    of_calls = [rule.reason for rule in built_in_rules()]
    return {reason.id for reason in of_paths + of_calls}
