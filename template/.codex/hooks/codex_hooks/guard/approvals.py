"""The approvals guard: what the user should know before answering a request."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.project import Project
from ..core.text import any_starts
from ..programs import reading
from . import findings, matching
from .findings import Finding

# What a command does -> the leading words of such commands
REACHES_OTHERS = {
    "pushes": """
        git push, docker push, podman push, helm push, gh pr merge, git lfs push
    """,
    "publishes": """
        npm publish, npm unpublish, pnpm publish, yarn publish, yarn npm publish,
        bun publish, lerna publish, changeset publish, semantic-release, cargo publish,
        uv publish, poetry publish, hatch publish, flit publish, pdm publish,
        twine upload, gem push,
        dotnet nuget push, mvn deploy, gradle publish, gradlew publish, vsce publish,
        gh release create, gh release upload
    """,
    "deploys": """
        terraform apply, terraform destroy, tofu apply, tofu destroy, pulumi up,
        pulumi destroy, kubectl apply, kubectl delete, kubectl rollout restart,
        helm install, helm upgrade, helm uninstall, cdk deploy, sam deploy,
        serverless deploy, sls deploy, vercel deploy, vercel --prod, netlify deploy,
        firebase deploy, fly deploy, flyctl deploy, wrangler deploy, wrangler publish,
        gcloud run deploy, gcloud app deploy, gcloud functions deploy,
        aws cloudformation deploy, az webapp deploy, ansible-playbook, npm run deploy,
        pnpm run deploy, yarn deploy, make deploy
    """,
}


def of_request(text: str, cwd: str, project: Project) -> Iterator[Finding]:
    rules = project.settings.rules_on("approval")
    for call in reading.calls(text, cwd, project.deadline):
        yield from map(findings.of_team, matching.team_rules(rules, call))
        if any_starts(call.args, ("--dry-run", "--help")):
            continue
        for does, commands in REACHES_OTHERS.items():
            for words in map(str.strip, commands.split(",")):
                if matching.matches(words, call):
                    say = (
                        f"This request {does} (`{words}`), which reaches other people."
                    )
                    yield Finding(
                        do="note", rule="approvals", part="approvals", text=say
                    )
