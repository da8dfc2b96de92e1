"""Replays seeded edits on projects with debt. The linter's own JSON says which of them added a problem."""

import json
import random
import re
from collections import Counter
from pathlib import Path

from support.tools import sh

from . import projects

EDITS = 150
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


def tally(problems, renamed):
    return Counter(
        (renamed.get(path, path), re.sub(r"\b\d+\b", "", message))
        for path, _, message in problems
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


def replay(name, repo, reference, language, seed):
    source, before, counts = random.Random(seed), reference(repo), Counter()
    debt = len(before)
    for number in range(EDITS):
        path, row, _ = source.choice(sorted(before))
        kind, new_path, text = edit(source, path, row, language, number)
        original = Path(path).read_bytes()
        repo.prompt()
        Path(path).unlink()
        blocked = bool(repo.write({new_path: text}).stop().block)
        after = reference(repo)
        harmful = bool(tally(after, {new_path: path}) - tally(before, {}))
        counts[harmful, blocked] += 1
        if harmful != blocked:
            print(
                f"<!-- {name} edit {number}, {kind}: {'missed' if harmful else 'blocked'} -->"
            )
        if blocked or harmful:
            Path(new_path).unlink()
            repo.write({path: original}).stop(retry=True)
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
        projects.mocha(scratch / "mocha", template),
        eslint,
        JAVASCRIPT,
        seed=2,
    )
