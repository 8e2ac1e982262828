"""`model.safetensors`: the weights, and in its metadata all that scoring needs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from common.errors import InputError
from common.models.network import Network, architecture
from common.settings.schema import Preprocess
from common.storage.tensors import read_tensors, write_tensors
from common.storage.workspace import fingerprint, model_file

ANY_CORPUS = ""


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float = 0.5
    slope: float = 1.0
    intercept: float = 0.0
    reason: str = ""

    def probability(self, log_odds: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(expit(self.slope * np.asarray(log_odds, np.float64) + self.intercept))


@dataclass(frozen=True)
class Seen:
    """Who a model learnt from. The pseudonyms are hashes of ids, so anyone who has the ids can tell them."""

    subjects: Mapping[str, Sequence[str]] = field(default_factory=dict)  # By corpus.
    contents: Sequence[str] = ()

    def plus(self, recordings: pd.DataFrame) -> "Seen":
        subjects = {corpus: set(pseudonyms) for corpus, pseudonyms in self.subjects.items()}
        for corpus, plain_id in zip(recordings.corpus.fillna(ANY_CORPUS), recordings.id, strict=True):
            subjects.setdefault(corpus, set()).add(fingerprint(plain_id))
        contents = sorted({*self.contents, *recordings.content.dropna()})
        return Seen({corpus: sorted(subjects[corpus]) for corpus in sorted(subjects)}, contents)

    def includes(self, recordings: pd.DataFrame) -> pd.Series:
        pseudonyms, corpora = recordings.id.map(fingerprint), recordings.corpus.fillna(ANY_CORPUS)
        found = recordings.content.isin(self.contents)
        for corpus, known in self.subjects.items():
            found |= pseudonyms.isin(known) & (corpora.isin((corpus, ANY_CORPUS)) | (corpus == ANY_CORPUS))
        return recordings.person.isin(recordings.person[found])


@dataclass(frozen=True)
class Model:
    architecture: str
    networks: Sequence[Network]  # More than one in an ensemble.
    preprocessing: Preprocess
    point: OperatingPoint
    seen: Seen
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

    def save(self, url: str) -> None:
        weights = {
            _prefix(member) + name: tensor
            for member, network in enumerate(self.networks)
            for name, tensor in network.state_dict().items()
        }
        metadata = {
            "kind": "model",
            "members": str(len(self.networks)),
            "training_subjects": json.dumps(self.seen.subjects),
            "training_contents": json.dumps(self.seen.contents),
        }
        write_tensors(url, weights, self.scoring_metadata() | metadata)


def _prefix(member: int) -> str:
    return f"member{member}." if member else ""


def load_model(location: str) -> Model:
    weights, metadata = read_tensors(url := model_file(location), "model")
    try:
        preprocessing = Preprocess.model_validate_json(metadata["preprocessing"])
        networks = []
        for member in range(int(metadata["members"])):
            networks.append(network := architecture(metadata["architecture"])(len(preprocessing.electrodes)))
            network.load_state_dict({name: weights[_prefix(member) + name] for name in network.state_dict()})
        slope, intercept = json.loads(metadata["calibration"])
        point = OperatingPoint(float(metadata["threshold"]), slope, intercept, metadata["threshold_reason"])
        seen = Seen(json.loads(metadata["training_subjects"]), json.loads(metadata["training_contents"]))
        return Model(metadata["architecture"], networks, preprocessing, point, seen, json.loads(metadata["synthetic"]))
    except (KeyError, ValueError, RuntimeError):
        raise InputError(f"{url} is damaged: its weights and its metadata do not fit together.") from None
