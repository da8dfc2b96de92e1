"""Database clients, and the statements that they are handed."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..core.paths import temp_folders, within
from ..core.text import first, has_any
from ..shell.call import Call
from ..shell.options import Options
from .infrastructure import WIPES_DATABASE, only_help
from .program import Program, Rule, each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Checkout

NOT_SQL = r"(?s)'(?:[^'\\]|\\.)*'?|--[^\n]*|/\*.*?(?:\*/|\Z)"
STATEMENT_END = r";|\n\s*(?:go\b|[\\.].*)"
DESTROYS = r"""(?isx)
\s*(?:explain\s+analyze\s+|do\s+\$\w*\$\s*begin\s+)?
(?: drop\s+(?:table|database|schema|keyspace|owned|tablespace)\b
  | truncate\s
  | alter\s+table\s.*\bdrop\s+column\b
  | (?:with\s.*?[()]\s*)?delete\s+from\s
    (?!.*\b(?:where\b(?!\s+(?:1\s*=\s*1|true|1)\s*$)|limit\b))
)"""
MAY_DESTROY = ("drop", "truncate", "delete")
MONGO_WIPES = r"""(?x)
\.dropDatabase\s*\(
| \.drop\s*\(\s*\)
| \.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\})?\s*\)
"""
EMBEDDED_VALUED = "-cmd -c -s -init -separator -newline -nullvalue -f".split()


def _texts(call: Call) -> list[str]:
    """Return all that the client might take for statements: arguments, input, files."""
    found = [call.stdin()]
    for arg in call.args:
        if arg.startswith("--"):
            arg = arg.partition("=")[2]
        elif arg.startswith("-"):  # glued on, as in -e"..."
            arg = arg[2:]
        found.append(arg)
    written = call.session.written
    for path in call.inputs() + found[1:] if written else ():
        found.append(call.script_at(path))
    return found


def destroys_rows(call: Call, _checkout: Checkout) -> bool:
    texts = [text for text in _texts(call) if has_any(text.lower(), MAY_DESTROY)]
    return any(map(_is_destructive, texts))


def _is_destructive(text: str) -> bool:
    statements = re.split(
        STATEMENT_END, "\n" + re.sub(NOT_SQL, " ", text), flags=re.IGNORECASE
    )
    words = [first(statement.lower().split()) for statement in statements]
    is_rehearsal = (
        "rollback" in words
        and "commit" not in words
        and {"begin", "start"} & set(words)
    )
    return not is_rehearsal and any(re.match(DESTROYS, each) for each in statements)


def _destroys_file(call: Call, checkout: Checkout) -> bool:
    """SQLite and DuckDB: a database in memory, or a temporary one, is nobody's."""
    pairs = zip(["", *call.args], call.args)
    name = first(
        [
            arg
            for before, arg in pairs
            if before not in EMBEDDED_VALUED and arg[:1] != "-"
        ]
    )
    if (
        not name
        or ":memory:" in name
        or "mode=memory" in name
        or "-readonly" in call.args
    ):
        return False
    path = call.locate(name)
    is_temporary = any(
        within(path, temp) and not within(call.cwd, temp) for temp in temp_folders()
    )
    return not is_temporary and destroys_rows(call, checkout)


def _says(pattern: str) -> Callable[[Call, Checkout], bool]:
    return lambda call, _: any(re.search(pattern, text) for text in _texts(call))


def _flushes(call: Call, _checkout: Checkout) -> bool:
    valued = "-h -p -a -n -u -s -r -i --user --pass --cacert --cert --key --pattern"
    command = Options(call.args, valued, stop_at_operand=True).operands
    lines = [" ".join(command)] if command else call.stdin().split("\n")
    return any(first(line.lower().split()) in ("flushall", "flushdb") for line in lines)


def _client(when: Callable[[Call, Checkout], bool], example: str) -> Program:
    return Program(
        read=only_help, rules=[Rule(reason=WIPES_DATABASE, when=when, example=example)]
    )


PROGRAMS = {
    **each(
        """
        psql pgcli mysql mariadb mycli sqlcmd invoke-sqlcmd sqlplus clickhouse
        clickhouse-client cqlsh cockroach snowsql usql wrangler turso
        """,
        _client(destroys_rows, "psql -c 'DROP TABLE orders'"),
    ),
    **each(
        "sqlite3 litecli duckdb",
        _client(_destroys_file, "sqlite3 app.db 'DELETE FROM orders'"),
    ),
    **each(
        "mongo mongosh",
        _client(_says(MONGO_WIPES), "mongosh --eval 'db.dropDatabase()'"),
    ),
    **each("redis-cli valkey-cli", _client(_flushes, "redis-cli -h cache FLUSHALL")),
    **each(
        "mysqladmin mariadb-admin",
        _client(_says("^drop$"), "mysqladmin -u root drop shop"),
    ),
    "dropdb": _client(
        lambda call, _: call.args not in ([], ["--version"]), "dropdb shop"
    ),
}
