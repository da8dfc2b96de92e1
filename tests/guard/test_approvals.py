def test_refuses_notes_or_stays_silent_and_never_approves(make):
    team = [
        {
            "on": "approval",
            "match": "npm publish",
            "do": "deny",
            "say": "Releases go through CI.",
        },
        {
            "on": "approval",
            "match": "psql",
            "do": "note",
            "say": "This is the shared database.",
        },
    ]
    repo = make({".codex/checks.json": {"rules": team}}, guards=["approvals"])
    commands = [
        "npm test && env A=1 npm publish",
        "psql -c x",
        "git -C a push",
        "git push --dry-run",
        "echo git push",
    ]
    denied, noted, built_in, *silent = (
        repo.shell(command, "PermissionRequest") for command in commands
    )
    assert '"behavior": "deny"' in denied.raw
    assert "through CI" in denied.block
    assert "shared database" in noted.user
    assert "pushes" in built_in.user
    assert "hookSpecificOutput" not in noted.raw + built_in.raw
    assert not any(reply.raw for reply in silent)


def test_every_note_for_a_request_is_shown_once(make):
    team = [
        {"on": "approval", "match": "psql", "do": "note", "say": say}
        for say in ("It is shared.", "Back it up.")
    ]
    repo = make({".codex/checks.json": {"rules": team}}, guards=["approvals"])
    shown = repo.shell(
        "npm publish && git push && git push --tags; psql; psql", "PermissionRequest"
    ).user
    assert [
        shown.count(note)
        for note in ("publishes", "pushes", "It is shared.", "Back it up.")
    ] == [1] * 4
