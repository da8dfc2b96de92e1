"""Splits a command into steps, so that an old failure in one hides none of the rest."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator

from ..core.paths import WINDOWS
from ..core.records import Record
from ..core.text import first, has_any
from ..shell.call import program_name
from ..shell.parser import Parser
from ..shell.syntax import CMD, MARK, POSIX, Command
from .check import Step
from .folder import Folder
from .linters import index
from .linters.linter import Inner, KeepGoing

MAX_DEPTH = 12
# With one of these, the commands depend on each other in ways that we do not follow.
CONTROL = "if for while until case { function exit trap wait ! exec".split()
PREPARING = "cd pushd popd export source . unset umask ulimit test [".split()
CHATTER = ("echo", "printf", ":")
LAUNCHERS = """
npx bunx uvx pnpx cross-env env exec run dlx tool
npm pnpm yarn bun uv poetry pipenv pdm hatch
bundle python python3 py
""".split()
ASSIGNMENT = r"\w+="
FIXING = r"\s--(?:fix|write|apply|autocorrect)"
GIT_BOUND = ("pre-commit", "pre_commit", "prek", "lint-staged")  # blind to new files


class Context(Record):
    """What earlier commands have prepared."""

    folder: Folder
    prefix: tuple[str, ...] = ()
    is_lost: bool = False  # after a cd to a computed folder
    wrapper: str = ""  # runs a step's text, which replaces its {}
    depth: int = 0

    def entering(self, inner: Inner) -> Context:
        prefix = self.prefix + inner.prefix
        if inner.folder.path != self.folder.path:
            way = posixpath.relpath(_full(inner.folder), _full(self.folder))
            prefix += (f"cd {quoted(way)}",)
        return Context(
            folder=inner.folder,
            prefix=prefix,
            wrapper=inner.wrapper or self.wrapper,
            depth=self.depth + 1,
        )


class Piece(Record):
    text: str
    commands: list[Command]  # several for a pipeline, or for `a || b`
    is_optional: bool = False

    def words(self) -> list[str]:
        """Return its words, if it is one plain command."""
        command, *more = self.commands
        return [] if more or command.redirects else command.words


def split(command: str, folder: Folder) -> list[Step]:
    context = Context(folder=folder)
    steps = {step.key(): step for step in _steps(command, context)}
    return list(steps.values()) or [_whole(command, context)]


def quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"' if WINDOWS else shlex.quote(text)


def _full(folder: Folder) -> str:
    return folder.project.absolute(folder.path).replace("\\", "/")


def _steps(text: str, context: Context) -> Iterator[Step]:
    pieces = _pieces(text) if context.depth < MAX_DEPTH else None
    if pieces is None:
        yield _whole(text, context)
        return
    stops_at_errors = False
    for piece in pieces:
        name = first(piece.words())
        if name == "set" and not WINDOWS:
            stops_at_errors = True
        elif _prepares(piece):
            context = _after(piece, context)
        elif name not in CHATTER:
            is_optional = piece.is_optional and not stops_at_errors
            for step in _steps_of(piece, context):
                yield step.but(is_optional=step.is_optional or is_optional)


def _pieces(text: str) -> list[Piece] | None:
    """Return None for text that only a shell can follow."""
    parser = Parser(text, CMD if WINDOWS else POSIX, lambda: None)
    try:
        commands = parser.commands()
    except ValueError:
        return None
    if parser.has_heredoc or _is_tangled(text, commands):
        return None
    groups = list(_groups(commands))
    pieces = []
    for group in groups:
        is_last = group is groups[-1]
        stops_the_rest = group[-1].followed_by == "&&"
        piece = Piece(
            text=text[group[0].start : group[-1].end].strip(),
            commands=group,
            is_optional=not (is_last or stops_the_rest),
        )
        pieces.append(piece)
    return pieces


def _is_tangled(text: str, commands: list[Command]) -> bool:
    """Tell whether a command depends on how another one ends."""
    if "$?" in text:
        return True
    if any(map(_steers, commands)):
        return True
    return "pipefail" in text and any(each.piped for each in commands)


def _steers(command: Command) -> bool:
    is_in_background = command.followed_by == "&" and not WINDOWS
    return is_in_background or first(command.words) in CONTROL


def _groups(commands: list[Command]) -> Iterator[list[Command]]:
    """Split at ; and at &&, but keep together a list that has || in it."""
    for chain in _split(commands, ("&&", "||", "|", "|&")):
        if any(command.followed_by == "||" for command in chain):
            yield chain
        else:
            yield from _split(chain, ("|", "|&"))


def _split(
    commands: list[Command], joiners: tuple[str, ...]
) -> Iterator[list[Command]]:
    group = []
    for command in commands:
        group.append(command)
        if command.followed_by not in joiners or command is commands[-1]:
            yield group
            group = []


def _prepares(piece: Piece) -> bool:
    words = piece.commands[0].words
    if not words:
        return False
    only_assigns = all(map(re.compile(ASSIGNMENT).match, words))
    return only_assigns or words[0] in (*PREPARING, "set")


def _after(piece: Piece, context: Context) -> Context:
    is_list = len(piece.commands) > 1
    text = f"{{ {piece.text}; }}" if is_list and not WINDOWS else piece.text
    context = context.but(prefix=(*context.prefix, text))
    name, *args = piece.commands[0].words
    if name not in ("cd", "pushd", "popd"):
        return context
    if len(args) != 1 or MARK in args[0] or args[0].startswith(("~", "-", "/")):
        return context.but(is_lost=True)
    return context.but(folder=context.folder.child(args[0]))


def _steps_of(piece: Piece, context: Context) -> Iterator[Step]:
    command = piece.commands[0]
    is_subshell = len(piece.commands) == 1 and command.nested and not command.words
    if is_subshell and not command.redirects and piece.text.startswith("("):
        yield from _steps(piece.text[1:-1], context.but(depth=context.depth + 1))
        return
    inners = _inside(piece.words(), context)
    if inners is None:
        yield _leaf(piece, context)
        return
    for inner in inners:
        yield from _steps(inner.text, context.entering(inner))


def _inside(words: list[str], context: Context) -> list[Inner] | None:
    """Return what a script runner would run, if that can be read from its files."""
    if not words or context.is_lost or MARK in "".join(words):
        return None
    if first(words) in ("npx", "bunx"):
        words = words[1:]
    runner = index.runner_of(first(words))
    return runner.expand(words, context.folder) if runner and runner.expand else None


def _launched(words: list[str]) -> Iterator[list[str]]:
    """Yield the command, and what it is without each word such as `npx` or `A=1`."""
    for at, word in enumerate(words):
        name = program_name(word)
        yield [name, *words[at + 1 :]]
        if not (name in LAUNCHERS or word.startswith("-") or "=" in word):
            return


def _leaf(piece: Piece, context: Context) -> Step:
    step = _whole(piece.text, context)
    if len(piece.commands) > 1 or piece.commands[0].nested:
        return step
    for words in _launched(piece.commands[0].words):
        known = _as_checker(words, piece, context) or _as_runner(words, piece, context)
        if known:
            return known
    return step.but(wants_copy=_seems_to_fix(_with_script(piece, context.folder)))


def _with_script(piece: Piece, folder: Folder) -> str:
    """Return its text, and that of a script which it may start."""
    starters = piece.commands[0].words[:2]
    scripts = [folder.text(word) for word in starters if "." in word]
    return "\n".join([piece.text, *scripts])


def _as_checker(words: list[str], piece: Piece, context: Context) -> Step | None:
    checker = index.checker_of(words)
    if not checker:
        return None
    step = _whole(checker.checking(piece.text, words), context)
    is_redirected = bool(piece.commands[0].redirects)
    return step.but(
        is_harmless=checker.is_harmless(words) and not is_redirected,
        wants_copy=False,
        fails_if=checker.fails_if,
    )


def _as_runner(words: list[str], piece: Piece, context: Context) -> Step | None:
    runner = index.runner_of(words[0])
    if not (runner and runner.keep_going):
        return None
    going = runner.keep_going(words, context.folder)
    if not going:
        return None
    text = _with_flags(piece.text, words[0], going)
    return _whole(piece.text, context).but(
        line=_line(text, context),
        fails_if=going.fails_if,
        may_hide=going.may_hide,
        wants_copy=going.wants_copy or _seems_to_fix(f"{piece.text}\n{going.behind}"),
    )


def _with_flags(text: str, program: str, going: KeepGoing) -> str:
    if not going.flags:
        return text
    if going.after_program:
        return re.sub(
            rf"\b{re.escape(program)}\b\S*", rf"\g<0> {going.flags}", text, count=1
        )
    before, dashes, after = text.partition(" -- ")
    return f"{before} {going.flags}{dashes}{after}"


def _seems_to_fix(text: str) -> bool:
    """This only saves a run: a check that is refused a write gets a copy anyway."""
    return has_any(text, GIT_BOUND) or bool(re.search(FIXING, text))


def _whole(text: str, context: Context) -> Step:
    return Step(
        label=text,
        line=_line(text, context),
        folder=context.folder.path,
        may_hide="&&" in text,
        wants_copy=_seems_to_fix(text),
    )


def _line(text: str, context: Context) -> str:
    if context.wrapper:
        text = context.wrapper.replace("{}", quoted(text))
    elif context.prefix:
        text = f"({text})" if WINDOWS else f"({text}\n)"
    return " && ".join([*context.prefix, text])
