"""Finds the shell commands and file operations in code given to an interpreter.

Only calls whose first argument is written out are seen. Other strings are data.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from ..core.access import UNKNOWN
from ..core.text import first
from ..shell.call import Call, Script
from ..shell.syntax import unescape

SHELLS_OUT = """
system popen Popen run call check_call check_output getoutput getstatusoutput exec
execSync execFile execFileSync spawn spawnSync execute shell_exec passthru execvp
Command capture2 capture3
""".split()
ACTS_LIKE = {
    **dict.fromkeys("rmtree rm_rf rm_r remove_dir remove_tree".split(), "rm -r"),
    **dict.fromkeys("os.remove unlink unlinkSync rmSync rmdirSync rm".split(), "rm"),
    **dict.fromkeys("writeFileSync appendFileSync writeFile".split(), "tee"),
    **dict.fromkeys("open readFileSync read file_get_contents".split(), "cat"),
    "removeSync": "rm -r",
    "file_put_contents": "tee",
}
PATH_METHODS = {
    "write_text": "tee",
    "write_bytes": "tee",
    "unlink": "rm",
    "read_text": "cat",
}
PRINTS = {"print", "log", "puts", "write", "echo"}
PLACES = {
    **dict.fromkeys(("home", "homedir", "HOME", '"HOME'), "~"),
    **dict.fromkeys(("getcwd", "cwd"), "."),
}
NO_VALUE = """
f r b os path expanduser Path Dir pathlib process env environ shlex split str join
args mode =
""".split()
TOKEN = (
    r"""(?s)(?P<quote>\"\"\"|'''|["'`])(?P<string>(?:\\.|(?!\1)[^\\])*)(?:\1|\\?\Z)"""
    r"|(?:qx|%x)[({](?P<command>[^)}]*)"
    r"|(?:#|(?<!\S)//)[^\n]*"  # a comment
    r"|(?P<word>os\.remove\b|\w+|[()\[\];\n=,+/])"
)
INTERPOLATION = r"[$#]?\{[^{}]+\}"
STRING = '"'  # begins the tokens that are strings
DEPTHS = {"(": 1, "[": 1, ")": -1, "]": -1}
GLUE = {"+": "", "/": "/"}
TOKENS_BEFORE = 9
TOKENS_AFTER = 100
MAX_VALUE = 10_000


def started_by(
    call: Call, code: str, *, has_backticks: bool
) -> Iterator[Call | Script]:
    tokens = []
    for match in re.finditer(TOKEN, code):
        if match["command"] or (match["quote"] == "`" and has_backticks):
            yield Script(text=match["command"] or match["string"])
        elif match["quote"]:
            text = unescape(match["string"])
            if "{" in text:
                text = re.sub(INTERPOLATION, UNKNOWN, text)
            tokens.append(STRING + text)
        elif match["word"]:
            tokens.append(match["word"])
    yield from _calls(call, tokens)


def _calls(call: Call, tokens: list[str]) -> Iterator[Call | Script]:
    known = {*SHELLS_OUT, *ACTS_LIKE, *PATH_METHODS}
    variables: dict[str, list[str]] = {}
    for index, (name, following) in enumerate(zip(tokens, [*tokens[1:], ""])):
        if following != "=" and name not in known:
            continue
        after = tokens[index + 1 : index + TOKENS_AFTER]
        if following == "=":
            variables[name] = _arguments(after[1:], variables)
        elif name not in SHELLS_OUT:
            before = tokens[max(index - TOKENS_BEFORE, 0) : index]
            if words := _file_operation(name, before, after, variables):
                yield call.starts(words)
        elif words := _arguments(after, variables):
            yield _command(call, words)


def _command(call: Call, words: list[str]) -> Call | Script:
    is_shell_text = " " in words[0]
    if is_shell_text:
        return Script(text=words[0])
    return call.starts(words)


def _file_operation(
    name: str, before: list[str], after: list[str], variables: dict[str, list[str]]
) -> list[str]:
    """Return the shell command that does the same, or none."""
    like = ACTS_LIKE.get(name, "")
    paths = _arguments(after, variables)
    if name in PATH_METHODS and not (like and paths):
        like = PATH_METHODS[name]
        paths = _arguments(_receiver(before), variables)
    if name == "open" and first(paths[1:]).startswith(("w", "a")):
        like = "tee"
    elif like == "rm" and "recursive" in _statement(after, ";\n"):
        like = "rm -r"
    elif like == "cat" and PRINTS.isdisjoint(_statement(before[::-1], ";\n=")):
        return []
    return [*like.split(), "--", paths[0]] if paths else []


def _receiver(before: list[str]) -> list[str]:
    """Path("a").unlink(), or a variable that holds the path."""
    is_constructor = before[-4:-2] == ["Path", "("]
    if is_constructor:
        return before[-3:]
    return before[-1:]


def _statement(tokens: list[str], ends: str) -> list[str]:
    return list(takewhile(lambda token: token not in ends, tokens))


def _arguments(tokens: list[str], variables: dict[str, list[str]]) -> list[str]:
    """Return a call's first arguments, or none if the first is computed."""
    found: list[str] = []
    glue = None  # what ties the next value to the last
    for token, following, in_join in _within_call(tokens):
        if token in "+/,":
            glue = GLUE.get(token, "/" if in_join else None)
        elif _is_value(token, following, variables):
            values = _values(token, variables)
            if not (values or found):
                break
            values = values or [UNKNOWN]
            if glue is not None and found:
                found[-1] += glue + " ".join(values)
            else:
                found += values
    return [text[:MAX_VALUE] for text in found[:TOKENS_AFTER]]


def _within_call(tokens: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Yield each token of the arguments, the next, and whether it is in a join()."""
    depth = 0
    join_depth = 0
    for token, following in zip(tokens, [*tokens[1:], ""]):
        depth += DEPTHS.get(token, 0)
        if _ends_arguments(token, following, depth):
            return
        if token == "join":
            join_depth = depth + 1
        elif depth < join_depth:
            join_depth = 0
        yield token, following, bool(join_depth)


def _ends_arguments(token: str, following: str, depth: int) -> bool:
    if token == ";":
        return True
    is_keyword = following == "=" and token not in NO_VALUE
    if is_keyword:
        return True
    closes = token in ")]\n" and depth < 1
    return closes and following not in GLUE


def _is_value(token: str, following: str, variables: dict[str, list[str]]) -> bool:
    if token in NO_VALUE:
        return token in variables and following in ",)/+"
    return token not in "()[]\n"


def _values(token: str, variables: dict[str, list[str]]) -> list[str]:
    if token in PLACES:
        return [PLACES[token]]
    if token.startswith(STRING):
        return [token[1:]]
    return variables.get(token, [])
