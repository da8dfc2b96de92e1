"""Which copy of the hooks answers, when many calls arrive at once."""

from concurrent.futures import ThreadPoolExecutor

from codex_hooks.core.project import Project
from codex_hooks.system import claims

EVENTS = [f"call {number}" for number in range(1000)]


def test_a_lone_copy_answers_every_event(repo):
    project = Project(str(repo.path / ".codex/hooks"))
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(claims.is_ours, [project] * len(EVENTS), EVENTS))
    assert answers.count(False) == 0


def test_of_two_copies_exactly_one_answers_each_event(repo):
    copies = [Project(str(repo.path / ".codex/hooks")) for _ in range(2)]
    copies[1].hooks_dir = "/plugin"
    with ThreadPoolExecutor(2) as pool:
        answers = [
            sum(pool.map(claims.is_ours, copies, [event] * 2)) for event in EVENTS
        ]
    assert set(answers) == {1}
