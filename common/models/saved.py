"""`model.safetensors`: the weights, and in its metadata all that scoring needs. It says nothing of any patient."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from common.errors import InputError
from common.models.network import Network, architecture
from common.settings.schema import Preprocess
from common.storage.tensors import read_tensors, to_safetensors


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float = 0.5
    slope: float = 1.0
    intercept: float = 0.0
    reason: str = ""

    def probability(self, log_odds: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(expit(self.slope * np.asarray(log_odds, np.float64) + self.intercept))


@dataclass(frozen=True)
class Model:
    architecture: str
    networks: Sequence[Network]  # More than one in an ensemble.
    preprocessing: Preprocess
    point: OperatingPoint
    synthetic: bool

    def scoring_metadata(self) -> dict[str, str]:
        return {
            "architecture": self.architecture,
            "electrodes": json.dumps(self.preprocessing.electrodes),
            "preprocessing": self.preprocessing.model_dump_json(),
            "threshold": repr(self.point.threshold),
            "threshold_reason": self.point.reason,
            "calibration": json.dumps([self.point.slope, self.point.intercept]),
            "synthetic": json.dumps(self.synthetic),
        }

    def to_bytes(self) -> bytes:
        weights = {
            _prefix(member) + name: tensor
            for member, network in enumerate(self.networks)
            for name, tensor in network.state_dict().items()
        }
        return to_safetensors(weights, "model", self.scoring_metadata() | {"members": str(len(self.networks))})


def _prefix(member: int) -> str:
    return f"member{member}." if member else ""


def load_model(url: str) -> Model:
    weights, metadata = read_tensors(url, "model")
    try:
        preprocessing = Preprocess.model_validate_json(metadata["preprocessing"])
        networks = []
        for member in range(int(metadata["members"])):
            networks.append(network := architecture(metadata["architecture"])(len(preprocessing.electrodes)))
            network.load_state_dict({name: weights[_prefix(member) + name] for name in network.state_dict()})
        slope, intercept = json.loads(metadata["calibration"])
        point = OperatingPoint(float(metadata["threshold"]), slope, intercept, metadata["threshold_reason"])
        return Model(metadata["architecture"], networks, preprocessing, point, json.loads(metadata["synthetic"]))
    except (KeyError, ValueError, RuntimeError):
        raise InputError(f"{url} is damaged: its weights and its metadata do not fit together.") from None
