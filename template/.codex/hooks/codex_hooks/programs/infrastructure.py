"""What the families of the infrastructure guard share."""

from __future__ import annotations

from collections.abc import Callable

from ..core.reasons import ASK, Reason
from ..shell.call import Call
from ..shell.options import Options


def reason(name: str, why: str, safer: str) -> Reason:
    return Reason(
        id=name, why=why, instead=f"{safer}, or {ASK}.", guard="infrastructure"
    )


DESTROYS_STACK = reason(
    "infrastructure-destroy",
    "This destroys a whole stack of infrastructure, with its data.",
    "Show the plan or a preview",
)
DELETES_BUCKET = reason(
    "cloud-bucket",
    "This empties or removes a storage bucket, for good.",
    "Delete single objects by name",
)
DELETES_RESOURCE = reason(
    "cloud-resource",
    "This deletes a database, machine, cluster, stack or project, with its data.",
    "List or describe it",
)
WIPES_DATABASE = reason(
    "database-wipe",
    "This drops or empties a database or a table.",
    "Give DELETE a WHERE, write a migration",
)
RESETS_DATABASE = reason(
    "database-reset",
    "This resets the database, and every row in it is lost.",
    "Apply or add a migration",
)


def only_help(call: Call) -> Options:
    """For a program whose rules read its arguments themselves."""
    return Options(["--help"] if "--help" in call.args else [])


def without(*groups: str, valued: str) -> Callable[[Call], Options]:
    """Read options, leaving out words that only choose a release track."""

    def read(call: Call) -> Options:
        args = [arg for arg in call.args if arg not in groups]
        return Options(["--help"] if args[-1:] == ["help"] else args, valued)

    return read
