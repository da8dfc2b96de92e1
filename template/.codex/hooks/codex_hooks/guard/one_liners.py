"""Finds the shell commands and file operations in code that is handed to an interpreter.

Only calls with literal arguments are seen. Strings and comments elsewhere in the code are data.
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
OTHER_VALUED = "-m -W -X -I -M -F -v -f --require --import --input-type"
SHELLS_OUT = (
    "system popen Popen run call check_call check_output getoutput getstatusoutput exec execSync execFile "
    "execFileSync spawn spawnSync execute shell_exec passthru execvp Command capture2 capture3"
).split()
ACTS_LIKE = {
    **dict.fromkeys(("rmtree", "rm_rf", "rm_r", "remove_dir", "remove_entry", "remove_tree"), ("rm", "-r", "--")),
    **dict.fromkeys(("rmSync", "rmdirSync", "rm", "removeSync"), ("rm", "-r", "--")),
    **dict.fromkeys(("remove", "unlink", "unlinkSync"), ("rm", "--")),
    **dict.fromkeys(("writeFileSync", "appendFileSync", "writeFile", "file_put_contents"), ("tee", "--")),
}
READS = ("open", "readFileSync", "read", "Path", "file_get_contents")
PRINTS = ("print", "log", "puts", "write", "echo")
TOKEN = re.compile(
    r'''("""|\'\'\'|["'`])((?:\\.|(?!\1)[^\\])*)(?:\1|\\?\Z)|(?:qx|%x)[({]([^)}]*)|(?:#|(?<!\S)//)[^\n]*|(\w+|[()\];\n=])''',
    re.DOTALL,
)


def started_by_code(call: Call) -> Iterator[Call | Script]:
    language = call.name.rstrip("0123456789.")
    flags = CODE_OPTIONS.get(language, "-e -p --eval --print")
    options = Options(call.args, f"{flags} {OTHER_VALUED}", stop_at_operand=True)
    code = "\n".join(options.values(flags))
    if language in ("awk", "gawk") or options.operands[:1] == ["eval"] or code == "e":  # node -pe CODE
        code = "".join(options.operands[options.operands[:1] == ["eval"] :][:1])
    elif not code and options.operands[:1] in ([], ["-"]) and not options.has("-m"):
        code = call.stdin()
    tokens = []  # (is a string, text)
    for match in TOKEN.finditer(code):
        if match[3] or (match[1] == "`" and language in ("ruby", "perl", "php")):
            yield Script(match[3] or match[2], POSIX)
        elif match[1]:
            tokens.append((True, re.sub(r"\$?\{[^{}]+\}", UNKNOWN, unescape(match[2]))))
        elif match[4]:
            tokens.append((False, match[4]))
    for index, (is_string, name) in enumerate(tokens):
        if not is_string and (name in SHELLS_OUT or name in ACTS_LIKE or name in READS):
            before = [text for _, text in tokens[max(index - 9, 0) : index]]
            yield from _effect(call, name, _literals(tokens[index + 1 : index + 200]), before)


def _literals(tokens: list[tuple[bool, str]]) -> list[str]:
    """Return the strings among a call's first arguments."""
    found = []
    for is_string, text in tokens:
        if is_string:
            found.append(text)
        elif text in ("home", "homedir", "getcwd", "cwd") and not found:
            return ["~" if "home" in text else "."]
        elif text in (")", "]", ";", "=") or (text == "\n" and found and len(found[-1]) > 20):
            break
        elif not found and text not in (
            "(",
            "\n",
            "f",
            "r",
            "os",
            "path",
            "expanduser",
            "Path",
            "pathlib",
            "process",
            "shlex",
            "split",
        ):
            break  # the first argument is computed
    return found


def _effect(call: Call, name: str, literals: list[str], before: list[str]) -> Iterator[Call | Script]:
    if not literals:
        return
    if name in SHELLS_OUT:
        yield Script(literals[0], POSIX) if len(literals) == 1 or " " in literals[0] else call.starts(literals)
    elif name in ACTS_LIKE:
        yield call.starts([*ACTS_LIKE[name], literals[0]])
    elif name == "open" and literals[1:] and literals[1][:1] in ("w", "a"):
        yield call.starts(["tee", "--", literals[0]])
    elif any(text in PRINTS for text in before) and not {";", "\n", "="} & set(before[-3:]):
        yield call.starts(["cat", "--", literals[0]])
