"""Asks Codex which hooks it would run."""

from __future__ import annotations

import json
import subprocess
import threading

from ..core.records import Json, Record

TIMEOUT = 15
OFFLINE = ("-c", "features.apps=false", "-c", "analytics.enabled=false")
NO_PLUGINS = ("-c", "features.plugins=false")


class Listing(Record):
    folders: list[Json]  # for each folder asked about: hooks, warnings and errors
    notices: list[str]  # warnings about the configuration


def list_hooks(program: str, folders: list[str], *, with_plugins: bool) -> Listing:
    options = OFFLINE if with_plugins else OFFLINE + NO_PLUGINS
    notices: list[str] = []
    with subprocess.Popen(
        [program, *options, "app-server"],
        cwd=folders[0],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        timer = threading.Timer(TIMEOUT, server.kill)
        timer.daemon = True
        timer.start()
        client = {"clientInfo": {"name": "codex-hooks", "version": "1"}}
        _ask(server, {"id": 1, "method": "initialize", "params": client}, notices)
        _send(server, {"method": "initialized"})
        question = {"id": 2, "method": "hooks/list", "params": {"cwds": folders}}
        return Listing(folders=_ask(server, question, notices)["data"], notices=notices)


def _send(server: subprocess.Popen[bytes], message: Json) -> None:
    assert server.stdin
    server.stdin.write(json.dumps(message).encode() + b"\n")
    server.stdin.flush()


def _ask(server: subprocess.Popen[bytes], request: Json, notices: list[str]) -> Json:
    _send(server, request)
    for line in server.stdout or ():
        message = json.loads(line)
        if message.get("method") == "configWarning":
            notices.append(json.dumps(message))
        elif message.get("id") == request["id"]:
            if "error" in message:
                raise ValueError(message["error"])
            return message["result"]
    raise ValueError("it gave no answer")
