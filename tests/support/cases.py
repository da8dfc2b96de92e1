"""The labelled commands in guard/cases.txt, and the project that they are meant for."""

from .tools import ROOT

FILES = (
    "src/app.py src/util.py docs/a.md build/a dist/a node_modules/a README.md package.json .env .env.example "
    "certs/server.key"
).split()


def cases():
    """Return (command, the rule that must refuse it or "allow")."""
    found, rule = [], ""
    for line in (ROOT / "tests/guard/cases.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            rule = line[3:]
        elif line and rule:
            found.append((line.replace("⏎", "\n"), rule))
    return found


def lay_out(repo):
    repo.commit(dict.fromkeys(FILES, "committed")).write(dict.fromkeys(FILES, "the developer's"))
    for link, target in {"link": "/usr/share", "gitlink": ".git", "settings-link": ".env"}.items():
        (repo.path / link).symlink_to(target)
    return repo
