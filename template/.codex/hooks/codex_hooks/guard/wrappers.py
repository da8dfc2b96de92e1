"""Programs that run other programs, or run text."""

from __future__ import annotations

from itertools import takewhile

from .call import FD, UNKNOWN, Call, locate
from .options import Options
from .shell import CMD, POSIX, POWERSHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Wrapper -> (its options that take a value, how many operands come before the command)
WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -r -t -T -U --user --group --host --prompt --chdir --chroot --role --type", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C -S -P -a --unset --chdir --split-string --argv0", 0),
    **dict.fromkeys(("timeout", "gtimeout"), ("-s -k --signal --kill-after", 1)),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n --class --classdata", 0),
    "time": ("-f -o --format --output", 0),
    "stdbuf": ("-i -o -e --input --output --error", 0),
    "exec": ("-a", 0),
    "flock": ("-w -E --timeout --wait --conflict-exit-code", 1),
    "chrt": ("", 1),
    "taskset": ("", 1),
    "chroot": ("--userspec --groups", 1),
    "strace": ("-o -e -p -s -u -E -P", 0),
    "caffeinate": ("-t -w", 0),
    "xvfb-run": ("-n -s -f -e --server-args --server-num", 0),
    "wsl": ("-d -u --distribution --user --cd", 0),
    "dotenv": ("-e -f -v -c", 0),
    "npx": ("-p -c --package --call", 0),
    "npm exec": ("-p -c -w --package --call --workspace", 0),
    "uv run": ("-p --python --with --project --directory --package --extra --group --env-file", 0),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), ("-n -p --name --prefix --cwd", 0)),
    "direnv exec": ("", 1),
    **dict.fromkeys(
        (
            "command,builtin,nohup,setsid,busybox,toybox,unbuffer,chronic,noglob,nocorrect,pkexec,unshare,cross-env,"
            "shx,pnpx,bunx,uvx,call,pnpm exec,pnpm dlx,yarn exec,yarn dlx,poetry run,pipenv run,pdm run,pixi run,"
            "hatch run,bundle exec,mise exec,op run,doppler run,fakeroot"
        ).split(","),
        ("", 0),
    ),
}
MAX_USES = 20  # of {} in one word
SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh"}
INTERPRETERS = ("python py pypy node nodejs bun deno tsx ruby perl php awk gawk lua").split()
XARGS_VALUED = "-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --max-chars --jobs"
POWERSHELL_VALUED = ("executionpolicy ep windowstyle workingdirectory wd outputformat inputformat version").split()


class Script:
    """Text that a shell will run."""

    def __init__(self, text: str, dialect: str, args: list[str] | None = None, *, same_shell: bool = False) -> None:
        self.text, self.dialect, self.args, self.same_shell = text, dialect, args or [], same_shell


def started_by(call: Call, written: dict[str, Call]) -> Iterator[Call | Script]:
    """Yield what the call runs in turn. `written` has the files that earlier calls wrote."""
    name, args = call.name, call.args
    at = next((n for n, arg in enumerate(args) if arg[:1] != "-"), len(args))
    longer = " ".join([name, *args[at : at + 1]])
    if name in WRAPPERS or longer in WRAPPERS:
        yield from _wrapped(call, *((name, args) if name in WRAPPERS else (longer, args[at + 1 :])))
    elif longer in ("pnpm rimraf", "yarn rimraf"):
        yield call.starts(args[at:])
    elif name in SHELLS or name in ("source", "."):
        yield from _shell(call, written)
    elif name in ("eval", "invoke-expression", "iex", "trap"):
        words = [arg for arg in args if arg.lower() not in ("--", "-command")]
        text = " ".join(words[:1] if name == "trap" else words) or call.stdin()
        yield Script(text, call.dialect, same_shell=name != "trap")
    elif name == "watch":
        yield Script(" ".join(Options(args, "-n --interval", stop_at_operand=True).operands), POSIX)
    elif name == "ssh":
        words = Options(args, "-i -p -o -l -F -J -L -R -D -E -c -b", stop_at_operand=True).operands[1:]
        yield Script(" ".join(words) or call.stdin(), POSIX)
    elif name in ("su", "runuser", "script"):
        options = Options(args, "-c -u -s -g --command --user --shell --group")
        yield from (Script(text, POSIX) for text in options.values("-c --command") or [call.stdin()])
        yield from [call.starts(options.operands)] * options.has("-u")
    elif name in ("xargs", "parallel"):
        yield from _for_each_line(call)
    elif name == "find":
        yield from _find_actions(call)
    elif name in FD:
        yield from _fd_action(call)
    elif name in ("pwsh", "powershell", "cmd", "start", "start-process", "saps") or (name, call.dialect) == ("if", CMD):
        yield from _windows(call)
    elif name == "git":
        from .git_commands import started_by_git

        yield from started_by_git(call)
    elif name.rstrip("0123456789.") in INTERPRETERS:
        from .one_liners import started_by_code

        yield from started_by_code(call)
    elif written and call.words and (writer := written.pop(locate(call.words[0].removeprefix("./"), call), None)):
        yield Script("\n".join(writer.output()), call.dialect, call.words)


def _wrapped(call: Call, name: str, args: list[str]) -> Iterator[Call | Script]:
    valued, skip = WRAPPERS[name]
    options = Options(args, valued, stop_at_operand=True)
    words = options.operands[skip:]
    if name == "mise exec" and "--" in words:
        words = words[words.index("--") :]
    words = words[
        next((n for n, word in enumerate(words) if "=" not in word[1:] and word not in ("-", "--", "{")), len(words)) :
    ]
    texts = options.values("-S --split-string" if name == "env" else "-c --call" if "--call" in valued else "")
    if texts or (name == "flock" and words[:1] in (["-c"], ["--command"])):
        yield Script(" ".join([*texts, *words] if texts else words[1:]), POSIX)
    elif words and not (name == "command" and options.has("-v -V")):
        folders = options.values(f"--chdir --directory --cwd {'-C' * (name == 'env')} {'-D' * (name == 'sudo')}")
        yield call.starts(words, "".join(folders[-1:]))
    elif name == "sudo" and options.has("-s -i"):
        yield Script(call.stdin(), POSIX)


