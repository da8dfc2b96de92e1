"""The approvals guard: what the user should know before answering a request."""

from __future__ import annotations

from ..project import Project
from .commands import CommandRules
from .rules import Finding
from .walk import Walker

# What a command does -> the leading words of such commands
REACHES_OTHERS = {
    "pushes": "git push, docker push, podman push, helm push, gh pr merge, git lfs push",
    "publishes": (
        "npm publish, npm unpublish, pnpm publish, yarn publish, yarn npm publish, bun publish, lerna publish, "
        "changeset publish, semantic-release, cargo publish, uv publish, poetry publish, hatch publish, flit publish, "
        "pdm publish, twine upload, python -m twine upload, python3 -m twine upload, gem push, dotnet nuget push, "
        "mvn deploy, gradle publish, gradlew publish, vsce publish, gh release create, gh release upload"
    ),
    "deploys": (
        "terraform apply, terraform destroy, tofu apply, tofu destroy, pulumi up, pulumi destroy, kubectl apply, "
        "kubectl delete, kubectl rollout restart, helm install, helm upgrade, helm uninstall, cdk deploy, sam deploy, "
        "serverless deploy, sls deploy, vercel deploy, vercel --prod, netlify deploy, firebase deploy, fly deploy, "
        "flyctl deploy, wrangler deploy, wrangler publish, gcloud run deploy, gcloud app deploy, "
        "gcloud functions deploy, aws cloudformation deploy, az webapp deploy, ansible-playbook, npm run deploy, "
        "pnpm run deploy, yarn deploy, make deploy"
    ),
}


def findings(text: str, cwd: str, project: Project) -> list[Finding]:
    team = CommandRules(project.settings.rules("approval"))
    built_in = CommandRules(
        {
            "on": "approval",
            "match": words,
            "do": "note",
            "say": f"This request {does} (`{words}`), which reaches other people.",
        }
        for does, commands in REACHES_OTHERS.items()
        for words in commands.split(", ")
    )
    found = []
    for call in Walker(project).read(text, cwd):
        found += team.findings(call)
        if not any(arg.startswith(("--dry-run", "--help")) for arg in call.args):
            found += [Finding("note", "approvals", note.text) for note in built_in.findings(call)]
    return found
