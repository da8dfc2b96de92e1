"""Reads a command line: every call that it would make, and the files each touches."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from ..core.access import DELETE, PRINT, TOUCH, UNKNOWN, WIPE, WRITE, Access, access
from ..core.globs import is_bare, is_wild, without_braces
from ..core.limits import Deadline
from ..core.records import Record
from ..core.text import first
from ..shell.call import Call, Script, is_cmdlet
from ..shell.scope import CHANGE_FOLDER
from ..shell.syntax import POWERSHELL
from ..shell.walk import Walker
from .index import STRANGER, look_up
from .program import SCREEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Touched

MAX_MATCHES = 1_000
# These write no file, and there is nothing else to know about them.
INERT = """
cd chdir pushd popd set-location sl push-location pop-location
test [ [[ true false :
fi done esac exit return break continue shift read unset wait sleep wc stat file du
df tree basename dirname readlink cmp id hostname printenv ps pgrep md5sum sha1sum
sha256sum shasum test-path measure-object format-table get-date
""".split()
MAY_FAIL = ("mktemp", *CHANGE_FOLDER)
DOTNET_DELETE = "io.directory]::delete"


class Action(Record):
    call: Call
    accesses: list[Access]


class Line(Record):
    actions: list[Action]
    mishaps: list[Action]  # the deletions as they are if a cd or a mktemp fails

    def accesses(self) -> list[Access]:
        return [each for action in self.actions for each in action.accesses]

    def opaque_in(self) -> list[str]:
        """Return the folders in which it runs something that can write anything."""
        return [each.call.cwd for each in self.actions if not _is_plain(each.call)]

    def stash_steps(self) -> list[str]:
        found = []
        for action in self.actions:
            stash_step = look_up(action.call.name).stash_step
            found.append(stash_step(action.call) if stash_step else "")
        return list(filter(None, found))


def calls(
    text: str, cwd: str, deadline: Deadline, *, on_bad_day: bool = False
) -> list[Call]:
    return Walker(deadline, _started_by, _output, on_bad_day=on_bad_day).read(text, cwd)


def read(text: str, cwd: str, deadline: Deadline) -> Line:
    actions = _actions(calls(text, cwd, deadline), deadline)
    line = Line(actions=actions, mishaps=[])
    may_fail = any(action.call.name in MAY_FAIL for action in actions)
    if not (may_fail and any(map(_is_deletion, line.accesses()))):
        return line
    unlucky = _actions(calls(text, cwd, deadline, on_bad_day=True), deadline)
    return line.but(mishaps=list(filter(_deletes_something, unlucky)))


def _actions(found: list[Call], deadline: Deadline) -> list[Action]:
    return [
        Action(call=call, accesses=list(_accesses(call, deadline))) for call in found
    ]


def _deletes_something(action: Action) -> bool:
    deletions = filter(_is_deletion, action.accesses)
    return any(map(_has_target, deletions))


def _is_deletion(each: Access) -> bool:
    return each.effect in (DELETE, WIPE)


def _has_target(each: Access) -> bool:
    if UNKNOWN in each.written:
        return False
    before_wildcard = each.path.partition("*")[0]
    return os.path.lexists(before_wildcard)


def _is_plain(call: Call) -> bool:
    is_plain = look_up(call.name).is_plain
    if is_plain:
        return is_plain(call)
    return call.name in ("", *INERT)


def _started_by(call: Call) -> Iterable[Call | Script]:
    program = look_up(call.name)
    if program.starts:
        return program.starts(call)
    if call.session.written and (text := call.script_at(first(call.words))):
        return [Script(text=text, dialect=call.dialect, args=call.words)]
    return []


def _output(call: Call) -> list[str]:
    program = look_up(call.name)
    if program.prints:
        return program.prints(call)
    if call.inner:
        return call.inner.output()
    if _is_list_of_strings(call):
        return call.words
    return [UNKNOWN]


def _is_list_of_strings(call: Call) -> bool:
    """In PowerShell, a pipeline can start with 'a', 'b'."""
    if call.dialect != POWERSHELL or call.source:
        return False
    if call.name in ("gc", "npm"):
        return False
    return bool(call.words) and not is_cmdlet(call.words[0])


def _accesses(call: Call, deadline: Deadline) -> Iterator[Access]:
    if call.is_remote:
        return  # its paths are not this machine's
    seen = set()
    for touched in _touched(call):
        deadline.check()
        effect, path = touched
        if not path or touched in seen or (effect == PRINT and not _is_shown(call)):
            continue
        seen.add(touched)
        for spelling in _spellings(path, call, expand_bare=effect == PRINT):
            deadline.check()
            is_new = effect == WRITE and os.path.normpath(spelling) == call.absent
            yield access(TOUCH if is_new else effect, spelling)


def _touched(call: Call) -> Iterator[Touched]:
    program = look_up(call.name)
    for path in call.outputs():
        yield WRITE, path
    if not call.name or _relays(call):
        for path in call.inputs():
            yield PRINT, path
    if "--help" in call.args[:2] or "/?" in call.args:
        return
    if program.touches:
        yield from program.touches(call)
    elif program is STRANGER:
        yield from _dotnet(first(call.words))


def _dotnet(word: str) -> Iterator[Touched]:
    """[IO.Directory]::Delete(PATH) is one word, with its first argument joined on."""
    at = word.lower().find(DOTNET_DELETE)
    if at >= 0:
        yield WIPE, word[at + len(DOTNET_DELETE) :]


def _relays(call: Call) -> bool:
    relays = look_up(call.name).relays
    return bool(relays and relays(call))


def _is_shown(call: Call) -> bool:
    """Tell whether its output reaches the model, and not a file or another program."""
    while not _is_redirected(call):
        if call.sink is None:
            return True
        if call.sink.inner is not call and not _relays(call.sink):
            return False
        call = call.sink
    return False


def _is_redirected(call: Call) -> bool:
    return any(
        ">" in operator and operator != "2>" and target not in SCREEN
        for operator, target in call.redirects
    )


def _spellings(path: str, call: Call, *, expand_bare: bool) -> Iterator[str]:
    """Yield the paths that braces stand for, each with the files that it matches.

    A bare wildcard is otherwise judged as its folder.
    """
    for choice in without_braces(path):
        pattern = call.locate(choice)
        yield pattern
        if not is_wild(pattern) or "**" in pattern:
            continue
        if expand_bare or not is_bare(os.path.basename(pattern)):
            from glob import iglob
            from itertools import islice

            yield from islice(iglob(pattern), MAX_MATCHES)
