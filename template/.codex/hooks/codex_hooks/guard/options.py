"""Separates a command's options from its operands."""

from __future__ import annotations

# PowerShell parameters that take a value. Any unambiguous beginning of a name will do.
PARAMETERS = (
    "path literalpath lp pspath filepath destination filter include exclude value pattern encoding itemtype type "
    "name newname erroraction ea totalcount tail depth inputobject workingdirectory windowstyle verb childpath"
).split()


class Options:
    """Reads arguments as getopt and git do: clusters, --name=value, abbreviations and --no-name.

    `valued` lists the options that take a value, as in "-e --exclude".
    """

    def __init__(self, args: list[str], valued: str = "", *, stop_at_operand: bool = False) -> None:
        self.given: list[tuple[str, str]] = []  # (option, value)
        self.operands: list[str] = []
        self.dashes: int | None = None  # how many operands came before --
        takes_value, rest = valued.split(), iter(args)
        for arg in rest:
            if arg == "--":
                self.dashes = len(self.operands)
                self.operands += rest
            elif arg.startswith("--"):
                name, equals, value = arg.partition("=")
                wanted = not equals and any(option.startswith(name) for option in takes_value)
                self.given.append((name, next(rest, "") if wanted else value))
            elif arg.startswith("-") and len(arg) > 1:
                for index, letter in enumerate(arg[1:], 2):
                    wanted = f"-{letter}" in takes_value
                    self.given.append((f"-{letter}", arg[index:] or next(rest, "") if wanted else ""))
                    if wanted:
                        break
            else:
                self.operands += [arg, *rest] if stop_at_operand else [arg]

    def values(self, names: str) -> list[str]:
        """Return a value for each use of the options, as in "-n --dry-run", that no --no- form has cancelled."""
        wanted, found = names.split(), []
        for option, value in self.given:
            if option in wanted or (len(option) > 2 and any(name.startswith(option) for name in wanted)):
                found.append(value)
            elif option.startswith("--no-") and any(name.startswith(f"--{option[5:]}") for name in wanted):
                found.clear()
        return found

    def has(self, names: str) -> bool:
        return bool(self.values(names))


class WindowsOptions(Options):
    """Reads PowerShell's -Name as --name, and cmd's /s as /s."""

    def __init__(self, args: list[str], *, switches: bool) -> None:
        super().__init__([])
        rest = iter(args)
        for arg in rest:
            lower = arg.lower()
            if switches and arg[:1] == "/" and all(_is_switch(part) for part in lower[1:].split("/")):
                self.given += [(f"/{part}", "") for part in lower[1:].split("/")]
            elif arg[:1] == "-" and len(arg) > 1:
                name, colon, value = lower.lstrip("-").partition(":")
                if len(name) > 1 and "r" in name and not name.strip("rfvd") and name != "r":
                    name = "recurse"  # rm -rf, typed at PowerShell
                wanted = (
                    not colon
                    and len(name) > 1
                    and name not in ("fo", "file")
                    and any(p.startswith(name) for p in PARAMETERS)
                )
                if value != "false" and name:
                    self.given.append((f"--{name}", next(rest, "") if wanted else arg.partition(":")[2]))
            else:
                self.operands.append(arg)


def _is_switch(part: str) -> bool:
    return len(part.partition(":")[0].lstrip("-")) == 1 or part in ("mir", "purge", "move", "mov", "min", "wait")
