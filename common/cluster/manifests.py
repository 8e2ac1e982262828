"""The files in k8s/, written from the settings for a person to read and for `kubectl apply`."""

import re
import textwrap
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from common.cluster import jobs
from common.cluster.jobs import APP, APP_LABEL, SETTINGS_FILE, STAGE_LABEL, Resource
from common.errors import InputError
from common.settings.cluster import Cluster
from common.settings.loading import Layer, build_settings, merged
from common.storage.locations import located, read_yaml
from common.workspace.stage import Job

GENERATED = f"Written by `make manifests` from {SETTINGS_FILE}, which is the file to edit."
SAVED = "The settings of the Jobs. After a change, run `make manifests`."
AGAIN = (
    "A Job runs once: while the last one is in the cluster, a second `kubectl apply` does nothing. "
    "`make deploy-{0}` replaces a finished Job, and so does `kubectl replace --force -f {0}.yaml`, "
    "which would also kill a running one."
)
SET_UP = "The one-time set-up, to apply again when a setting changes. For credentials, see secret.yaml.example."
REMARKS = {
    "completions:": "The same number as in the arguments.",
    "- action: Ignore": "An eviction is no failure.",
    "- action: FailJob": "Bad input or settings: a retry cannot help.",
    "terminationGracePeriodSeconds:": "Time to save a checkpoint.",
    "- select": "Brings the index and the labels up to date first.",
    "- --processes": "torchrun starts one for each GPU.",
    "- name: AWS_EC2_METADATA_DISABLED": "Never borrow the node's role.",
    "- secretRef:": "Keys, endpoint and CA. Workload identity needs none.",
    "clusterIP:": "Gives each pod of a several-pod training a DNS name.",
}


def write_manifests(folder: Path, layers: Sequence[Layer]) -> None:
    """Also keeps the settings that were given, so that the next call starts from them."""
    values: dict[str, Any] = reduce(merged, layers, {})
    settings = located(build_settings(values))
    jobs.check_places(settings)
    own, for_pods = folder / SETTINGS_FILE, {name: value for name, value in values.items() if name != "cluster"}
    present = read_yaml(str(own)) if own.exists() else None
    # The settings go first: make takes files that are older than them to be stale.
    texts = {own: _comment(SAVED) + _yaml(values)} if present is None or merged({}, present) != values else {}
    texts[folder / "setup.yaml"] = _file([SET_UP], _setup(settings.cluster, _yaml(for_pods)))
    for job in [*jobs.PIPELINE, jobs.AGREEMENT]:
        texts[folder / f"{job.name}.yaml"] = _file([_purpose(job), AGAIN.format(job.name)], [jobs.job(job, settings)])

    for path in texts:
        is_the_start = path == own and present == layers[0]  # Then its settings are all carried over.
        mark = SAVED if path == own else GENERATED
        if path.exists() and not is_the_start and mark.encode() not in path.read_bytes():
            raise InputError(f"{path} was not written by `make manifests`. Move it away, or choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        path.write_text(text)


def _purpose(job: Job) -> str:
    if job not in jobs.PIPELINE:
        return f"{job.purpose}."
    number = jobs.PIPELINE.index(job)
    after = f", after {APP}-{jobs.PIPELINE[number - 1].name}" if number else ""
    return f"Step {number + 1} of {len(jobs.PIPELINE)}{after}: {job.purpose}."


def _setup(cluster: Cluster, settings_text: str) -> list[Resource]:
    def resource(kind: str, name: str, **metadata: Any) -> Resource:
        place = {"name": name, "namespace": cluster.namespace, "labels": {APP_LABEL: APP}}
        return {"apiVersion": "v1", "kind": kind, "metadata": place | {k: v for k, v in metadata.items() if v}}

    restricted = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
    headless = {
        "clusterIP": "None",
        "publishNotReadyAddresses": True,
        "selector": {APP_LABEL: APP, STAGE_LABEL: "train"},
    }
    return [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": cluster.namespace, "labels": restricted}},
        resource("ServiceAccount", APP, annotations=jobs.pairs(cluster.account_annotations))
        | {"automountServiceAccountToken": False},
        resource("Service", jobs.TRAIN_SERVICE) | {"spec": headless},
        resource("ConfigMap", APP) | {"data": {SETTINGS_FILE: settings_text}},
    ]


def _file(paragraphs: Sequence[str], resources: Sequence[Resource]) -> str:
    text = "---\n".join(map(_yaml, resources))
    for start, remark in REMARKS.items():
        text = re.sub(rf"(?m)^ *{re.escape(start)}.*$", rf"\g<0>  # {remark}", text, count=1)
    return "#\n".join(map(_comment, [*paragraphs, GENERATED])) + text


def _comment(paragraph: str) -> str:
    return textwrap.fill(paragraph, 100, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False) + "\n"


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def _yaml(values: Layer) -> str:
    return yaml.dump(values, Dumper=_Dumper, sort_keys=False, width=1000)
