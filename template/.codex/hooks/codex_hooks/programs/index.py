"""Which file knows which program. A file is imported only when a command names one."""

from __future__ import annotations

from functools import cache

from .program import Program

FAMILIES = {
    "git": "git",
    "text": """
        cat tac less more bat batcat nl od xxd hexdump strings base64 rev paste column
        diff comm sort uniq fold pr expand get-content gc type head tail cut tr
        where-object where ? select-object select sort-object out-string format-list
        grep egrep fgrep rg ag ack findstr select-string sls sed jq yq
    """,
    "builtins": """
        echo printf write-output write-host pwd get-location mktemp which realpath
        resolve-path get-item get-command date uname whoami seq join-path
    """,
    "files": """
        rm rmdir remove-item ri del erase rd cp install ln rsync scp copy-item cpi copy
        xcopy robocopy mv move-item mi move rename-item rni ren rename
    """,
    "writers": """
        tee sponge vi vim nvim nano ed ex dos2unix gzip chmod chown chgrp chattr setfacl
        mkdir md unlink shred touch truncate rimraf trash trash-put patch curl wget
        unzip tar dd apply_patch applypatch set-content add-content ac clear-content
        clc out-file tee-object new-item ni
    """,
    "search": "find fd fdfind get-childitem gci ls dir",
    "wrappers": """
        sudo doas env timeout gtimeout nice ionice time stdbuf exec flock chrt taskset
        chroot strace caffeinate xvfb-run wsl dotenv command builtin nohup setsid
        busybox toybox unbuffer chronic noglob nocorrect pkexec unshare cross-env shx
        call fakeroot npx pnpx bunx uvx npm pnpm yarn uv conda mamba micromamba direnv
        poetry pipenv pdm pixi hatch bundle mise op doppler pipx sail spring aws-vault
        make gmake gradle gradlew mvn mvnw
    """,
    "shells": """
        sh bash zsh dash ksh ash mksh fish csh tcsh source . eval invoke-expression iex
        trap watch ssh su runuser script xargs parallel
    """,
    "windows": "pwsh powershell cmd start start-process saps if",
    "interpreters": """
        python py pypy node nodejs bun deno tsx ruby perl php awk gawk lua
    """,
    "multiplexers": "tmux screen",
    "stacks": """
        terraform tofu terragrunt cdk aws-cdk cdktf
        serverless sst pulumi sam azd
    """,
    "cloud": """
        aws gcloud gsutil az bq eksctl remove-azresourcegroup remove-azvm
        remove-azsqldatabase remove-azstorageaccount
    """,
    "containers": "docker podman nerdctl docker-compose podman-compose kubectl oc helm",
    "forges": "gh glab",
    "keys": "openssl",
    "databases": """
        psql pgcli mysql mariadb mycli sqlcmd invoke-sqlcmd sqlplus clickhouse
        clickhouse-client cqlsh cockroach snowsql usql wrangler turso sqlite3 litecli
        duckdb mongo mongosh redis-cli valkey-cli mysqladmin mariadb-admin dropdb
    """,
    "frameworks": """
        prisma drizzle-kit artisan supabase rails rake manage.py django-admin django
        sequelize sequelize-cli typeorm mix
    """,
    "ours": "checks.py",
    # The escape is for k: a host's spelling checker would rewrite the name.
    "disks": "mkfs m\x6be2fs wipefs blkdiscard format format-volume clear-disk",
}
STRANGER = Program()


@cache
def look_up(name: str) -> Program:
    for candidate in (name, _stem(name)):
        for family, names in FAMILIES.items():
            if candidate in names and candidate in names.split():
                return programs_of(family)[candidate]
    return STRANGER


def programs_of(family: str) -> dict[str, Program]:
    module = __import__(family, globals(), None, ["PROGRAMS"], 1)
    programs: dict[str, Program] = module.PROGRAMS
    return programs


def _stem(name: str) -> str:
    """Return python for python3.12, and mkfs for mkfs.ext4."""
    return "mkfs" if name.startswith("mkfs.") else name.rstrip("0123456789.")
