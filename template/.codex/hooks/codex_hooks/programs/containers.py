"""Docker, Podman, Kubernetes and Helm."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.text import first
from ..shell.call import Call
from ..shell.options import Options
from .infrastructure import reason
from .program import Program, Rule, each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .program import Checkout

DOCKER_VALUED = """
-H -c -l --host --context --config --log-level --url --connection
--tlscacert --tlscert --tlskey --root --runroot --runtime --storage-driver --storage-opt
--identity --cgroup-manager --events-backend --imagestore --module --ssh --tmpdir
--volumepath
"""
COMPOSE_VALUED = """
-f -p --file --project-name --profile --env-file --project-directory --ansi --progress
--parallel
"""
RUN_VALUED = """
-e -u -w -v -p -l -m -h --env --env-file --user --workdir --volume --publish --name
--network --net --entrypoint --mount --platform --label --memory --cpus --hostname
--add-host --link --index --pull --restart --cap-add --gpus --shm-size --volumes-from
-a -c --attach --annotation --cap-drop --cidfile --cpu-shares --cpuset-cpus --device
--detach-keys --dns --expose --group-add --health-cmd --ip --ipc --log-driver --log-opt
--memory-swap --network-alias --pid --pids-limit --runtime --security-opt --stop-signal
--stop-timeout --sysctl --tmpfs --ulimit --userns --uts --volume-driver
"""
KUBECTL_VALUED = """
-n -l -f -k -o -c -s -v --namespace --selector --filename --kustomize --output
--container --context --kubeconfig --cluster --user --server --as --token
--request-timeout --grace-period --timeout --field-selector --pod-running-timeout
--as-group --as-uid --cache-dir --certificate-authority --client-certificate
--client-key --kuberc --password --profile --profile-output --tls-server-name
--username --v --vmodule --log-flush-frequency
"""
HELM_VALUED = """
-n -f --namespace --kube-context --kubeconfig --values --set --timeout
--burst-limit --color --colour --content-cache --kube-apiserver --kube-as-group
--kube-as-user --kube-ca-file --kube-tls-server-name --kube-token --qps
--registry-config --repository-cache --repository-config
"""
HOLD_DATA = {
    *"ns namespace namespaces project projects".split(),
    *"pv persistentvolume persistentvolumes".split(),
    *"pvc persistentvolumeclaim persistentvolumeclaims".split(),
}

VOLUMES = reason(
    "container-volumes",
    "This removes volumes, and the data in them.",
    "Stop or remove the containers alone",
)
CLUSTER = reason(
    "cluster-delete",
    "This deletes a namespace, volumes, a release "
    "or everything of a kind in a cluster.",
    "Delete one named workload, use --dry-run",
)


class Docker:
    """Each level has its own options: -f is a file to compose, and force to prune."""

    def __init__(self, call: Call) -> None:
        args = ["compose", *call.args] if call.name.endswith("-compose") else call.args
        level = Options(args, DOCKER_VALUED, stop_at_operand=True)
        self.outer = level.given
        self.group = []
        if first(level.operands) in ("compose", "container"):
            self.group = level.operands[:1]
            level = Options(level.operands[1:], COMPOSE_VALUED, stop_at_operand=True)
            self.outer = self.outer + level.given
        self.words = level.operands


def _read_docker(call: Call) -> Options:
    docker = Docker(call)
    runs = first(docker.words) in ("exec", "run")
    options = Options(
        docker.words, RUN_VALUED if runs else "-t --timeout --filter --rmi"
    )
    options.operands[:0] = docker.group
    options.given += docker.outer
    return options


def _in_container(call: Call) -> Iterator[Call]:
    words = Docker(call).words
    if first(words) in ("exec", "run"):
        options = Options(words[1:], RUN_VALUED, stop_at_operand=True)
        command = options.values("--entrypoint") + options.operands[1:]
        yield call.starts_remotely(command)


def _in_pod(call: Call) -> Iterator[Call]:
    options = Options(call.args, KUBECTL_VALUED)
    if first(options.operands) in ("exec", "run", "rsh"):
        yield call.starts_remotely(options.operands[options.dashes or 2 :])


def _deletes_data(call: Call, _checkout: Checkout) -> bool:
    _, *names = Options(call.args, KUBECTL_VALUED).operands
    kinds = first(names).split(",") + [name for name in names if "/" in name]
    return any(kind.partition("/")[0].lower() in HOLD_DATA for kind in kinds)


DOCKER = Program(
    valued=DOCKER_VALUED,
    read=_read_docker,
    depth=2,
    starts=_in_container,
    rules=[
        Rule(
            reason=VOLUMES,
            words="volume rm|remove|prune",
            example="docker volume rm data",
        ),
        Rule(
            reason=VOLUMES,
            words="system prune",
            flags="--volumes",
            example="docker system prune -f --volumes",
        ),
        Rule(reason=VOLUMES, words="system reset", example="podman system reset"),
        Rule(
            reason=VOLUMES,
            words="compose down",
            flags="-v --volumes",
            unless="--dry-run",
            example="docker compose -f a.yml down -v",
        ),
    ],
)
KUBECTL = Program(
    valued=KUBECTL_VALUED,
    starts=_in_pod,
    rules=[
        Rule(
            reason=CLUSTER,
            words="delete",
            when=_deletes_data,
            unless="--dry-run",
            example="kubectl delete namespace shop",
        ),
        Rule(
            reason=CLUSTER,
            words="delete",
            flags="--all",
            unless="--dry-run",
            example="kubectl -n shop delete pods --all",
        ),
    ],
)
HELM = Program(
    valued=HELM_VALUED,
    rules=[
        Rule(
            reason=CLUSTER,
            words="uninstall|delete|del|un",
            unless="--dry-run",
            example="helm -n shop uninstall web",
        )
    ],
)

PROGRAMS = {
    **each("docker podman nerdctl docker-compose podman-compose", DOCKER),
    **each("kubectl oc", KUBECTL),
    "helm": HELM,
}
