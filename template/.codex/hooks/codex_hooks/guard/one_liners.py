"""Finds the shell commands and file operations in code that is handed to an interpreter.

Only calls whose first argument is written out are seen. Other strings, and comments, are data.
"""

from __future__ import annotations

import re
from itertools import takewhile

from .call import UNKNOWN, Call
from .options import Options
from .shell import POSIX, unescape
from .wrappers import Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

CODE_OPTIONS = {"python": "-c", "py": "-c", "pypy": "-c", "php": "-r", "perl": "-e -E", "ruby": "-e", "lua": "-e"}
OTHER_VALUED = "-m -W -X -M -F -v -f -r --require --import --input-type"
SHELLS_OUT = (
    "system popen Popen run call check_call check_output getoutput getstatusoutput exec execSync execFile "
    "execFileSync spawn spawnSync execute shell_exec passthru execvp Command capture2 capture3"
).split()
ACTS_LIKE = {
    **dict.fromkeys("rmtree rm_rf rm_r remove_dir remove_tree removeSync".split(), "rm -r"),
    **dict.fromkeys("os.remove unlink unlinkSync rmSync rmdirSync rm".split(), "rm"),
    **dict.fromkeys("writeFileSync appendFileSync writeFile file_put_contents".split(), "tee"),
    **dict.fromkeys("open readFileSync read file_get_contents".split(), "cat"),
}
PATH_METHODS = {"write_text": "tee", "write_bytes": "tee", "unlink": "rm", "read_text": "cat"}
PRINTS = {"print", "log", "puts", "write", "echo"}
PLACES = {"home": "~", "homedir": "~", "HOME": "~", '"HOME': "~", "getcwd": ".", "cwd": "."}
NO_VALUE = set("f r b os path expanduser Path Dir pathlib process env environ shlex split str join args mode =".split())
TOKEN = re.compile(
    r"""(\"\"\"|'''|["'`])((?:\\.|(?!\1)[^\\])*)(?:\1|\\?\Z)|(?:qx|%x)[({]([^)}]*)|(?:#|(?<!\S)//)[^\n]*"""
    r"|(os\.remove\b|\w+|[()\[\];\n=,+/])",
    re.DOTALL,
)
STRING = '"'  # begins the tokens that are strings


def started_by_code(call: Call) -> Iterator[Call | Script]:
    language = call.name.rstrip("0123456789.")
    tokens = []
    for match in TOKEN.finditer(_code(call, language)):
        if match[3] or (match[1] == "`" and language in ("ruby", "perl", "php")):
            yield Script(match[3] or match[2], POSIX)
        elif match[1]:
            tokens.append(STRING + re.sub(r"[$#]?\{[^{}]+\}", UNKNOWN, unescape(match[2])))
        elif match[4]:
            tokens.append(match[4])
    variables: dict[str, list[str]] = {}
    for index, name in enumerate(tokens):
        if tokens[index + 1 : index + 2] == ["="]:
            variables[name] = _arguments(tokens[index + 2 : index + 100], variables)
        elif name in SHELLS_OUT and (words := _arguments(tokens[index + 1 : index + 100], variables)):
            yield Script(words[0], POSIX) if " " in words[0] else call.starts(words)
        elif name in ACTS_LIKE or name in PATH_METHODS:
            words = _file_operation(name, tokens[max(index - 9, 0) : index], tokens[index + 1 : index + 100], variables)
            yield from [call.starts(words)] * bool(words)


def _file_operation(name: str, before: list[str], after: list[str], variables: dict[str, list[str]]) -> list[str]:
    """Return the shell command that does the same, or none."""
    like, paths = ACTS_LIKE.get(name, ""), _arguments(after, variables)
    if name in PATH_METHODS and not (like and paths):  # Path("a").unlink(), or a variable that holds it
        receiver = before[-3:] if before[-4:-2] == ["Path", "("] else before[-1:]
        like, paths = PATH_METHODS[name], _arguments(receiver, variables)
    if name == "open" and "".join(paths[1:2])[:1] in ("w", "a"):
        like = "tee"
    elif like == "rm" and "recursive" in takewhile(lambda token: token not in ";\n", after):
        like = "rm -r"
    printed = any(token in PRINTS for token in takewhile(lambda token: token not in ";\n=", reversed(before)))
    return [*like.split(), "--", paths[0]] if paths and (like != "cat" or printed) else []


def _code(call: Call, language: str) -> str:
    flags = CODE_OPTIONS.get(language, "-e -p --eval --print")
    options = Options(call.args, f"{flags} {OTHER_VALUED}", stop_at_operand=True)
    code, operands = "\n".join(options.values(flags)), options.operands
    if operands[:1] == ["eval"]:  # deno
        return "".join(operands[1:2])
    if language in ("awk", "gawk") or code == "e":  # the latter is node -pe
        return "".join(operands[:1])
    return code or (call.stdin() if operands[:1] in ([], ["-"]) and not options.has("-m") else "")


def _arguments(tokens: list[str], variables: dict[str, list[str]]) -> list[str]:
    """Return the values of a call's first arguments, or none if the very first is computed."""
    found: list[str] = []
    depth, glue, joining = 0, None, 0  # glue: what ties the next value to the last; joining: the depth of a join()
    for token, following in zip(tokens, [*tokens[1:], ""]):
        depth += (token in "([") - (token in ")]")
        closes = token in ")]\n" and depth < 1 and following not in ("/", "+")
        if closes or token == ";" or (following == "=" and token not in NO_VALUE):
            break
        joining = depth + 1 if token == "join" else joining if depth >= joining else 0
        if token in "+/,":
            glue = {"+": "", "/": "/"}.get(token, "/" if joining else None)
        elif token not in "()[]\n" and (token not in NO_VALUE or (token in variables and following in ",)/+")):
            known = [PLACES[token]] if token in PLACES else [token[1:]] if token[0] == STRING else variables.get(token)
            if not (known or found):
                break
            if glue is not None and found:
                found[-1] += glue + " ".join(known or [UNKNOWN])
            else:
                found += known or [UNKNOWN]
    return [text[:10_000] for text in found[:100]]
