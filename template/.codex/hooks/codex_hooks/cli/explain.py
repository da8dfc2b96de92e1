"""`checks.py explain`: how a command is read and judged. It runs nothing."""

from __future__ import annotations

import os
import shlex
from argparse import Namespace

from ..core.access import UNKNOWN
from ..core.project import Project
from ..core.secrets import mask
from ..events.checkout import Checkout
from ..guard import commands, findings
from ..programs import reading
from ..shell.call import Call

MAX_TARGET = 40


def run(project: Project, arguments: Namespace) -> bool:
    words = arguments.command
    if not words:
        raise ValueError("explain needs a COMMAND")
    text = words[0] if len(words) == 1 else shlex.join(words)
    line = reading.read(text, os.getcwd(), project.deadline)
    for action in line.actions:
        print(mask(_describe(action.call, project)).replace(UNKNOWN, "<unknown>"))
    settings = project.settings
    found = list(commands.of_shell(line, project, Checkout(project, "")))
    verdict = findings.verdict(found, settings)
    exempt = [f"[{each.rule}] Exempt." for each in found if each.do == "exempt"]
    print("refused" if verdict.block else "allowed")
    messages = [verdict.block, verdict.user, verdict.context, *dict.fromkeys(exempt)]
    for guard in ("commands", "infrastructure"):
        if guard not in settings.guards:
            messages.append(f"The {guard} guard is switched off in this repository.")
    for message in filter(None, [*messages, settings.complaint()]):
        print(message)
    return not (verdict.block or settings.errors)


def _describe(call: Call, project: Project) -> str:
    parts = [f"{call.dialect}:", shlex.join(call.words)]
    parts += [
        f"{operator} {target[:MAX_TARGET]!r}" for operator, target in call.redirects
    ]
    if folder := project.relative(call.cwd):
        parts.append(f" (in {folder})")
    return " ".join(parts)
