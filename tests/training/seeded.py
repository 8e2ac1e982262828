"""Weights and input that are the same on every machine, for comparing networks with stored outputs."""

import numpy as np
import torch

from common.models.network import architecture

EVERY = 7


def seeded_network(name):
    network, rng = architecture(name)(21).eval(), np.random.RandomState(0)
    for key, tensor in network.state_dict().items():
        if key.endswith(("running_var", "original0")):
            tensor.copy_(torch.from_numpy(rng.uniform(0.5, 1.5, tensor.shape)))
        elif tensor.is_floating_point():
            tensor.copy_(torch.from_numpy(rng.normal(0, tensor[0].numel() ** -0.5, tensor.shape)))
    return network


def seeded_crops():
    return torch.from_numpy(np.random.RandomState(1).normal(0, 2, (1, 1200, 21))).float()
