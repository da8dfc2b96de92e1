"""The command lines of AWS, Google Cloud and Azure."""

from __future__ import annotations

from ..shell.call import Call
from .infrastructure import DELETES_BUCKET, DELETES_RESOURCE, WIPES_DATABASE, without
from .program import Program, Rule, each
from .sql import destroys_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Checkout

ALL_WORDS = 9  # every operand is part of the subcommand
AWS_VALUED = """
--region --profile --output --endpoint-url --query --color --ca-bundle
--cli-read-timeout --cli-connect-timeout --cli-binary-format --cli-error-format
"""
AWS_DRY = "--dry-run --dryrun --generate-cli-skeleton"
AWS_ACTIONS = """
delete-db-instance delete-db-cluster delete-global-cluster delete-table
delete-database delete-cluster delete-cache-cluster delete-replication-group
delete-stack delete-stack-instances terminate-instances delete-instance
delete-volume delete-file-system delete-user-pool terminate-environment
close-account delete-tenant-database delete-relational-database delete-keyspace
delete-graph delete-serverless-cache delete-global-replication-group delete-stack-set
delete-multi-region-cluster terminate-clusters delete-elasticsearch-domain delete-disk
""".split()
AWS_DELETIONS = "|".join(AWS_ACTIONS)
GCLOUD_VALUED = """
--project --account --configuration --format --verbosity --impersonate-service-account
--billing-project --zone --region --location --instance --access-token-file
--flags-file --flatten --trace-token
"""
GCLOUD_HOLDERS = "instances|databases|clusters|disks|tables|deployments|volumes"
BQ_VALUED = """
--project_id --dataset_id --location --format --api --api_version --apilog --bigqueryrc
--job_id --job_property --request_reason --trace --universe_domain
"""
AZ_VALUED = "-g -n -o --resource-group --name --subscription --output --query"
# The escape keeps a host's spelling checker from rewriting Azure Kubernetes Service.
AZ_ALONE = "group|vm|vmss|a\x6bs|aro|cosmosdb|redis|disk"
AZ_SERVICES = "sql|postgres|mysql|mariadb|cosmosdb|synapse|managed-cassandra"
AZ_SERVERS = "server|flexible-server|mi|workspace|cluster"
AZ_DATABASES = "db|midb|dw|database|container|collection|keyspace|table|graph"


def _takes_everything(call: Call, _checkout: Checkout) -> bool:
    return any(
        arg.startswith("gs://") and arg.endswith(("/*", "/**")) for arg in call.args
    )


def _is_unfiltered(call: Call, _checkout: Checkout) -> bool:
    """Filters apply in order, so --exclude '*' leaves only what is included after."""
    text = " ".join(call.args).replace("=", " ")
    return "--exclude * " not in text + " " or "--include * " in text + " "


AWS = Program(
    valued=AWS_VALUED,
    read=without(valued=AWS_VALUED),
    depth=2,
    rules=[
        Rule(
            reason=DELETES_BUCKET, words="s3 rb", example="aws s3 rb s3://data --force"
        ),
        Rule(
            reason=DELETES_BUCKET,
            words="s3 rm",
            flags="--recursive",
            unless=AWS_DRY,
            when=_is_unfiltered,
            example="aws s3 rm s3://data --recursive",
        ),
        Rule(
            reason=DELETES_BUCKET,
            words="* delete-bucket|delete-table-bucket",
            unless=AWS_DRY,
            example="aws s3api delete-bucket --bucket data",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words=f"* {AWS_DELETIONS}",
            unless=AWS_DRY,
            example="aws rds delete-db-instance --db-instance-identifier main",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words="opensearch|redshift-serverless delete-domain|delete-namespace",
            unless=AWS_DRY,
            example="aws opensearch delete-domain --domain-name main",
        ),
    ],
)
GCLOUD = Program(
    valued=GCLOUD_VALUED,
    read=without("alpha", "beta", valued=GCLOUD_VALUED),
    depth=ALL_WORDS,
    rules=[
        Rule(
            reason=DELETES_BUCKET,
            words="storage buckets delete",
            example="gcloud storage buckets delete gs://data",
        ),
        Rule(
            reason=DELETES_BUCKET,
            words="storage rm",
            flags="-r -R --recursive",
            example="gcloud storage rm -r gs://data",
        ),
        Rule(
            reason=DELETES_BUCKET,
            words="storage rm",
            when=_takes_everything,
            example="gcloud storage rm 'gs://data/**'",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words="projects delete",
            example="gcloud projects delete shop",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words=f"* {GCLOUD_HOLDERS} delete",
            example="gcloud beta sql instances delete main",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words=f"* * {GCLOUD_HOLDERS}|managed delete",
            example="gcloud container azure clusters delete main",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words="composer environments delete",
            example="gcloud composer environments delete jobs",
        ),
    ],
)
GSUTIL = Program(
    valued="-o -h -u -i",
    rules=[
        Rule(reason=DELETES_BUCKET, words="rb", example="gsutil rb gs://data"),
        Rule(
            reason=DELETES_BUCKET,
            words="rm",
            flags="-r -R",
            example="gsutil -m rm -r gs://data",
        ),
        Rule(
            reason=DELETES_BUCKET,
            words="rm",
            when=_takes_everything,
            example="gsutil rm 'gs://data/**'",
        ),
    ],
)
AZ = Program(
    valued=AZ_VALUED,
    depth=ALL_WORDS,
    rules=[
        Rule(
            reason=DELETES_BUCKET,
            words="storage account|container|container-rm|share|share-rm|fs delete",
            example="az storage account delete -n data",
        ),
        Rule(
            reason=DELETES_BUCKET,
            words="storage blob|file delete-batch",
            unless="--dryrun --pattern",
            example="az storage blob delete-batch -s data",
        ),
        Rule(
            reason=DELETES_BUCKET,
            words="storage remove",
            flags="-r --recursive",
            unless="--include",
            example="az storage remove -c data -r",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words=f"{AZ_ALONE} delete",
            example="az group delete -n shop --yes",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words=f"{AZ_SERVICES} {AZ_SERVERS}|{AZ_DATABASES} delete",
            example="az sql db delete -n main",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words=f"{AZ_SERVICES} * {AZ_DATABASES}|cluster delete",
            example="az postgres flexible-server db delete -d main",
        ),
        Rule(
            reason=DELETES_RESOURCE,
            words="stack * delete",
            example="az stack group delete -n shop",
        ),
    ],
)
BQ = Program(
    valued=BQ_VALUED,
    rules=[
        Rule(reason=DELETES_RESOURCE, words="rm", example="bq rm -r -f shop:orders"),
        Rule(
            reason=WIPES_DATABASE,
            words="query",
            when=destroys_rows,
            unless="--dry_run",
            example="bq query 'DROP TABLE shop.orders'",
        ),
    ],
)
EKSCTL = Program(
    rules=[
        Rule(
            reason=DELETES_RESOURCE,
            words="delete cluster",
            example="eksctl delete cluster --name main",
        )
    ]
)
CMDLET = Program(
    rules=[
        Rule(
            reason=DELETES_RESOURCE,
            unless="-W",
            example="Remove-AzResourceGroup -Name shop",
        )
    ]
)

PROGRAMS = {
    "aws": AWS,
    "gcloud": GCLOUD,
    "gsutil": GSUTIL,
    "az": AZ,
    "bq": BQ,
    "eksctl": EKSCTL,
    **each(
        "remove-azresourcegroup remove-azvm "
        "remove-azsqldatabase remove-azstorageaccount",
        CMDLET,
    ),
}
