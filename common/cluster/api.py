"""One namespace of the current cluster, as plain dictionaries, and what the API's errors mean."""

import json
import logging
import os
from collections.abc import Mapping
from typing import Any

import yaml
from kubernetes import client, config
from urllib3.exceptions import HTTPError

from common.cluster.jobs import APP, APP_LABEL, Resource
from common.errors import InputError, PassingError

TIMEOUT_SECONDS = 30
NEEDED = {"jobs": ("create", "delete", "get", "list"), "pods": ("list",), "pods/log": ("get",), "events": ("list",)}


class RefusedError(InputError):
    """The cluster understood a request and said no."""


class Namespace:
    def __init__(self, name: str) -> None:
        logging.getLogger("urllib3").setLevel(logging.ERROR)  # It would announce each retry.
        self.name, path = name, os.getenv("KUBECONFIG") or None
        try:
            self.client = config.new_client_from_config(path, persist_config=False)  # type: ignore[no-untyped-call]
        except (config.ConfigException, yaml.YAMLError):  # The latter would quote the file, which holds keys.
            raise InputError("No cluster is configured. Set KUBECONFIG, or check `kubectl config view`.") from None

    def get(self, kind: str, name: str) -> Resource | None:
        text = self._request("GET", self._path(kind, name))
        return json.loads(text) if text else None

    def find(self, kind: str, **query: str) -> list[Resource]:
        """Oldest first."""
        found = json.loads(self._request("GET", self._path(kind), query) or "{}").get("items", [])
        return sorted(found, key=lambda each: each["metadata"]["creationTimestamp"])

    def ours(self, kind: str) -> list[Resource]:
        return self.find(kind, labelSelector=f"{APP_LABEL}={APP}")

    def pods_of(self, job: Resource) -> list[Resource]:
        return self.find("pods", labelSelector=f"batch.kubernetes.io/controller-uid={job['metadata']['uid']}")

    def log(self, pod: Resource, lines: int) -> list[str]:
        query = {"timestamps": "true", "tailLines": str(lines)}
        return self._request("GET", self._path("pods", f"{pod['metadata']['name']}/log"), query).splitlines()

    def create(self, resource: Resource) -> Resource:
        created: Resource = json.loads(
            self._request("POST", self._path(plural(resource)), {"fieldValidation": "Strict"}, resource)
        )
        return created

    def apply(self, resource: Resource) -> None:
        path, query = self._path(plural(resource), resource["metadata"]["name"]), {"fieldManager": APP, "force": "true"}
        self._request("PATCH", path, query, resource)

    def delete(self, kind: str, resource: Resource) -> None:
        """That very one, and not another that has taken its name since."""
        options = {"propagationPolicy": "Background", "preconditions": {"uid": resource["metadata"]["uid"]}}
        self._request("DELETE", self._path(kind, resource["metadata"]["name"]), body=options)

    def check_access(self) -> None:
        lacking = [f"{verb} {kind}" for kind, verbs in NEEDED.items() for verb in verbs if not self._may(verb, kind)]
        if lacking:
            raise InputError(f"You may not {', '.join(lacking)} in the namespace {self.name}. Ask its administrator.")

    def _may(self, verb: str, kind: str) -> bool:
        resource, _, part = kind.partition("/")
        group = "batch" if kind == "jobs" else ""
        wish = {"namespace": self.name, "verb": verb, "group": group, "resource": resource, "subresource": part}
        path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
        return bool(
            json.loads(self._request("POST", path, body={"spec": {"resourceAttributes": wish}}))["status"]["allowed"]
        )

    def _path(self, kind: str, name: str = "") -> str:
        root = "/apis/batch/v1" if kind == "jobs" else "/api/v1"
        scope = "" if kind == "namespaces" else f"namespaces/{self.name}"
        return "/".join(filter(None, [root, scope, kind, name]))

    def _request(self, method: str, path: str, query: Mapping[str, str] = {}, body: Any = None) -> str:
        """Empty where there is nothing to read or to delete."""
        headers = {"Content-Type": "application/apply-patch+yaml" if method == "PATCH" else "application/json"}
        request = self.client.param_serialize(
            method, path, None, list(query.items()), headers, body, auth_settings=["BearerToken"]
        )
        where = f"The cluster at {self.client.configuration.host}"
        try:
            response = self.client.call_api(*request, _request_timeout=TIMEOUT_SECONDS)
            text = str(response.read().decode(errors="replace"))
        except (HTTPError, client.ApiException) as error:
            cause = type(getattr(error, "reason", None) or error).__name__
            raise PassingError(f"{where} cannot be reached ({cause}). Check `kubectl get nodes`.") from None
        if response.status < 300:
            return text
        if response.status == 404 and method in ("GET", "DELETE"):
            return ""
        if response.status == 401:
            raise InputError(f"{where} refused your credentials. Log in again.")
        try:
            message = json.loads(text)["message"]
        except (ValueError, KeyError):
            message = f"status {response.status}"
        kind = PassingError if response.status in (409, 429) or response.status >= 500 else RefusedError
        raise kind(f"{where} refused a request: {message}.")


def plural(resource: Resource) -> str:
    return f"{resource['kind'].lower()}s"
