"""The render matrix."""

import json

import pytest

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
@pytest.mark.parametrize("lint", ["npm", "pnpm", "ruff", "custom"])
def test_lint_systems_and_timeouts(render, lint, systems):
    project = render(
        lint=lint, os=systems, hook_timeout=7, lint_timeout=300, guards=ALL_GUARDS
    )
    for event, _, handler in handlers(project):
        assert ("commandWindows" in handler) == ("windows" in systems)
        assert handler["timeout"] == (
            300 if event == "Stop" or handler.get("async") else 7
        )
    assert (
        json.loads((project / ".codex/hooks/settings.json").read_bytes())["lint"]
        == lint
    )
    assert {path.name for path in project.iterdir()} == {
        ".codex",
        ".copier-answers.yml",
    }
    readme = (project / ".codex/hooks/README.md").read_text(encoding="utf-8")
    assert {"custom": "make lint", "ruff": "ruff check"}.get(
        lint, f"`{lint} run lint`"
    ) in readme
    assert ("py -3" in readme) == ("windows" in systems)
    assert "300 seconds" in readme


@pytest.mark.parametrize(
    ("guards", "matchers"),
    [
        ([], {"PreToolUse": "apply_patch"}),
        (["secrets"], {"PreToolUse": "apply_patch"}),
        (["commands"], {"PreToolUse": "Bash|apply_patch"}),
        (
            ["approvals", "output"],
            {
                "PreToolUse": "apply_patch",
                "PermissionRequest": "Bash",
                "PostToolUse": "^(Bash|mcp__.+)$",
            },
        ),
    ],
)
def test_only_chosen_guards_get_a_handler(render, guards, matchers):
    project = render(guards=guards)
    assert {
        event: matcher for event, matcher, _ in handlers(project) if matcher
    } == matchers
    readme = (project / ".codex/hooks/README.md").read_text(encoding="utf-8")
    assert [guard for guard in ALL_GUARDS if f"`{guard}`" in readme] == guards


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
    ("files", "lint"),
    [
        ("", "ruff"),
        ("package.json", "npm"),
        ("package.json pnpm-lock.yaml", "pnpm"),
        ("pnpm-workspace.yaml", "pnpm"),
    ],
)
def test_the_default_linter_follows_the_files(make, files, lint):
    repo = make(dict.fromkeys(files.split(), "\t{not parsed"), name="br[ack]et")
    assert json.loads(repo.read(".codex/hooks/settings.json"))["lint"] == lint
