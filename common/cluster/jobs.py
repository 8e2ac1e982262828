"""Each stage's Job, around the one pod that they all share."""

from collections.abc import Iterable, Sequence
from typing import Any

from common.errors import InputError
from common.settings.cluster import Cluster, Size
from common.settings.schema import INPUT_PLACES, Settings
from common.stages import STAGES
from common.storage import files
from common.workspace.stage import Job

Resource = dict[str, Any]

APP = "autotuab"  # Also the name of the service account and the ConfigMap.
SECRET = "autotuab-s3"
TRAIN_SERVICE = "autotuab-train"
SETTINGS_FILE = "settings.yaml"
APP_LABEL, STAGE_LABEL = "app.kubernetes.io/name", "app.kubernetes.io/component"
GRACE_SECONDS = 120
USER = 10001
AGREEMENT = Job("agreement", "agreement", "Measures how well raters agree on seizures. It needs none of the other Jobs")
PIPELINE = list(dict.fromkeys(stage.job for stage in STAGES))


def check_places(settings: Settings) -> None:
    """A pod sees none of this machine's files, and its own are gone when it ends."""
    agreement = settings.cluster.agreement
    places = [settings.out, *settings.archive, *pairs(agreement.raters).values()]
    for value in settings.named(INPUT_PLACES).values():
        places += value if isinstance(value, list) else [value]
    for place in filter(None, places):
        if not files.is_remote(place):
            raise InputError(f"Pods cannot reach {place}. Copy it into a bucket and give its s3:// address.")
    if agreement.out and not files.is_remote(agreement.out):
        raise InputError(f"A pod's {agreement.out} is lost when it ends. Give cluster.agreement.out an s3:// address.")


def job(kind: Job, settings: Settings, name: str = "", options: Sequence[str] = ()) -> Resource:
    cluster, stage, name = settings.cluster, kind.name, name or f"{APP}-{kind.name}"
    size = getattr(cluster, stage, Size())
    pods, labels = getattr(size, "pods", 1), {APP_LABEL: APP, STAGE_LABEL: stage}
    pod = _pod(cluster, size, stage, [kind.command, *_arguments(stage, settings, name), *options])
    if stage == "train" and pods > 1:
        pod = {"subdomain": TRAIN_SERVICE} | pod
    indexed = {"completionMode": "Indexed", "completions": pods, "parallelism": pods}
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {
            "name": name,
            "namespace": cluster.namespace,
            "labels": labels | _given({"kueue.x-k8s.io/queue-name": cluster.queue}),
        },
        "spec": (indexed if stage == "preprocess" or pods > 1 else {})
        | {
            "activeDeadlineSeconds": round(3600 * size.hours),
            "ttlSecondsAfterFinished": round(3600 * cluster.keep_hours),
            "backoffLimit": cluster.retries * pods,
            "podReplacementPolicy": "Failed",
            "podFailurePolicy": {
                "rules": [
                    {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget", "status": "True"}]},
                    {"action": "FailJob", "onExitCodes": {"operator": "In", "values": [InputError.exit_code]}},
                ]
            },
            "template": {"metadata": {"labels": dict(labels)}, "spec": pod},
        },
    }


def _arguments(stage: str, settings: Settings, name: str) -> list[str]:
    cluster, index = settings.cluster, "$(JOB_COMPLETION_INDEX)"
    match stage:
        case "preprocess":
            return [f"--part={index}", f"--parts={cluster.preprocess.pods}"]
        case "train":
            together = [f"--pod={index}", f"--pods={cluster.train.pods}", f"--leader={name}-0.{TRAIN_SERVICE}"]
            return [f"--processes={max(1, cluster.train.gpus)}", *(together if cluster.train.pods > 1 else [])]
        case "agreement":
            own, bucket = cluster.agreement, "/".join(settings.out.split("/")[:3])
            raters = own.raters or [f"{rater}={bucket}/annotations/{rater}" for rater in ("first", "second")]
            words = [*(f"--rater={rater}" for rater in raters), f"--out={own.out or f'{settings.out}/agreement'}"]
            # Kubernetes would put a variable, perhaps a secret one, in place of $(NAME).
            return [word.replace("$", "$$") for word in (*words, *own.options)]
    return []


def _pod(cluster: Cluster, size: Size, stage: str, arguments: list[str]) -> Resource:
    gpus = getattr(size, "gpus", 0)
    resources = {"cpu": f"{size.cpus:g}", "memory": size.memory, "ephemeral-storage": size.scratch}
    resources |= _given({cluster.gpu_resource: gpus and str(gpus)})
    taints = [*cluster.tolerations, *([f"{cluster.gpu_resource}:NoSchedule"] if gpus else [])]
    placement = {
        "runtimeClassName": gpus and cluster.gpu_runtime_class,
        "nodeSelector": pairs([*cluster.node_selector, *(cluster.gpu_node_selector if gpus else [])]),
        "tolerations": list(map(_toleration, taints)),
        "imagePullSecrets": cluster.pull_secret and [{"name": cluster.pull_secret}],
    }
    container = {
        "name": stage,
        "image": cluster.image,
        "args": arguments,
        "env": [
            {"name": "AUTOTUAB_CONFIG", "value": f"/etc/autotuab/{SETTINGS_FILE}"},
            {"name": "AWS_EC2_METADATA_DISABLED", "value": "true"},
        ],
        "envFrom": [{"secretRef": {"name": SECRET, "optional": True}}],
        "resources": {"requests": resources, "limits": dict(resources)},
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        },
        "volumeMounts": [
            {"name": "settings", "mountPath": "/etc/autotuab", "readOnly": True},
            {"name": "s3", "mountPath": "/etc/s3", "readOnly": True},
            {"name": "scratch", "mountPath": "/tmp"},
            {"name": "shared-memory", "mountPath": "/dev/shm"},
        ],
    }
    return _given(placement) | {
        "restartPolicy": "Never",
        "terminationGracePeriodSeconds": GRACE_SECONDS,
        "serviceAccountName": APP,
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": USER,
            "runAsGroup": USER,
            "fsGroup": USER,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "containers": [container],
        "volumes": [
            {"name": "settings", "configMap": {"name": APP}},
            {"name": "s3", "secret": {"secretName": SECRET, "optional": True}},
            {"name": "scratch", "emptyDir": {"sizeLimit": size.scratch}},
            {"name": "shared-memory", "emptyDir": {"medium": "Memory", "sizeLimit": cluster.shared_memory}},
        ],
    }


def name_of(resource: Resource) -> str:
    return str(resource["metadata"]["name"])


def stage_of(resource: Resource) -> str:
    return str(resource["metadata"].get("labels", {}).get(STAGE_LABEL, "job"))


def pairs(words: Iterable[str]) -> dict[str, str]:
    return dict(word.split("=", 1) for word in words)


def _toleration(taint: str) -> Resource:
    pair, _, effect = taint.partition(":")
    key, equals, value = pair.partition("=")
    return _given({"key": key, "operator": "Equal" if equals else "Exists", "value": value, "effect": effect})


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
