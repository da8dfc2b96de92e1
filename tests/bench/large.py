"""Ten times the usual input. Pairs of sizes show whether time grows in proportion."""

from support.repo import ALL_GUARDS

from . import projects
from .timing import FLOOR, compare, header, hook, job, shell_hook

SHELL_UNITS = {
    "a heredoc": ("cat > a <<EOF\n", "some $text here\n"),
    "commands": ("", "echo hello world; "),
    "paths": ("rm -f", " a/b/c.txt"),
}
TEXT_UNITS = {
    "prose": "The quick brown fox, at 12:00. ",
    "near misses": "sk- ey.ey-ghp_ ://a:@ secret 1Q~ 12345:A PRIVATE KEY ",
}


def main(scratch, template):
    repo = projects.synthetic(
        scratch / "small", template, 10, guards=ALL_GUARDS, hook_timeout=60
    )
    floor = {"floor": job(repo, FLOOR)}
    header()
    for size, label in ((100_000, "100 KB"), (1_000_000, "1 MB")):
        for name, (start, unit) in SHELL_UNITS.items():
            compare(
                f"PreToolUse, {label} of {name}",
                shell_hook(repo, start + unit * (size // len(unit))),
                floor,
                3,
            )
        patch = {"command": "*** Add File: a.txt\n" + "+some text\n" * (size // 11)}
        compare(
            f"PreToolUse, {label} patch",
            hook(repo, "PreToolUse", tool_name="apply_patch", tool_input=patch),
            floor,
            5,
        )
        for name, unit in TEXT_UNITS.items():
            compare(
                f"UserPromptSubmit, {label} of {name}",
                hook(repo, "UserPromptSubmit", prompt=unit * (size // len(unit))),
                floor,
                5,
            )

    repo.stop()
    repo.commit(
        {
            f"debt{n}.py": "".join(f"x = name{m}\n" for m in range(100))
            for n in range(100)
        }
    ).turn({})
    edit = job(
        repo,
        repo.handler("Stop")["command"],
        repo.payload("Stop"),
        before=lambda: repo.edit({"debt0.py": repo.read("debt0.py") + "# note\n"}),
    )
    compare(
        "Stop, 10,000 diagnostics",
        edit,
        {"the lint alone": job(repo, "ruff check --output-format concise .")},
        5,
    )
    assert repo.log()[-1]["detail"] == "lint failed"

    rules = [
        {
            "on": on,
            "match": f"tool{n}/*.gen" if on == "path" else f"tool{n} run",
            "do": "deny",
        }
        for n in range(250)
        for on in ("command", "path")
    ]
    repo.write({".codex/checks.json": {"rules": rules}})
    compare(
        "PreToolUse, 500 team rules",
        shell_hook(repo, "git status > out.txt"),
        floor,
        11,
    )

    big = projects.synthetic(scratch / "big", template, 50_000)
    for label in ("50,000 files", "and 20,000 untracked"):
        status = {
            "floor + `git status -uall`": job(
                big, f"{FLOOR}; git status -uall --porcelain"
            )
        }
        compare(f"SessionStart, {label}", hook(big, "SessionStart"), status, 5)
        compare(
            f"UserPromptSubmit, {label}",
            hook(big, "UserPromptSubmit", prompt="go", before=big.stop),
            status,
            5,
        )
        compare(f"Stop, nothing changed, {label}", hook(big, "Stop"), status, 5)
        big.write({f"new/p{n // 100}/{n}.txt": str(n) for n in range(20_000)})
