"""Codex's formats: payload -> Event, Verdict -> JSON. No other module knows them."""

from __future__ import annotations

import json
import os
import re
from types import SimpleNamespace

MAX_TEXT = 4_000_000  # characters of a prompt, command, patch or tool result
TRANSCRIPT_TAIL = 2_000_000


class TooLargeError(ValueError):
    """Input past one of the limits in docs/guards.md."""


class Verdict(SimpleNamespace):
    """What a hook decided. The default is to say nothing."""

    status: str = "passed"  # or blocked, warning, skipped
    detail: str = ""  # for the log, so never a prompt, tool input or cwd
    block: str = ""  # the reason for refusing, or for sending Codex back
    user: str = ""  # shown to the user only
    context: str = ""  # given to the model only


class Event:
    """A payload. One that cannot be read has `error` set, and a name if that much survives."""

    def __init__(self, raw: bytes) -> None:
        self.error = ""
        try:
            payload = json.loads(raw)
            self.name = str(payload["hook_event_name"]) or "?"
        except (ValueError, TypeError, KeyError, RecursionError):
            named = re.search(rb'"hook_event_name": *"(\w+)"', raw)
            payload, self.name = {}, named[1].decode() if named else ""
            self.error = "stdin is not a complete Codex hook payload"
        self._payload = payload
        self.session = str(payload.get("session_id") or "")
        self.turn = str(payload.get("turn_id") or "")
        self.call = str(payload.get("tool_use_id") or "")
        self.cwd = str(payload.get("cwd") or os.getcwd())
        self.is_shell = payload.get("tool_name") == "Bash"  # also PowerShell and cmd
        self.is_patch = payload.get("tool_name") == "apply_patch"
        self.is_retry = bool(payload.get("stop_hook_active"))

    def text(self) -> str:
        """Return what the event is about: the prompt, the tool's result, or the command or patch."""
        if self.name == "UserPromptSubmit":
            value = self._payload.get("prompt", "")
        elif self.name == "PostToolUse":
            value = self._payload.get("tool_response", "")
            value = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        else:
            value = self._payload["tool_input"]["command"]
        if not isinstance(value, str):
            raise TypeError(f"expected text, not {type(value).__name__}")
        if len(value) > MAX_TEXT:
            raise TooLargeError(f"more than {MAX_TEXT:,} characters")
        return value

    def end_of(self, turn: str) -> float:
        """Return when an earlier turn was cut short, by Codex's transcript; infinity if it does not say."""
        from datetime import datetime

        try:
            with open(self._payload.get("transcript_path") or "", "rb") as file:
                file.seek(max(0, os.fstat(file.fileno()).st_size - TRANSCRIPT_TAIL))
                lines = [line for line in file if f'"{turn}"'.encode() in line]
            last = next((line for line in lines if b'"turn_aborted"' in line), lines[-1])
            return datetime.fromisoformat(json.loads(last)["timestamp"].replace("Z", "+00:00")).timestamp()
        except (OSError, ValueError, LookupError):
            return float("inf")

    def reply(self, verdict: Verdict) -> str:
        """Return the verdict in the one form that Codex honours for this event. Any other fails open."""
        # Codex rejects a lone surrogate, which is how Python holds a file name that is not UTF-8.
        block, user, context = (
            text.encode(errors="replace").decode() for text in (verdict.block, verdict.user, verdict.context)
        )
        output: dict[str, object] = {"systemMessage": user} if user else {}
        specific: dict[str, object] = {"additionalContext": context} if context else {}
        if block and self.name == "PreToolUse":
            specific.update(permissionDecision="deny", permissionDecisionReason=block)
        elif block and self.name == "PermissionRequest":
            specific.update(decision={"behavior": "deny", "message": block})
        elif block:
            output.update(decision="block", reason=block)
        if specific:
            output["hookSpecificOutput"] = {"hookEventName": self.name, **specific}
        return json.dumps(output) + "\n" if output else ""
