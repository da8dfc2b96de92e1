"""One module per Codex event. Each has handle(event, project), which returns a Verdict."""
