"""Replays seeded edits on projects with debt. The linter's own JSON says which of them added a problem."""

import json
import random
import re
import time
from collections import Counter
from pathlib import Path

from support.tools import sh

from . import projects

EDITS = 100
PYTHON = {
    "comment": "# note",
    "clean": "\n\ndef added_{n}(a):\n    return a\n",
    "harm": ["import wave", "print(missing)", "assert 1 == None"],
}
JAVASCRIPT = {
    "comment": "// note",
    "clean": "\nexports.added{n} = (a) => a;\n",
    "harm": ["debugger;", "missing();", "exports.b = 1 == 2;"],
}


def ruff(repo):
    found = json.loads(
        sh("ruff check --output-format json .", cwd=repo.path, check=False).stdout
    )
    return [
        (item["filename"], item["location"]["row"], f"{item['code']} {item['message']}")
        for item in found
    ]


def eslint(repo):
    found = json.loads(sh("eslint -f json .", cwd=repo.path, check=False).stdout)
    return [
        (file["filePath"], item["line"], f"{item['ruleId']} {item['message']}")
        for file in found
        for item in file["messages"]
    ]


def gist(message):
    """Drop numbers, and what follows the code of a rule that quotes the source."""
    return re.sub(r"\b\d+\b|(?<=^SIM\d{3}).*", "", message)


def tally(problems, renamed):
    return Counter(
        (renamed.get(path, path), gist(message)) for path, _, message in problems
    )


def edit(source, path, row, language, number):
    """Return (the kind of edit, the new path, the new text). `row` has an old problem."""
    lines = Path(path).read_text(encoding="utf-8").split("\n")
    anywhere, at, comment = source.randrange(len(lines)), row - 1, language["comment"]
    word = source.choice(re.findall(r"\b[a-z]{5,}\b", lines[at]) or ["absent"])
    edits = {
        "shift lines": [
            *lines[:anywhere],
            *[comment] * source.randint(1, 9),
            *lines[anywhere:],
        ],
        "add clean code": [*lines, language["clean"].format(n=number)],
        "edit an offending line": [
            *lines[:at],
            f"{lines[at]}  {comment}",
            *lines[at + 1 :],
        ],
        "surround an offending line": [
            *lines[:at],
            comment,
            f"{lines[at]}  {comment}",
            comment,
            *lines[at + 1 :],
        ],
        "delete an offending line": lines[:at] + lines[at + 1 :],
        "rename a word": [re.sub(rf"\b{word}\b", f"{word}s", line) for line in lines],
        "rename the file": [comment, *lines],
        "repeat an offending line": lines[: at + 1] + lines[at:],
        "delete any line": lines[:anywhere] + lines[anywhere + 1 :],
        "add an error": [*lines, source.choice(language["harm"]), ""],
    }
    kind = source.choice(list(edits))
    return (
        kind,
        str(Path(path).with_stem(f"moved{number}"))
        if kind == "rename the file"
        else path,
        "\n".join(edits[kind]),
    )


def save_elsewhere(repo, spare, language):
    """The developer saves a half-typed file while Codex works."""
    repo.save({spare: language["harm"][0] + "\n(\n"})


def move_head(repo, spare, _language):
    repo.run(f"git add -A && git commit -qm work && git switch -qc b{time.time_ns()}")
    repo.run("git switch -q - && git merge -q -")


def no_disturbance(_repo, _spare, _language):
    pass


# What happens after the edit, and whether a baseline was finished before it
CONDITIONS = {
    "plain": (no_disturbance, True),
    "a concurrent save": (save_elsewhere, True),
    "git operations": (move_head, True),
    "a lint slower than the model": (no_disturbance, False),
}


def replay(name, repo, reference, language, seed):
    source, before, counts = random.Random(seed), reference(repo), Counter()
    debt = len(before)
    for number in range(EDITS):
        path, row, _ = source.choice(sorted(before))
        kind, new_path, text = edit(source, path, row, language, number)
        original = Path(path).read_bytes()
        condition = list(CONDITIONS)[number % len(CONDITIONS)]
        disturb, has_baseline = CONDITIONS[condition]
        spare = Path(path).with_stem("scratch")
        if not has_baseline:  # a save since the last result
            repo.append(path, language["comment"] + "\n")
        repo.prompt(baseline=has_baseline)
        repo.edit({path: None, new_path: text})
        disturb(repo, spare, language)
        blocked = bool(repo.stop().block)
        spare.unlink(missing_ok=True)
        after = reference(repo)
        harmful = bool(tally(after, {new_path: path}) - tally(before, {}))
        counts[harmful, blocked] += 1
        if harmful != blocked:
            print(
                f"<!-- {name} edit {number}, {kind}, {condition}: {'missed' if harmful else 'blocked'} -->"
            )
        if blocked or harmful:
            repo.edit({new_path: None, path: original}).stop(retry=True)
        else:
            before = after
    harmful, harmless = (
        counts[kind, True] + counts[kind, False] for kind in (True, False)
    )
    print(
        f"| {name} | {debt} | {counts[True, False]} of {harmful} | {counts[False, True]} of {harmless} |",
        flush=True,
    )


def main(scratch, template):
    print(
        "| Project | Old problems | Harmful edits missed | Harmless edits blocked |\n|---|--:|--:|--:|"
    )
    replay(
        "paramiko 3.5.0, ruff",
        projects.paramiko(scratch / "paramiko", template),
        ruff,
        PYTHON,
        seed=1,
    )
    replay(
        "mocha 10.8.2, ESLint",
        projects.mocha(scratch / "mocha", template, lint="npm"),
        eslint,
        JAVASCRIPT,
        seed=2,
    )
