"""Database clients."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..core.paths import temp_folders, within
from ..core.text import first
from ..shell.call import Call
from ..shell.options import Options
from .infrastructure import WIPES_DATABASE, only_help
from .program import Program, Rule, each
from .sql import destroys_rows, texts_given

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Checkout

MONGO_WIPES = r"""(?x)
\.dropDatabase\s*\(
| \.drop\s*\(\s*\)
| \.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\})?\s*\)
"""
EMBEDDED_VALUED = """
-cmd -c -s -init -separator -newline -nullvalue -f -vfs -mmap -maxsize -nonce -escape
-screenwidth -storage-version
""".split()
REDIS_VALUED = """
-h -p -a -n -u -s -r -i -t -d -D --user --pass --cacert --cacertdir --cert --key --sni
--name --pattern --count --show-pushes
"""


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
    return lambda call, _: any(re.search(pattern, text) for text in texts_given(call))


def _flushes(call: Call, _checkout: Checkout) -> bool:
    command = Options(call.args, REDIS_VALUED, stop_at_operand=True).operands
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
    "dropdb": _client(lambda call, _: bool(Options(call.args).operands), "dropdb shop"),
}
