"""Rules match as they are meant."""

import pytest

from codex_hooks.core.limits import Deadline
from codex_hooks.guard.matching import leads, matches
from codex_hooks.programs import reading

# pattern | a command that it matches | one that it does not
TABLE = """
git commit --no-verify | git commit -m x --no-verify | git commit -m --no-verify
git commit --no-verify | git -C a commit -nm x | git commit -m x
git push origin main | git push -u origin main | git push origin topic
git push | git --no-pager push | git stash push
git push --force | git push origin main -f | git push --force-with-lease
git --no-pager | git --no-pager log | git log
aws s3 rb | aws --region eu-west-1 s3 rb s3://b | aws s3 ls rb
docker compose down | docker compose -f a.yml down | docker compose exec web down
kubectl --context prod delete | kubectl delete pod a --context=prod | kubectl --context dev delete pod a
terraform apply -auto-approve | terraform -chdir=a apply -var x=1 -auto-approve | terraform apply
npm publish | npm --registry x publish | npm --silent run publish
npm publish | npm --tag next --access public publish | npm --tag next view publish
pnpm publish | pnpm --tag next publish | pnpm run publish
make deploy | make -j4 build deploy | make -C deploy build
npm install lodash | npm install -D react lodash | npm install react
rm -rf | rm -f -r a | rm -f a
deploy --env prod | deploy -v --env=prod | deploy --env dev
fly deploy | fly --app shop deploy | fly status deploy
""".strip().splitlines()


def call(command):
    return reading.calls(command, "/", Deadline(60))[0]


@pytest.mark.parametrize("row", TABLE)
def test_words_in_order_and_flags_anywhere(row):
    pattern, hit, miss = row.split(" | ")
    assert matches(pattern, call(hit))
    assert not matches(pattern, call(miss))


def test_an_exemption_is_no_wider_than_its_words(repo):
    assert leads("git branch -D", call("git -C a branch -D b"))
    rule = {"on": "command", "match": "git push -f origin mine", "do": "exempt"}
    repo.write({".codex/checks.json": {"rules": [rule]}})
    assert not repo.shell("git push -f origin mine").raw
    assert repo.shell("git push -f origin main mine").block


def test_braces_comments_and_trailing_commas(repo):
    text = """{
      // Generated code
      "rules": [
        {"on": "path", "match": "gen/**/*.{js,py}", "do": "deny", "say": "See http://a/*b*/,]",}, /* more */
      ],
    }"""
    repo.write({".codex/checks.json": text})
    assert not repo.prompt(baseline=False).raw
    assert repo.patch("*** Add File: gen/a/b.py").block.endswith("See http://a/*b*/,]")
    assert not repo.patch("*** Add File: gen/a/b.txt").raw


@pytest.mark.parametrize(
    "wrong",
    [{"hook_timeout": "10"}, {"guards": None}, {"rules": {}}, {"lint_timeout": 0}],
)
def test_a_wrong_type_in_the_settings_blocks_no_prompt(repo, wrong):
    import json

    settings = json.loads(repo.read(".codex/hooks/settings.json"))
    reply = repo.write({".codex/hooks/settings.json": {**settings, **wrong}}).prompt(
        baseline=False
    )
    assert not reply.block
    assert "settings.json" in reply.user


def test_did_you_mean_is_offered_only_when_close(repo):
    shown = (
        repo.write({".codex/checks.json": {"banana": []}}).prompt(baseline=False).user
    )
    assert 'unknown key "banana". Valid here' in shown


DENY = {"on": "command", "match": "helm", "do": "deny"}


def test_a_personal_file_adds_and_exempts_but_lifts_no_deny(repo, tmp_path):
    personal = {
        "rules": [
            {**DENY, "do": "exempt"},
            {**DENY, "match": "make deploy"},
            {**DENY, "match": "git branch -D", "do": "exempt"},
        ],
        "checks": [{"name": "mine", "run": f"touch {tmp_path}/ran"}],
        "trial": ["lint", "rules"],
    }
    repo.commit({".codex/checks.json": {"rules": [DENY]}}).write(
        {tmp_path / "home/checks.json": personal}
    )
    repo.env = {"CODEX_HOME": str(tmp_path / "home")}
    assert "[team command rule" in repo.shell("helm install").block
    assert "[personal command rule" in repo.shell("make deploy").block
    assert not repo.shell("git branch -D a").raw
    reply = repo.turn({"app.py": "import os\n"})
    assert not reply.block
    assert "F401" in reply.user
    assert "only lint on trial" in reply.user
    assert (tmp_path / "ran").exists()
