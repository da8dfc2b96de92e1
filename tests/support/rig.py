"""Drives the real Codex against a scripted model on loopback. No API key, and no other host.

Each element of `turns` answers one model request: an item, a list of items, or a function of the request
that returns either. When the script ends the model says "done". After `max_requests` it answers HTTP 400,
so a Stop loop ends instead of hanging.

DIRECT_MODEL calls tools itself: use shell() and patch(). CODE_MODE_MODEL, like Codex's default, calls them
from JavaScript: use code(). Every call gets its own HOME, CODEX_HOME and TMPDIR, in which the project and
its hooks are trusted as a user would trust them.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

DIRECT_MODEL = "gpt-5.5"
CODE_MODE_MODEL = "gpt-6.3-astra"
OFFLINE_FEATURES = dict.fromkeys(
    """apps plugins remote_plugin plugin_sharing tool_suggest api_key_model_discovery
    api_key_cyber_access_programs model_catalog_lookup daemon_auto_start daemon_updates
    in_app_updates skill_mcp_dependency_install workspace_dependencies browser_use computer_use
    image_generation system_proxy_fallback unbounded_connection_retries
    enable_request_compression""".split(),
    False,
)
WINDOWS = os.name == "nt"
SPAWN = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}
# Windows programs need the system variables; elsewhere the environment starts empty.
INHERITED = (
    (
        "PATH",
        "PATHEXT",
        "SYSTEMROOT",
        "WINDIR",
        "COMSPEC",
        "USERPROFILE",
        "APPDATA",
        "LOCALAPPDATA",
        "POWERSHELL_TELEMETRY_OPTOUT",
        "POWERSHELL_UPDATECHECK",
    )
    if WINDOWS
    else ("PATH",)
)
_ids = itertools.count(1)


def say(text):
    """A final assistant message."""
    content = [{"type": "output_text", "text": text}]
    return {
        "type": "message",
        "role": "assistant",
        "id": f"msg_{next(_ids)}",
        "content": content,
    }


def call(name, arguments, **extra):
    """A function call; MCP and agent tools also need namespace="..."."""
    return {
        "type": "function_call",
        "call_id": f"call_{next(_ids)}",
        "name": name,
        "arguments": json.dumps(arguments),
        **extra,
    }


def shell(cmd, **arguments):
    """An exec_command call (workdir=, tty=, sandbox_permissions=, justification=, ...)."""
    return call("exec_command", {"cmd": cmd, **arguments})


def _freeform(name, text):
    return {
        "type": "custom_tool_call",
        "call_id": f"call_{next(_ids)}",
        "name": name,
        "input": text,
    }


def patch(body):
    """An apply_patch call; `body` is what goes between the Begin and End lines."""
    return _freeform("apply_patch", f"*** Begin Patch\n{body}\n*** End Patch\n")


def code(javascript):
    """A code-mode `exec` call."""
    return _freeform("exec", javascript)


@dataclass
class Result:
    requests: list
    stdout: str = ""
    stderr: str = ""
    returncode: int | None = None
    events: list = field(default_factory=list)  # run_app only
    approvals: list = field(default_factory=list)  # run_app only

    def sent(self, text):
        return json.dumps(text)[1:-1] in json.dumps(self.requests)

    def tool_outputs(self):
        items = self.requests[-1]["input"] if self.requests else []
        outputs = [
            i["output"] for i in items if i.get("type", "").endswith("call_output")
        ]
        return [
            o if isinstance(o, str) else "".join(p.get("text", "") for p in o)
            for o in outputs
        ]

    def hook_runs(self):
        runs = [
            e["params"]["run"]
            for e in self.events
            if e.get("method") == "hook/completed"
        ]
        return [
            (
                r["eventName"],
                r["status"],
                [(e["kind"], e["text"]) for e in r["entries"]],
            )
            for r in runs
        ]

    def stops(self):
        """Each Stop as (status, all that it said)."""
        return [
            (status, "\n".join(text for _, text in said))
            for event, status, said in self.hook_runs()
            if event == "stop"
        ]

    def shown(self):
        """All that the hooks put in front of the user."""
        return "\n".join(
            text
            for _, _, said in self.hook_runs()
            for kind, text in said
            if kind != "context"
        )


@contextlib.contextmanager
def mock_model(turns, max_requests=25):
    """Serve the Responses API on a free loopback port; yields (port, requests)."""
    requests, script = [], iter(turns)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            if self.path != "/v1/responses":
                return self.send_error(404)
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(body)
            if len(requests) > max_requests:
                return self.send_error(400, "mock request limit reached")
            turn = next(script, None) or say("done")
            turn = turn(body) if callable(turn) else turn
            response = {"id": f"resp_{next(_ids)}"}
            events = [{"type": "response.created", "response": response}]
            for item in turn if isinstance(turn, list) else [turn]:
                events.append({"type": "response.output_item.done", "item": item})
            events.append({"type": "response.completed", "response": response})
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events:
                self.wfile.write(
                    f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
                )
            return None

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server.server_port, requests
    finally:
        server.shutdown()
        server.server_close()


def codex_bin():
    found = os.environ.get("CODEX_BIN") or shutil.which("codex")
    if not found:
        raise FileNotFoundError("codex not found: set CODEX_BIN or put it on PATH")
    return found


class AppServer:
    """Newline-delimited JSON-RPC to `codex app-server`; use it in a `with` block."""

    def __init__(self, cwd, env, answer="decline", timeout=60):
        self.events, self.approvals, self.answer, self.timeout = [], [], answer, timeout
        self._inbox = queue.Queue()
        self.process = subprocess.Popen(
            [codex_bin(), "app-server"],
            cwd=cwd,
            env=env,
            encoding="utf-8",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            **SPAWN,
        )
        threading.Thread(target=self._read, daemon=True).start()
        self.request("initialize", {"clientInfo": {"name": "tests", "version": "1"}})
        self._send({"method": "initialized"})

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._inbox.put(json.loads(line))
        self._inbox.put(None)

    def _send(self, message):
        self.process.stdin.write(json.dumps(message) + "\n")
        self.process.stdin.flush()

    def wait(self, wanted):
        while (message := self._inbox.get(timeout=self.timeout)) is not None:
            self.events.append(message)
            if "id" in message and "method" in message:
                self.approvals.append(message)
                self._send({"id": message["id"], "result": {"decision": self.answer}})
            elif wanted(message):
                return message
        raise RuntimeError("codex app-server exited")

    def request(self, method, params):
        number = next(_ids)
        self._send({"id": number, "method": method, "params": params})
        reply = self.wait(lambda m: m.get("id") == number)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def start(self, thread, prompt):
        return self.request(
            "turn/start",
            {"threadId": thread, "input": [{"type": "text", "text": prompt}]},
        )["turn"]["id"]

    def turn(self, thread, prompt):
        self.start(thread, prompt)
        self.finish(thread)

    def finish(self, thread):
        self.wait(
            lambda m: (
                m.get("method") == "turn/completed"
                and m["params"]["threadId"] == thread
            )
        )

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.process.stdin.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


def listing(cwd, env):
    with AppServer(cwd, env) as server:
        return server.request("hooks/list", {"cwds": [str(cwd)]})["data"][0]


@contextlib.contextmanager
def session(
    project,
    turns=(),
    *,
    cwd=None,
    state=None,
    model=DIRECT_MODEL,
    approval="never",
    sandbox="workspace-write",
    config="",
    features=None,
    env=None,
    trust_project=True,
    trust_hooks=True,
    max_requests=25,
):
    """Start the mock and write a scratch CODEX_HOME; yields (cwd, env, requests)."""
    project = Path(project).resolve()
    cwd = Path(cwd or project).resolve()
    with contextlib.ExitStack() as stack:
        port, requests = stack.enter_context(mock_model(turns, max_requests))
        state = Path(
            state
            or stack.enter_context(
                tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            )
        ).resolve()
        folders = {
            "HOME": "home",
            "CODEX_HOME": "codex-home",
            "TMPDIR": "tmp",
            "TEMP": "tmp",
            "TMP": "tmp",
        }
        for name in folders.values():
            (state / name).mkdir(parents=True, exist_ok=True)
        proxy = f"http://127.0.0.1:{port}"  # anything bound for another host is refused by the mock
        env = {
            **{key: os.environ[key] for key in INHERITED if key in os.environ},
            "LANG": "C.UTF-8",
            "NO_PROXY": "127.0.0.1",
            **dict.fromkeys(
                ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"], proxy
            ),
            **{key: str(state / name) for key, name in folders.items()},
            **(env or {}),
        }
        flags = {**OFFLINE_FEATURES, **(features or {})}
        lines = [
            f'model = "{model}"',
            'model_provider = "mock"',
            f'sandbox_mode = "{sandbox}"',
            f'approval_policy = "{approval}"',
            f'chatgpt_base_url = "http://127.0.0.1:{port}/"',
            "check_for_update_on_startup = false",
            'web_search = "disabled"',
            'cli_auth_credentials_store = "file"',
            'mcp_oauth_credentials_store = "file"',
            config,
            "[analytics]",
            "enabled = false",
            "[feedback]",
            "enabled = false",
            "[otel]",
            'exporter = "none"',
            'trace_exporter = "none"',
            'metrics_exporter = "none"',
            "[sandbox_workspace_write]",
            "exclude_slash_tmp = true",
            "[model_providers.mock]",
            'name = "mock"',
            f'base_url = "http://127.0.0.1:{port}/v1"',
            'wire_api = "responses"',
            "request_max_retries = 0",
            "stream_max_retries = 0",
            "[features]",
            *(f"{key} = {json.dumps(on)}" for key, on in flags.items()),
        ]
        if trust_project:
            lines += [
                f"[projects.{json.dumps(str(project), ensure_ascii=False)}]",
                'trust_level = "trusted"',
            ]
        config_file = state / "codex-home" / "config.toml"
        config_file.write_text("\n".join(lines) + "\n", encoding="utf-8")
        if trust_hooks:
            for hook in listing(cwd, env)["hooks"]:
                lines += [
                    f"[hooks.state.{json.dumps(hook['key'], ensure_ascii=False)}]",
                    f'trusted_hash = "{hook["currentHash"]}"',
                ]
            config_file.write_text("\n".join(lines) + "\n", encoding="utf-8")
        yield cwd, env, requests


def run(project, prompt, turns=(), *, args=(), timeout=120, **options):
    """Run `codex exec [args] PROMPT`. Options are those of session()."""
    with session(project, turns, **options) as (cwd, env, requests):
        done = subprocess.run(
            [codex_bin(), "exec", *args, prompt],
            cwd=cwd,
            env=env,
            timeout=timeout,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            **SPAWN,
        )
    return Result(requests, done.stdout, done.stderr, done.returncode)


def run_app(project, prompt, turns=(), *, answer="decline", timeout=120, **options):
    """Run one turn (or one per prompt in a list) through `codex app-server`."""
    with conversation(project, turns, answer=answer, timeout=timeout, **options) as (
        server,
        thread,
        result,
    ):
        for text in [prompt] if isinstance(prompt, str) else prompt:
            server.turn(thread, text)
    return result


@contextlib.contextmanager
def conversation(project, turns=(), *, answer="decline", timeout=120, **options):
    """Yield (server, thread id, result) for a test that acts between or during turns."""
    with (
        session(project, turns, **options) as (cwd, env, requests),
        AppServer(cwd, env, answer, timeout) as server,
    ):
        thread = server.request("thread/start", {"cwd": str(cwd)})["thread"]["id"]
        yield (
            server,
            thread,
            Result(requests, events=server.events, approvals=server.approvals),
        )


def hooks_list(project, *, trust_hooks=False, **options):
    """What Codex loads for `project`: the `hooks/list` entry with hooks, warnings and errors."""
    with session(project, trust_hooks=trust_hooks, **options) as (cwd, env, _):
        return listing(cwd, env)
