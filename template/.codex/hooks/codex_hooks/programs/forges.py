"""The command lines of GitHub and GitLab."""

from __future__ import annotations

import re

from ..shell.call import Call
from ..shell.options import Options
from .infrastructure import reason
from .program import Program, Rule, each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Checkout

VALUED = (
    "-R -X -H -f -F -t -b --repo --method --header --field --title --body --hostname"
)
READING = ("view", "list", "status", "diff", "checks")
REPOSITORY = reason(
    "repository-delete",
    "This deletes a repository, with its issues and pull requests.",
    "Archive it",
)


def _deletes_by_api(call: Call, _checkout: Checkout) -> bool:
    options = Options(call.args, VALUED)
    is_repository = re.fullmatch(r"/?repos/[^/]+/[^/]+/?", options.operands[-1])
    return bool(is_repository) and options.value("-X --method").upper() == "DELETE"


def _only_reads(call: Call) -> bool:
    return any(word in READING for word in call.args[1:2])


FORGE = Program(
    valued=VALUED,
    depth=2,
    is_plain=_only_reads,
    rules=[
        Rule(
            reason=REPOSITORY,
            words="repo delete",
            example="gh repo delete org/app --yes",
        ),
        Rule(
            reason=REPOSITORY,
            words="api",
            when=_deletes_by_api,
            example="gh api -X DELETE repos/org/app",
        ),
    ],
)
PROGRAMS = each("gh glab", FORGE)
