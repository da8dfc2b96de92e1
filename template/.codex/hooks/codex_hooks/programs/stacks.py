"""Infrastructure as code: Terraform and its kin, Pulumi, the CDK."""

from __future__ import annotations

from ..shell.call import Call
from ..shell.options import Options
from .infrastructure import DESTROYS_STACK
from .program import Program, Rule, each

TERRAFORM_VALUED = (
    "--var --var-file --target --state --working-dir --terragrunt-working-dir"
)
CDK_VALUED = """
-a -c -o -p -r --app --build --context --plugin --profile --region --proxy --output
--role-arn --ca-bundle-path --unstable --telemetry-file
"""
FOR_EVERY_MODULE = ("run-all", "run", "stack", "--")


def _terraform(call: Call) -> Options:
    """Its long options have one dash."""
    args = [arg for arg in call.args if arg not in FOR_EVERY_MODULE]
    doubled = [
        f"-{arg}" if arg[:1] == "-" and arg[1:2].isalpha() and arg != "-h" else arg
        for arg in args
    ]
    return Options(doubled, TERRAFORM_VALUED)


TERRAFORM = Program(
    valued=TERRAFORM_VALUED,
    read=_terraform,
    rules=[
        Rule(
            reason=DESTROYS_STACK,
            words="destroy|destroy-all",
            example="terraform destroy -auto-approve",
        ),
        Rule(
            reason=DESTROYS_STACK,
            words="apply",
            flags="--destroy",
            example="tofu -chdir=prod apply -destroy",
        ),
    ],
)
PULUMI = Program(
    valued="-s -C -t -m --stack --cwd --target --message --color",
    rules=[
        Rule(
            reason=DESTROYS_STACK,
            words="destroy|down|dn",
            unless="--preview-only",
            example="pulumi destroy --yes",
        ),
        Rule(
            reason=DESTROYS_STACK,
            words="stack rm",
            flags="-f --force",
            example="pulumi stack rm --force prod",
        ),
    ],
)
CDK = Program(
    valued=CDK_VALUED,
    rules=[
        Rule(reason=DESTROYS_STACK, words="destroy", example="npx cdk destroy --all")
    ],
)

PROGRAMS = {
    **each("terraform tofu terragrunt", TERRAFORM),
    **each("cdk aws-cdk cdktf", CDK),
    **each(
        "serverless sst",
        Program(
            rules=[
                Rule(reason=DESTROYS_STACK, words="remove", example="serverless remove")
            ]
        ),
    ),
    "pulumi": PULUMI,
    "sam": Program(
        rules=[Rule(reason=DESTROYS_STACK, words="delete", example="sam delete")]
    ),
    "azd": Program(
        rules=[Rule(reason=DESTROYS_STACK, words="down", example="azd down --purge")]
    ),
}
