"""The real Copier command line. Unlike pytest-copie, it does not pass --trust."""

import json

from .tools import sh


def copier(repo, *args, check=True, env=None):
    done = sh("copier", *args, cwd=repo.path, check=check, env=env)
    return done.stdout + done.stderr


def copy(repo, source, *args, **options):
    return copier(repo, "copy", "--defaults", *args, source, ".", **options)


def update(repo, *args, **options):
    return copier(repo, "update", "--defaults", *args, **options)


def release(source, tag, edits=()):
    """Make a new version of the template. Each edit is (file, old text, new text)."""
    source.append("template/.codex/hooks/checks.py", f"# {tag}\n")
    for name, old, new in edits:
        assert old in source.read(name)
        source.write({name: source.read(name).replace(old, new)})
    source.commit().git("tag", tag)


def commands(repo):
    """Return {event: commands}, with ours shortened to "ours"."""
    hooks = json.loads(repo.read(".codex/hooks.json"))["hooks"]
    return {
        event: [
            "ours" if "codex_hooks" in h["command"] else h["command"]
            for group in groups
            for h in group["hooks"]
        ]
        for event, groups in hooks.items()
    }


def as_github(source):
    """Return an environment in which gh:org/codex-hooks is the local template."""
    return {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{source.path.parents[1].as_uri()}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/",
    }
