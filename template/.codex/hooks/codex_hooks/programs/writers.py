"""Programs that change the files that they are given."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from ..core.access import DELETE, PRINT, TOUCH, WIPE, WRITE, in_patch
from ..core.text import first
from ..shell.call import Call
from ..shell.options import Options, WindowsOptions
from .program import PATH_PARAMETERS, Program, always, each, in_diff, passed_on, plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.access import Effect
    from .program import Touched


def _on_operands(
    effect: Effect, valued: str = ""
) -> Callable[[Call], Iterator[Touched]]:
    def touches(call: Call) -> Iterator[Touched]:
        for path in Options(call.args, valued).operands:
            yield effect, path

    return touches


def _writes_to(options: str) -> Callable[[Call], Iterator[Touched]]:
    def touches(call: Call) -> Iterator[Touched]:
        for path in Options(call.args, options).values(options):
            yield WRITE, path

    return touches


def _content(call: Call) -> Iterator[Touched]:
    options = WindowsOptions(call.args)
    for path in options.values(PATH_PARAMETERS) or options.operands[:1] or ["."]:
        yield WRITE, os.path.join(path, *options.values("--name"))


def _codex_patch(call: Call) -> Iterator[Touched]:
    return in_patch(first(call.args) or call.stdin())


def _patch(call: Call) -> Iterator[Touched]:
    yield from _on_operands(WRITE, "-i -p -d --input")(call)
    yield from in_diff(call.stdin())


def _dd(call: Call) -> Iterator[Touched]:
    settings = dict(arg.partition("=")[::2] for arg in call.args)
    if "of" in settings:
        yield WRITE, settings["of"]
    elif "if" in settings:
        yield PRINT, settings["if"]


def _tar(call: Call) -> Iterator[Touched]:
    mode = first(call.args)
    if not mode.startswith("-"):  # tar xf is tar -xf
        mode = f"-{mode}"
    options = Options([mode, *call.args[1:]], "-C -f --directory --file")
    if options.has("-x --extract"):
        for path in options.values("-C --directory"):
            yield TOUCH, path


SEEN_WHOLE = {
    **each(
        "sponge vi vim nvim nano ed ex dos2unix gzip",
        Program(touches=_on_operands(WRITE, "-c")),
    ),
    **each(
        "chmod chown chgrp chattr setfacl mkdir md",
        Program(touches=_on_operands(TOUCH, "-m")),
    ),
    **each("unlink shred", Program(touches=_on_operands(DELETE, "-n -s"))),
    **each("rimraf trash trash-put", Program(touches=_on_operands(WIPE))),
    **each("apply_patch applypatch", Program(touches=_codex_patch)),
    **each(
        "set-content add-content ac clear-content clc out-file tee-object new-item ni",
        Program(touches=_content),
    ),
    "tee": Program(touches=_on_operands(WRITE), prints=passed_on, relays=always),
    "touch": Program(touches=_on_operands(TOUCH, "-r -d -t --reference --date")),
    "truncate": Program(touches=_on_operands(WRITE, "-s -r --size --reference")),
}
PROGRAMS = {
    **plain(SEEN_WHOLE),
    "patch": Program(touches=_patch),
    "curl": Program(touches=_writes_to("-o --output")),
    "wget": Program(touches=_writes_to("-O -P --output-document")),
    "unzip": Program(touches=_writes_to("-d")),
    "tar": Program(touches=_tar),
    "dd": Program(touches=_dd),
}
