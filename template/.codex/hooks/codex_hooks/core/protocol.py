"""Codex's formats: payload -> Event, Verdict -> JSON. No other module knows them."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Sequence

from .limits import MAX_TEXT, TooLargeError
from .records import Json, Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Status = Literal["passed", "blocked", "warning", "skipped", "trial"]

# An MCP tool whose name begins with one of these is taken to write nothing.
READING_VERBS = ("get", "list", "read", "search", "find", "fetch", "query", "view")


class Verdict(Record):
    """What a hook decided. The default is to say nothing."""

    status: Status = "passed"
    detail: str = ""  # for the log, so never a prompt, tool input or cwd
    block: str = ""  # the reason for refusing, or for sending Codex back
    user: str = ""  # shown to the user only
    context: str = ""  # given to the model only

    tags: Sequence[str] = ()  # for the report, which is shared: only our own words

    def tagged(self, *tags: str) -> Verdict:
        return self.but(tags=[*self.tags, *tags])

    def on_trial(self, block: str, parts: Iterable[str]) -> Verdict:
        """Show the user what would have been blocked. Codex hears nothing."""
        notice = f"On trial, so nothing was blocked. Otherwise:\n{block}"
        tags = [f"trial:{part}" for part in parts]
        return self.but(status="trial").telling(notice).tagged(*tags)

    def telling(self, *notices: str) -> Verdict:
        """Return the same verdict, with more for the user."""
        user = "\n".join(filter(None, [self.user, *notices]))
        return self.but(user=user)


class Event:
    """A payload. One that cannot be read has an `error`, and perhaps still a name."""

    def __init__(self, raw: bytes) -> None:
        self.error = ""
        try:
            payload = json.loads(raw)
            self.name = str(payload["hook_event_name"]) or "?"
        except (ValueError, TypeError, KeyError, RecursionError):
            payload = {}
            named = re.search(rb'"hook_event_name": *"(\w+)"', raw)
            self.name = named[1].decode() if named else ""
            self.error = "stdin is not a complete Codex hook payload"
        self._payload: Json = payload
        self.session = self._field("session_id")
        self.turn = self._field("turn_id")
        self.call = self._field("tool_use_id")
        self.agent = self._field("agent_id")  # of a subagent
        self.cwd = self._field("cwd") or os.getcwd()
        self.is_shell = self._field("tool_name") == "Bash"  # also PowerShell and cmd
        self.is_patch = self._field("tool_name") == "apply_patch"
        self.is_retry = bool(payload.get("stop_hook_active"))

    def _field(self, name: str) -> str:
        return str(self._payload.get(name) or "")

    def prompt(self) -> str:
        return _checked(self._payload.get("prompt", ""))

    def command(self) -> str:
        """Return the shell command or the patch."""
        return _checked(self._payload["tool_input"]["command"])

    def result(self) -> str:
        value = self._payload.get("tool_response", "")
        if not isinstance(value, str):
            value = json.dumps(value, ensure_ascii=False)
        return _checked(value)

    def only_reads(self) -> bool:
        verb = self._field("tool_name").rpartition("__")[2].lower()
        return verb.startswith(READING_VERBS)

    def reply(self, verdict: Verdict) -> str:
        """Return the one form that Codex honours for this event. Others fail open."""
        output: dict[str, object] = {}
        specific: dict[str, object] = {}
        if verdict.user:
            output["systemMessage"] = _sendable(verdict.user)
        if verdict.context:
            specific["additionalContext"] = _sendable(verdict.context)
        if reason := _sendable(verdict.block):
            if self.name == "PreToolUse":
                specific["permissionDecision"] = "deny"
                specific["permissionDecisionReason"] = reason
            elif self.name == "PermissionRequest":
                specific["decision"] = {"behavior": "deny", "message": reason}
            else:
                output["decision"] = "block"
                output["reason"] = reason
        if specific:
            output["hookSpecificOutput"] = {"hookEventName": self.name, **specific}
        return json.dumps(output) + "\n" if output else ""


def _checked(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {type(value).__name__}")
    if len(value) > MAX_TEXT:
        raise TooLargeError(f"more than {MAX_TEXT:,} characters")
    return value


def _sendable(text: str) -> str:
    """Codex rejects a lone surrogate, which stands for a byte that is not UTF-8."""
    return text.encode(errors="replace").decode()
