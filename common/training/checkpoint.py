"""Where training stands. Crops and dropout follow from the seed and the position, so no generator is saved."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field

import torch
from torch import Tensor, nn

from common import log
from common.errors import DamageError
from common.storage import files
from common.storage.tensors import read_tensors, to_safetensors

State = dict[str, Tensor]


@dataclass
class Position:
    epoch: int = 0
    step: int = 0
    loss_sum: float = 0  # Over this epoch's steps so far.
    last_epoch: int = 0
    best_epoch: int = 0
    loss_to_reach: float | None = None  # Set in the paper's second phase.
    curves: list[dict[str, float]] = field(default_factory=list)


def state_of(network: nn.Module, optimiser: torch.optim.Optimizer) -> State:
    moments = optimiser.state_dict()["state"]
    state = {f"optimiser.{number}.{name}": value for number, own in moments.items() for name, value in own.items()}
    return {name: tensor.detach().clone() for name, tensor in (state | network.state_dict()).items()}


def restore(state: State, network: nn.Module, optimiser: torch.optim.Optimizer) -> None:
    network.load_state_dict({name: state[name] for name in network.state_dict()})
    moments: dict[int, State] = defaultdict(dict)
    for name, tensor in state.items():
        if name.startswith("optimiser."):
            _, number, moment = name.split(".")
            moments[int(number)][moment] = tensor.clone()
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})


def save_checkpoint(url: str, position: Position, current: State, best: State) -> None:
    tensors = current | {f"best/{name}": tensor for name, tensor in best.items()}
    files.write(url, to_safetensors(tensors, "checkpoint", {"position": json.dumps(asdict(position))}))


def load_checkpoint(url: str) -> tuple[Position, State, State] | None:
    if files.stat(url) is None:
        return None
    try:
        tensors, metadata = read_tensors(url, "checkpoint")
    except DamageError:
        log.warning("train", f"{url} is damaged, so training starts again.")
        return None
    best = {name.removeprefix("best/"): tensors.pop(name) for name in list(tensors) if name.startswith("best/")}
    return Position(**json.loads(metadata["position"])), tensors, best
