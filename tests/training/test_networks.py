import json
from pathlib import Path

import numpy as np
import pytest
import torch
from seeded import EVERY, seeded_crops, seeded_network
from support import shared
from torch.nn import functional

from common.models.deep4 import Deep4
from common.models.hardware import Hardware
from common.models.layers import BatchNorm, drop_half, max_of_three
from common.models.network import architecture
from common.models.scoring import predictions
from common.settings.architectures import ARCHITECTURES


def test_deep4_equals_the_original_network():
    reference = {name: torch.from_numpy(array) for name, array in np.load(shared("deep4-reference.npz")).items()}
    crops, expected = reference.pop("input").float(), reference.pop("dense_log_probabilities")
    network = Deep4(21).eval()
    network.load_state_dict(network.state_dict() | reference)
    assert (network(crops.transpose(1, 2), 1).transpose(1, 2) - expected).abs().max() < 1e-4
    assert sum(weight.numel() for weight in network.parameters()) == 277_052


@pytest.mark.parametrize("kind", list(map(architecture, ARCHITECTURES)))
def test_every_stride_gives_a_subset_of_the_dense_predictions(kind):
    torch.manual_seed(0)
    network, crops = kind(5).eval(), torch.randn(2, 1500, 5)
    dense = network(crops, 1)
    assert dense.shape[1] == 1500 - kind.receptive_field + 1
    for stride in (n for n in range(2, kind.widest_stride + 1) if kind.widest_stride % n == 0):
        torch.testing.assert_close(network(crops, stride), dense[:, ::stride], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", list(map(architecture, ARCHITECTURES)))
def test_recordings_scored_together_score_as_they_do_alone(kind):
    torch.manual_seed(0)
    network, signals = kind(3).eval(), [torch.randn(length, 3) for length in (1000, 70_001, 2345, 8192)]
    hardware = Hardware(torch.device("cpu"), torch.float32)
    for signal, scores in zip(signals, predictions([network], signals, kind.widest_stride, hardware), strict=True):
        np.testing.assert_allclose(scores, network(signal[None], kind.widest_stride)[0].detach(), atol=1e-4)


def outputs_and_gradients(layer, signal, *parameters):
    output = layer(signal := signal.clone().requires_grad_())
    weights = torch.randn(output.shape, generator=torch.Generator().manual_seed(1))
    return output, *torch.autograd.grad((output * weights).sum(), [signal, *parameters])


@pytest.mark.parametrize("shape", [(16, 31, 25), (3, 7, 4)])
def test_batch_norm_equals_torchs(shape):
    torch.manual_seed(0)
    ours, theirs, signal = BatchNorm(shape[2]), torch.nn.BatchNorm1d(shape[2]), 30 + 3 * torch.randn(shape)
    torch.nn.init.normal_(ours.weight)
    theirs.load_state_dict(ours.state_dict())
    expected = outputs_and_gradients(lambda x: theirs(x.mT).mT, signal, *theirs.parameters())
    torch.testing.assert_close(outputs_and_gradients(ours, signal, *ours.parameters()), expected, atol=2e-4, rtol=1e-4)
    torch.testing.assert_close((ours.running_mean, ours.running_var), (theirs.running_mean, theirs.running_var))


@pytest.mark.parametrize("dilation", [1, 9])
def test_max_pooling_equals_torchs_even_with_ties(dilation):
    signal = torch.randint(4, (3, 50, 5), generator=torch.Generator().manual_seed(0)).float()
    expected = outputs_and_gradients(lambda x: functional.max_pool1d(x.mT, 3, 1, dilation=dilation).mT, signal)
    torch.testing.assert_close(outputs_and_gradients(lambda x: max_of_three(x, dilation), signal), expected)


def test_dropout_keeps_half_and_differs_from_step_to_step():
    torch.manual_seed(0)
    masks = torch.stack([drop_half(torch.ones(4, 100, 25)).flatten() for _ in range(50)])
    assert masks.mean() == pytest.approx(0.5, abs=0.005)
    assert (torch.corrcoef(masks) - torch.eye(50)).abs().max() < 0.05


@pytest.mark.parametrize("name", ["shallow", "tcn"])
def test_the_other_networks_equal_braindecodes(name):
    expected = json.loads(Path(__file__).with_name("braindecode.json").read_text())[name]
    scores = seeded_network(name)(seeded_crops(), 1)[0, :, 1]
    assert len(scores) == expected["predictions"]
    assert scores[::EVERY].tolist() == pytest.approx(expected["log_p_abnormal"], abs=1e-4)
    assert np.ptp(expected["log_p_abnormal"]) > 0.1


def test_the_layers_that_a_gpu_takes_give_the_cpus_results(monkeypatch):
    network, crops = seeded_network("deep4"), seeded_crops().repeat(2, 1, 1).cumsum(0)
    for layer in network.children():
        layer.train()
    expected = outputs_and_gradients(lambda x: network(x, 9), crops, network.conv_2.weight)
    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    actual = outputs_and_gradients(lambda x: network(x, 9), crops, network.conv_2.weight)
    assert drop_half(torch.ones(4, 100, 25)).mean() == pytest.approx(0.5, abs=0.03)
    monkeypatch.undo()
    torch.testing.assert_close(actual, expected, atol=1e-3, rtol=1e-3)
