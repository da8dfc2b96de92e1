"""Programs that run the command in their arguments."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile

from ..core.records import Record
from ..core.text import first
from ..shell.call import Call, Script
from ..shell.options import Options
from .program import Program, each, has_inner


class Wrapper(Record):
    valued: str = ""
    skip: int = 0  # operands before the command
    folder: str = ""  # options that give the command's folder
    script: str = ""  # options that give the command as text
    shell: str = ""  # options that start a shell when there is no command
    unless: str = ""  # options with which nothing is run

    def run(self, call: Call, args: list[str]) -> Iterator[Call | Script]:
        valued = f"{self.valued} {self.folder} {self.script}"
        options = Options(args, valued, stop_at_operand=True)
        words = list(dropwhile(_is_setting, options.operands[self.skip :]))
        if texts := options.values(self.script):
            yield Script(text=" ".join([*texts, *words]))
        elif first(words) in self.script.split():  # flock FILE -c TEXT
            yield Script(text=" ".join(words[1:]))
        elif words and not options.has(self.unless):
            yield call.starts(words, options.value(self.folder))
        elif options.has(self.shell):
            yield Script(text=call.stdin())


def _is_setting(word: str) -> bool:
    return "=" in word[1:] or word in ("-", "--", "{")


def _wraps(wrapper: Wrapper) -> Program:
    return Program(starts=lambda call: wrapper.run(call, call.args), is_plain=has_inner)


def _runner(valued: str = "", tools: str = "", **subcommands: Wrapper) -> Program:
    """Describe a program whose subcommands wrap. `tools` it runs by name alone."""

    def starts(call: Call) -> Iterator[Call | Script]:
        words = Options(call.args, valued, stop_at_operand=True).operands
        if wrapper := subcommands.get(first(words)):
            yield from wrapper.run(call, words[1:])
        elif first(words) in tools.split():
            yield call.starts(words)

    return Program(valued=valued, starts=starts)


def _aws_vault(call: Call) -> Iterator[Call | Script]:
    if first(call.args) == "exec" and "--" in call.args:
        yield call.starts(call.args[call.args.index("--") + 1 :])


def _mise(call: Call) -> Iterator[Call | Script]:
    if first(call.args) == "exec":
        start = call.args.index("--") if "--" in call.args else 1
        yield from PLAIN.run(call, call.args[start:])


# Package managers run these by name, where no script has it.
TOOLS = """
    rimraf prisma drizzle-kit supabase cdk cdktf
    serverless sst sequelize typeorm wrangler
"""
PUBLISHING = "--registry --tag --access --otp --scope --userconfig --cache --loglevel"
PLAIN = Wrapper()
NPX = Wrapper(valued="-p -w --package --workspace", script="-c --call")
CONDA = Wrapper(valued="-n -p --name --prefix", folder="--cwd")
UV = Wrapper(
    valued="-p --python --with --project --package --extra --group --env-file",
    folder="--directory",
)
SUDO = Wrapper(
    valued="""
        -u -g -h -p -C -R -r -t -T -U --user --group --host --prompt --chroot --role
        --type
    """,
    folder="-D --chdir",
    shell="-s -i",
)
ENV = Wrapper(
    valued="-u -P -a --unset --argv0", folder="-C --chdir", script="-S --split-string"
)
FLOCK = Wrapper(
    valued="-w -E --timeout --wait --conflict-exit-code", skip=1, script="-c --command"
)
TIMEOUT = Wrapper(valued="-s -k --signal --kill-after", skip=1)

PROGRAMS = {
    **each(
        """
        builtin nohup setsid busybox toybox unbuffer chronic noglob nocorrect pkexec
        unshare cross-env shx call fakeroot
        """,
        _wraps(PLAIN),
    ),
    **each("timeout gtimeout", _wraps(TIMEOUT)),
    **each("chrt taskset", _wraps(Wrapper(skip=1))),
    "sudo": _wraps(SUDO),
    "env": _wraps(ENV),
    "flock": _wraps(FLOCK),
    "command": _wraps(Wrapper(unless="-v -V")),
    "doas": _wraps(Wrapper(valued="-u -C")),
    "nice": _wraps(Wrapper(valued="-n --adjustment")),
    "ionice": _wraps(Wrapper(valued="-c -n --class --classdata")),
    "time": _wraps(Wrapper(valued="-f -o --format --output")),
    "stdbuf": _wraps(Wrapper(valued="-i -o -e --input --output --error")),
    "exec": _wraps(Wrapper(valued="-a")),
    "chroot": _wraps(Wrapper(valued="--userspec --groups", skip=1)),
    "strace": _wraps(Wrapper(valued="-o -e -p -s -u -E -P")),
    "caffeinate": _wraps(Wrapper(valued="-t -w")),
    "xvfb-run": _wraps(Wrapper(valued="-n -s -f -e --server-args --server-num")),
    "wsl": _wraps(Wrapper(valued="-d -u --distribution --user --cd")),
    "dotenv": _wraps(Wrapper(valued="-e -f -v -c")),
    "npx": _wraps(NPX),
    "npm": _runner(f"-w --prefix --workspace {PUBLISHING}", exec=NPX, x=NPX),
    **each(
        "pnpm yarn",
        _runner(
            f"-C -F --dir --filter --cwd --reporter {PUBLISHING}",
            TOOLS,
            exec=PLAIN,
            dlx=NPX,
            run=PLAIN,
            workspace=Wrapper(skip=1),
        ),
    ),
    **each(
        "bunx uvx pnpx", _wraps(Wrapper(valued="-p --package --from --with --python"))
    ),
    **each("sail spring", _wraps(PLAIN)),
    "aws-vault": Program(starts=_aws_vault),
    **each("conda mamba micromamba", _runner(run=CONDA)),
    **each("poetry pipenv pdm pixi hatch op doppler pipx", _runner(run=PLAIN)),
    "uv": _runner("--directory --project", run=UV),
    # Each operand is a target, so a team's rule finds its word wherever it stands.
    **each("make gmake", Program(valued="-C -f -I --directory --file", depth=0)),
    **each("gradle gradlew", Program(valued="-p -x --exclude-task", depth=0)),
    **each("mvn mvnw", Program(valued="-f -s -P --file --settings", depth=0)),
    "bundle": _runner(exec=PLAIN),
    "direnv": _runner(exec=Wrapper(skip=1)),
    "mise": Program(starts=_mise),
}
