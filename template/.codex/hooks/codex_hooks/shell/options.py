"""Separates a command's options from its operands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..core.text import any_starts

# PowerShell parameters that take a value. Any unambiguous start of a name will do.
PARAMETERS = """
path literalpath lp pspath filepath destination filter include exclude value pattern
encoding itemtype type name newname erroraction ea totalcount tail depth inputobject
workingdirectory windowstyle verb childpath
"""
SWITCH_PARAMETERS = ("force"[:2], "file")  # these only look like the start of one
LONG_SWITCHES = ("mir", "purge", "move", "mov", "min", "wait")


class Options:
    """Reads arguments as getopt and git do: clusters, --a=b, abbreviations, --no-a.

    `valued` lists the options that take a value, as in "-e --exclude".
    """

    def __init__(
        self, args: Sequence[str], valued: str = "", *, stop_at_operand: bool = False
    ) -> None:
        self.given: list[tuple[str, str]] = []  # (option, value)
        self.operands: list[str] = []
        self.dashes: int | None = None  # how many operands came before --
        self._valued = valued.split()
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                self.dashes = len(self.operands)
                self.operands += rest
            elif arg.startswith("--"):
                self._long(arg, rest)
            elif is_option(arg):
                self._cluster(arg, rest)
            else:
                self.operands.append(arg)
                if stop_at_operand:
                    self.operands += rest

    def _long(self, arg: str, rest: Iterator[str]) -> None:
        name, equals, value = arg.partition("=")
        if not equals and _abbreviates(name, self._valued):
            value = next(rest, "")
        self.given.append((name, value))

    def _cluster(self, arg: str, rest: Iterator[str]) -> None:
        for end, letter in enumerate(arg[1:], 2):
            option = f"-{letter}"
            if option in self._valued:
                self.given.append((option, arg[end:] or next(rest, "")))
                return
            self.given.append((option, ""))

    def values(self, names: str) -> list[str]:
        """Return a value for each use of the options that no --no- form cancels."""
        wanted = names.split()
        found = []
        for option, value in self.given:
            if option in wanted or (len(option) > 2 and _abbreviates(option, wanted)):
                found.append(value)
            elif option.startswith("--no-") and _abbreviates(_plain(option), wanted):
                found.clear()
        return found

    def value(self, names: str) -> str:
        """Return the last value given, or ""."""
        found = self.values(names)
        return found[-1] if found else ""

    def has(self, names: str) -> bool:
        return bool(self.values(names))


class WindowsOptions(Options):
    """Reads PowerShell's -Name as --name, and (with `switches`) cmd's /s as /s."""

    def __init__(self, args: Sequence[str], *, switches: bool = False) -> None:
        super().__init__([])
        rest = iter(args)
        for arg in rest:
            parts = arg[1:].lower().split("/")
            if switches and arg.startswith("/") and all(map(_is_switch, parts)):
                self.given += [(f"/{part}", "") for part in parts]
            elif is_option(arg):
                self._parameter(arg, rest)
            else:
                self.operands.append(arg)

    def _parameter(self, arg: str, rest: Iterator[str]) -> None:
        name, colon, value = arg.lstrip("-").partition(":")
        name = name.lower()
        if not name or value.lower() == "false":
            return
        if len(name) > 1 and "r" in name and not name.strip("rfvd"):
            name = "recurse"  # rm -rf, typed at PowerShell
        may_take_value = len(name) > 1 and name not in SWITCH_PARAMETERS
        if not colon and may_take_value and _abbreviates(name, PARAMETERS.split()):
            value = next(rest, "")
        self.given.append((f"--{name}", value))


def is_option(arg: str) -> bool:
    return arg.startswith("-") and len(arg) > 1


def _plain(negated: str) -> str:
    return negated.replace("no-", "", 1)


def _abbreviates(given: str, names: list[str]) -> bool:
    return any_starts(names, given)


def _is_switch(part: str) -> bool:
    return len(part.partition(":")[0].lstrip("-")) == 1 or part in LONG_SWITCHES
