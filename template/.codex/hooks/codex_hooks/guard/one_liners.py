"""Finds the shell commands and file operations in code that is handed to an interpreter.

Only calls whose first argument is written out are seen. Other strings, and comments, are data.
"""

from __future__ import annotations

import re

from .call import UNKNOWN, Call
from .options import Options
from .shell import POSIX, unescape
from .wrappers import Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

CODE_OPTIONS = {"python": "-c", "py": "-c", "pypy": "-c", "php": "-r", "perl": "-e -E", "ruby": "-e", "lua": "-e"}
OTHER_VALUED = "-m -W -X -I -M -F -v -f -r --require --import --input-type"
SHELLS_OUT = (
    "system popen Popen run call check_call check_output getoutput getstatusoutput exec execSync execFile "
    "execFileSync spawn spawnSync execute shell_exec passthru execvp Command capture2 capture3"
).split()
ACTS_LIKE = {
    **dict.fromkeys("rmtree rm_rf rm_r remove_dir remove_tree rmSync rmdirSync rm removeSync".split(), "rm -r"),
    **dict.fromkeys("remove unlink unlinkSync".split(), "rm"),
    **dict.fromkeys("writeFileSync appendFileSync writeFile file_put_contents".split(), "tee"),
    **dict.fromkeys("open readFileSync read Path file_get_contents".split(), "cat"),
}
PRINTS = {"print", "log", "puts", "write", "echo"}
PLACES = {"home": "~", "homedir": "~", "getcwd": ".", "cwd": "."}
TRANSPARENT = "( [ , \n f r b os path expanduser Path pathlib process shlex split".split(" ")
TOKEN = re.compile(
    r"""(\"\"\"|'''|["'`])((?:\\.|(?!\1)[^\\])*)(?:\1|\\?\Z)|(?:qx|%x)[({]([^)}]*)|(?:#|(?<!\S)//)[^\n]*"""
    r"|(\w+|[()\[\];\n=,+])",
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
        elif name in ACTS_LIKE and (words := _arguments(tokens[index + 1 : index + 100], variables)):
            like = "tee" if name == "open" and "".join(words[1:2])[:1] in ("w", "a") else ACTS_LIKE[name]
            before = " ".join(tokens[max(index - 9, 0) : index]).replace("\n", ";").replace("=", ";")
            if like != "cat" or PRINTS.intersection(before.rpartition(";")[2].split()):
                yield call.starts([*like.split(), "--", words[0]])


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
    previous = ""
    for token, following in zip(tokens, [*tokens[1:], ""]):
        if token in (")", "]", ";", "=") or following == "=" or (token == "\n" and previous not in ("(", "[", ",")):
            break
        if token not in TRANSPARENT and token != "+":
            known = (
                [token[1:]]
                if token[0] == STRING
                else variables.get(token) or ([PLACES[token]] if token in PLACES else [])
            )
            if not known and not found:
                break
            if previous == "+" and found:
                found[-1] += " ".join(known) or UNKNOWN
            else:
                found += known or [UNKNOWN]
        previous = token if token not in ("\n", "f") else previous
    return [text[:10_000] for text in found[:100]]
