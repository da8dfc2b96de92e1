"""The commands with which frameworks reset their databases."""

from __future__ import annotations

from collections.abc import Callable

from ..core.text import any_starts
from ..shell.call import Call
from .infrastructure import RESETS_DATABASE, WIPES_DATABASE
from .program import Program, Rule, each
from .sql import destroys_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Checkout

RAILS_TASKS = (
    "db:drop",
    "db:reset",
    "db:purge",
    "db:truncate_all",
    "db:schema:load",
    "db:structure:load",
    "db:migrate:reset",
    "db:seed:replant",
)


def _has_task(*tasks: str) -> Callable[[Call, Checkout], bool]:
    """Several tasks may be given, and each may name a database after a colon."""
    return lambda call, _: any_starts(call.args, tasks)


PRISMA = Program(
    valued="--schema --config --url",
    rules=[
        Rule(
            reason=RESETS_DATABASE,
            words="migrate reset",
            example="npx prisma migrate reset --force",
        ),
        Rule(
            reason=RESETS_DATABASE,
            words="db push",
            flags="--force-reset --accept-data-loss",
            example="pnpm prisma db push --force-reset",
        ),
        Rule(
            reason=WIPES_DATABASE,
            words="db execute",
            when=destroys_rows,
            example="echo 'TRUNCATE a' | prisma db execute --stdin",
        ),
    ],
)
DRIZZLE = Program(
    valued="--config",
    rules=[
        Rule(
            reason=RESETS_DATABASE,
            words="push",
            flags="--force",
            example="bunx drizzle-kit push --force",
        ),
        Rule(reason=RESETS_DATABASE, words="drop", example="drizzle-kit drop"),
    ],
)
RAILS = Program(
    rules=[
        Rule(
            reason=RESETS_DATABASE,
            when=_has_task(*RAILS_TASKS),
            unless="-T -D -n --tasks --dry-run",
            example="bin/rails db:drop db:create",
        ),
        Rule(
            reason=WIPES_DATABASE,
            words="db|dbconsole",
            when=destroys_rows,
            example="rails dbconsole <<< 'TRUNCATE a'",
        ),
    ],
)
ARTISAN = Program(
    valued="--env --database",
    rules=[
        Rule(
            reason=RESETS_DATABASE,
            words="migrate:fresh|migrate:reset|migrate:refresh|db:wipe",
            unless="--pretend",
            example="php artisan migrate:fresh --seed",
        ),
    ],
)
DJANGO = Program(
    valued="--settings --pythonpath --database",
    rules=[
        Rule(
            reason=RESETS_DATABASE,
            words="flush|reset_db|reset_schema",
            example="python manage.py flush --noinput",
        ),
        Rule(
            reason=RESETS_DATABASE,
            words="migrate * zero",
            unless="--plan --fake",
            example="django-admin migrate shop zero",
        ),
        Rule(
            reason=WIPES_DATABASE,
            words="dbshell",
            when=destroys_rows,
            example="./manage.py dbshell <<< 'TRUNCATE a'",
        ),
    ],
)
SUPABASE = Program(
    valued="--workdir --db-url --profile",
    rules=[
        Rule(
            reason=RESETS_DATABASE,
            words="db reset",
            example="supabase db reset --linked",
        ),
        Rule(
            reason=RESETS_DATABASE,
            words="projects delete",
            example="supabase projects delete abc",
        ),
        Rule(
            reason=RESETS_DATABASE,
            words="stop",
            flags="--no-backup",
            example="supabase stop --no-backup",
        ),
    ],
)
OTHERS = Program(
    rules=[
        Rule(
            reason=RESETS_DATABASE,
            when=_has_task("db:drop", "schema:drop", "ecto.drop", "ecto.reset"),
            example="npx sequelize db:drop",
        ),
    ],
)

PROGRAMS = {
    "prisma": PRISMA,
    "drizzle-kit": DRIZZLE,
    "artisan": ARTISAN,
    "supabase": SUPABASE,
    **each("rails rake", RAILS),
    **each("manage.py django-admin django", DJANGO),
    **each("sequelize sequelize-cli typeorm mix", OTHERS),
}
