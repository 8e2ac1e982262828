"""One namespace of the current cluster, and what the API's errors mean."""

import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import yaml
from kubernetes import client, config
from pydantic import ValidationError
from urllib3.exceptions import HTTPError, MaxRetryError

from common.cluster.jobs import APP, APP_LABEL, Resource, name_of
from common.errors import InputError, PassingError

TIMEOUT_SECONDS = 30
OURS = f"{APP_LABEL}={APP}"
NEEDED = {"jobs": ("create", "delete", "get", "list"), "pods": ("list",), "pods/log": ("get",), "events": ("list",)}


class RefusedError(InputError):
    """The cluster understood a request and said no."""


class AbsentError(RefusedError):
    """What a request names does not exist."""


class Namespace:
    """Its answers are plain dictionaries, as the manifests are."""

    def __init__(self, name: str) -> None:
        logging.getLogger("urllib3").setLevel(logging.ERROR)  # It would announce each retry.
        self.name, path = name, os.getenv("KUBECONFIG") or None
        try:
            self.client = config.new_client_from_config(path, persist_config=False)  # type: ignore[no-untyped-call]
        except (config.ConfigException, yaml.YAMLError):  # The latter would quote the file, which holds keys.
            raise InputError("No cluster is configured. Set KUBECONFIG, or check `kubectl config view`.") from None
        self.batch, self.core = client.BatchV1Api(self.client), client.CoreV1Api(self.client)

    def get(self, read: Callable[[str, str], object], name: str) -> Resource | None:
        with suppress(AbsentError):
            return self.call(read, name, self.name)
        return None

    def find(self, search: Callable[..., object], labels: str = OURS, fields: str | None = None) -> list[Resource]:
        """Oldest first."""
        found = self.call(search, self.name, label_selector=labels, field_selector=fields)["items"]
        return sorted(found, key=lambda each: each["metadata"]["creationTimestamp"])

    def delete(self, delete: Callable[..., object], resource: Resource) -> None:
        """That very one, and not another that has taken its name since."""
        same = client.V1Preconditions(uid=resource["metadata"]["uid"])
        options = client.V1DeleteOptions(propagation_policy="Background", preconditions=same)
        with suppress(AbsentError):
            self.call(delete, name_of(resource), self.name, body=options)

    def jobs(self) -> list[Resource]:
        return self.find(self.batch.list_namespaced_job)

    def pods_of(self, job: Resource) -> list[Resource]:
        return self.find(self.core.list_namespaced_pod, f"batch.kubernetes.io/controller-uid={job['metadata']['uid']}")

    def log(self, pod: Resource, lines: int) -> list[str]:
        read = self.core.read_namespaced_pod_log
        return self._text(read, name_of(pod), self.name, timestamps=True, tail_lines=lines).splitlines()

    def check_access(self) -> None:
        lacking = [f"{verb} {kind}" for kind, verbs in NEEDED.items() for verb in verbs if not self._may(verb, kind)]
        if lacking:
            raise InputError(f"You may not {', '.join(lacking)} in the namespace {self.name}. Ask its administrator.")

    def _may(self, verb: str, kind: str) -> bool:
        resource, _, part = kind.partition("/")
        wish = client.V1ResourceAttributes(namespace=self.name, verb=verb, resource=resource, subresource=part)
        wish.group = "batch" if kind == "jobs" else ""
        review = client.V1SelfSubjectAccessReview(spec=client.V1SelfSubjectAccessReviewSpec(resource_attributes=wish))
        answer = self.call(client.AuthorizationV1Api(self.client).create_self_subject_access_review, review)
        return bool(answer["status"]["allowed"])

    def call(self, method: Callable[..., object], *args: Any, **kwargs: Any) -> Resource:
        return dict(json.loads(self._text(method, *args, **kwargs)))

    def _text(self, method: Callable[..., Any], *args: Any, **kwargs: Any) -> str:
        where = f"The cluster at {self.client.configuration.host}"
        try:
            response = method(*args, **kwargs, _preload_content=False, _request_timeout=TIMEOUT_SECONDS)
            return str(response.data.decode(errors="replace"))
        except ValidationError as error:  # The client checks a manifest before it sends it.
            first = error.errors()[0]
            raise RefusedError(
                f"A manifest's {'.'.join(map(str, first['loc'][1:]))} is wrong: {first['msg']}."
            ) from None
        except (HTTPError, client.ApiException) as error:
            if isinstance(error, client.ApiException) and error.status:  # A failure of TLS has none.
                raise _refusal(where, error.status, error.body) from None
            cause = type(error.reason if isinstance(error, MaxRetryError) else error).__name__
            raise PassingError(f"{where} cannot be reached ({cause}). Check `kubectl get nodes`.") from None


def _refusal(where: str, status: int, body: str | None) -> InputError | PassingError:
    if status == 401:
        return InputError(f"{where} refused your credentials. Log in again.")
    try:
        message = f"{where} refused a request: {json.loads(body or '')['message']}."
    except (ValueError, KeyError):
        message = f"{where} refused a request: status {status}."
    if status in (409, 429) or status >= 500:
        return PassingError(message)
    return AbsentError(message) if status == 404 else RefusedError(message)
