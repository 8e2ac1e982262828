"""The settings of the Kubernetes Jobs. None of them changes a result."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from common.settings.section import Section


def _shaped(pattern: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"write it as in {example}")
        return text

    return AfterValidator(check)


def _listed(value: Any) -> Any:
    # A mapping would not do: the dots in a label's key stand for nesting in a settings file.
    if isinstance(value, dict):
        raise ValueError("give a list, as in [KEY=VALUE]")
    return [value] if isinstance(value, str) else value


Listed = BeforeValidator(_listed)
Name = Annotated[str, _shaped(r"[a-z0-9]([-.a-z0-9]{0,61}[a-z0-9])?", "eeg-lab, in lower case")]
Pairs = Annotated[list[Annotated[str, _shaped(r"[^=]+=.*", "KEY=VALUE")]], Listed]
Taint = Annotated[str, _shaped(r"[^=:]+(=[^:]*)?(:(NoSchedule|PreferNoSchedule|NoExecute))?", "KEY=VALUE:NoSchedule")]
Bytes = Annotated[str, _shaped(r"\d+(\.\d+)?[MGT]i?", "512Mi or 16Gi")]
Cpus = Annotated[float, Field(ge=0.1)]
Gpus = Annotated[int, Field(ge=0)]
Pods = Annotated[int, Field(ge=1, le=1000)]


class Size(Section):
    cpus: Cpus = 4
    """The cores of each pod, both requested and the limit."""
    memory: Bytes = "8Gi"
    """The memory of each pod, both requested and the limit."""
    scratch: Bytes = "10Gi"
    """The disk space under each pod's `/tmp`."""
    hours: Annotated[float, Field(ge=0.001)] = 24
    """The Job is stopped after this long. Finished work is kept."""


class PreprocessSize(Size):
    pods: Pods = 4
    """How many pods share the recordings."""


class TrainSize(Size):
    pods: Pods = 1
    """How many pods train together."""
    gpus: Gpus = 2
    """The GPUs of each pod, with one process on each. With 0, one process trains on the CPU."""
    cpus: Cpus = 8
    """The cores of each pod, which its processes share."""
    memory: Bytes = "32Gi"
    """The memory of each pod, which also caches the shards."""
    scratch: Bytes = "50Gi"
    """The disk space for a pod's part of the shards."""


class EvaluateSize(Size):
    gpus: Annotated[int, Field(ge=0, le=1)] = 1
    """With 0, the test set is scored on the CPU."""
    scratch: Bytes = "20Gi"
    """The disk space for the test set's shards."""


class AgreementJob(Size):
    raters: Pairs = []
    """Each rater as `NAME=s3://…`. Unset, `first` and `second` under `annotations/` in the workspace's bucket."""
    options: Annotated[list[str], Listed] = []
    """More words for `autotuab agreement`, as in `[--gold, first]`."""
    out: str | None = None
    """Where the tables and the report go. Unset, `agreement` in the workspace."""


class Cluster(Section):
    namespace: Name = "autotuab"
    """The namespace of the Jobs."""
    image: Annotated[str, _shaped(r"\S+", "registry.example.org/autotuab:0.1.0")] = "localhost/autotuab:0.1.0"
    """The image of every Job."""
    pull_secret: Name | None = None
    """The Secret that a private registry needs."""
    account_annotations: Pairs = []
    """The service account's annotations for workload identity, as in `[eks.amazonaws.com/role-arn=ARN]`."""
    node_selector: Pairs = []
    """Labels of the nodes that any Job may use, as in `[kubernetes.io/arch=amd64]`."""
    gpu_node_selector: Pairs = []
    """Further labels for the Jobs that have GPUs."""
    tolerations: Annotated[list[Taint], Listed] = []
    """Taints to tolerate, as in `[spot=true:NoSchedule]`. Jobs with GPUs also tolerate `gpu_resource`."""
    queue: Name | None = None
    """A Kueue LocalQueue that admits the Jobs."""
    gpu_resource: str = "nvidia.com/gpu"
    """The name under which nodes advertise their GPUs."""
    gpu_runtime_class: Name | None = None
    """The RuntimeClass for GPUs, where it is not the nodes' default (`nvidia` on k3s)."""
    shared_memory: Bytes = "1Gi"
    """The size of `/dev/shm`, which NCCL uses. What is used of it counts as memory."""
    retries: Annotated[int, Field(ge=0)] = 6
    """Failures that a Job survives for each of its pods. Evictions do not count, and bad input is not retried."""
    keep_hours: Annotated[float, Field(ge=0.1, le=100_000)] = 72
    """How long a finished Job and its logs stay in the cluster."""
    side_by_side: Pods = 4
    """The most train and evaluate Jobs that a study has under way."""
    label: Size = Size()
    preprocess: PreprocessSize = PreprocessSize()
    train: TrainSize = TrainSize()
    evaluate: EvaluateSize = EvaluateSize()
    agreement: AgreementJob = AgreementJob()