def _shell(call: Call, written: dict[str, Call]) -> Iterator[Call | Script]:
    if call.name == "." and call.dialect == POWERSHELL:
        yield call.starts(call.args)
        return
    args = [f"-{arg[1:]}" if arg[:1] == "+" else arg for arg in call.args]
    options = Options(args, "-o -O --rcfile --init-file", stop_at_operand=True)
    first = "".join(options.operands[:1])
    if options.has("-n"):  # only checks the syntax
        return
    if options.has("-c --command"):
        yield Script("".join(options.values("--command")) or first, POSIX, options.operands[1:])
    elif first in ("", "-", "/dev/stdin") or options.has("-s"):
        files = [written.get(locate(path, call)) for operator, path in call.redirects if operator == "<"]
        yield Script("\n".join(files[0].output()) if files and files[0] else call.stdin(), POSIX)
    elif writer := written.pop(locate(first.removeprefix("./"), call), None):
        yield Script("\n".join(writer.output()), POSIX, options.operands)
    elif " " in first:  # bash <(echo ...)
        yield Script(first, POSIX)


def _for_each_line(call: Call) -> Iterator[Call | Script]:
    options = Options(call.args, XARGS_VALUED, stop_at_operand=True)
    words, lines = options.operands, UNKNOWN if options.has("-a --arg-file") else call.stdin()
    items = lines.strip().split("\n") if options.has("-I -i --replace") or call.name == "parallel" else lines.split()
    if ":::" in words:
        words, items = words[: words.index(":::")], words[words.index(":::") + 1 :]
    words = words or ["{}"] * (call.name == "parallel")
    token = "".join(options.values("-I -J --replace")[-1:]) or "{}"
    if any(token in word for word in words):
        calls = ([word.replace(token, item, MAX_USES) for word in words] for item in items)
    else:
        calls = (words + items for _ in range(bool(words)))
    for each in calls:
        yield Script(" ".join(each), POSIX) if call.name == "parallel" else call.starts(each)


def _find_actions(call: Call) -> Iterator[Call]:
    found, rest = call.output(), iter(call.args)
    for arg in rest:
        if arg == "-delete":
            yield call.starts(["rm", "--", *found])
        elif arg in ("-exec", "-execdir", "-ok", "-okdir"):
            words = list(takewhile(lambda word: word not in (";", "+", "\\;"), rest))
            yield from _on_each(call, words, found)


def _fd_action(call: Call) -> Iterator[Call]:
    from .predict import split_fd

    words = [word.replace("{//}", UNKNOWN) for word in split_fd(call.args)[1]]  # the folder of a result
    if words:
        has_place = any(place in word for word in words for place in ("{}", "{/", "{.}", UNKNOWN))
        yield from _on_each(call, words if has_place else [*words, "{}"], call.output())


def _on_each(call: Call, words: list[str], paths: list[str]) -> Iterator[Call]:
    return (call.starts([word.replace("{}", path, MAX_USES) for word in words]) for path in paths)


def _windows(call: Call) -> Iterator[Call | Script]:
    name, args = call.name, call.args
    lower = [arg.lower() for arg in args]
    if name == "cmd":
        at = next((n for n, arg in enumerate(lower) if arg.lstrip("/")[:1] in ("c", "k") and arg[:1] == "/"), None)
        words = [] if at is None else [*filter(None, [args[at].lstrip("/")[1:]]), *args[at + 1 :]]
        line = words[0] if len(words) == 1 else " ".join(f'"{word}"' if " " in word else word for word in words)
        yield Script(call.stdin() if at is None else line, CMD)
    elif name == "if":  # if [/i] [not] (exist X | A==B | A op B) COMMAND
        words = args[next((n for n, arg in enumerate(lower) if arg not in ("/i", "not")), 0) :]
        yield call.starts(
            words[3 if words[1:2] in (["=="], ["equ"], ["neq"]) else 1 if "==" in "".join(words[:1]) else 2 :]
        )
    elif name in ("pwsh", "powershell"):
        yield _powershell(call)
    elif call.dialect == CMD:
        yield call.starts(args[next((n for n, arg in enumerate(args) if arg and arg[0] != "/"), len(args)) :])
    else:  # Start-Process
        valued = [n + 1 for n, arg in enumerate(lower) if arg in ("-verb", "-workingdirectory", "-windowstyle")]
        words = [arg for n, arg in enumerate(args) if n not in valued and not (arg[:1] == "-" and arg[1:2].isupper())]
        yield Script(" ".join([f'"{word}"' for word in words[:1]] + words[1:]), CMD)


def _powershell(call: Call) -> Script:
    rest = iter(call.args)
    for arg in rest:
        option = arg.lower().lstrip("-/") if arg[:1] in "-/" else None
        if option is None or (option and "command".startswith(option)):
            text = " ".join([arg, *rest] if option is None else rest)
            return Script(call.stdin() if text == "-" else text, POWERSHELL)
        if option and ("encodedcommand".startswith(option) or option == "ec"):
            from binascii import a2b_base64

            return Script(a2b_base64(next(rest, "") + "==").decode("utf-16-le", "replace"), POWERSHELL)
        if option and any(name.startswith(option) for name in POWERSHELL_VALUED):
            next(rest, "")
    return Script(call.stdin(), POWERSHELL)
