"""The render matrix."""

import json

import pytest

from support import plugin
from support.repo import ALL_GUARDS


@pytest.fixture
def render(copie, template):
    def render(**answers):
        result = copie.copy(
            template_dir=template,
            extra_answers={f"codex_{k}": v for k, v in answers.items()},
        )
        if result.exception:
            raise result.exception
        return result.project_dir

    return render


def handlers(project):
    hooks = json.loads((project / ".codex/hooks.json").read_text(encoding="ascii"))[
        "hooks"
    ]
    return [
        (event, g.get("matcher"), h)
        for event, groups in hooks.items()
        for g in groups
        for h in g["hooks"]
    ]


@pytest.mark.parametrize("systems", [["linux"], ["macos", "windows"], ["windows"]])
@pytest.mark.parametrize("lint", ["auto", "npm", "pnpm", "ruff", "custom", "none"])
def test_lint_systems_and_timeouts(render, lint, systems):
    project = render(
        lint=lint, os=systems, hook_timeout=7, lint_timeout=300, guards=ALL_GUARDS
    )
    for event, _, handler in handlers(project):
        assert ("commandWindows" in handler) == ("windows" in systems)
        lints = event.endswith("Stop") or handler.get("async")
        assert handler["timeout"] == (300 if lints else {"Interrupt": 3}.get(event, 7))
        assert handler["statusMessage"]
    assert (
        json.loads((project / ".codex/hooks/settings.json").read_bytes())["lint"]
        == lint
    )
    assert {path.name for path in project.iterdir()} == {
        ".codex",
        ".copier-answers.yml",
    }
    readme = (project / ".codex/hooks/README.md").read_text(encoding="utf-8")
    assert f"`{lint}`" in readme
    assert ("make lint" in readme) == (lint == "custom")
    assert ("py -3" in readme) == ("windows" in systems)
    assert "300 seconds" in readme


@pytest.mark.parametrize(
    "answers",
    [
        {"hook_timeout": 0},
        {"lint_timeout": -5},
        {"os": []},
        {"os": ["beos"]},
        {"guards": ["all"]},
        {"lint": "yarn"},
        {"lint": "custom", "lint_command": " "},
        {"lint": "custom", "lint_command": "a\nb"},
    ],
)
def test_bad_answers_are_refused(render, answers):
    with pytest.raises(ValueError, match=f"codex_{list(answers)[-1]}"):
        render(**answers)


@pytest.mark.parametrize(
    ("guards", "events"),
    [
        ([], []),
        (["commands"], []),
        (["approvals", "output"], ["PermissionRequest", "PostToolUse"]),
    ],
)
def test_only_chosen_guards_get_a_handler_of_their_own(render, guards, events):
    project = render(guards=guards)
    assert [event for event, matcher, _ in handlers(project) if matcher] == [
        *events,
        "PreToolUse",
    ]
    readme = (project / ".codex/hooks/README.md").read_text(encoding="utf-8")
    assert [guard for guard in ALL_GUARDS if f"`{guard}`" in readme] == guards


def test_the_defaults_are_the_plugins_too(render):
    rendered = json.loads((render() / ".codex/hooks/settings.json").read_bytes())
    shared = json.loads((plugin.FOLDER / "settings.json").read_bytes())
    assert shared.items() <= rendered.items()
    assert (plugin.FOLDER / "hooks.json").read_text() == plugin.wiring()
