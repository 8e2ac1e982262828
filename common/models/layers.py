"""The layers that the networks share. A signal is batch × time × channels throughout, as in the shards."""

from collections.abc import Iterator
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from common.models.fast_layers import MaxOfThree, WideBatchNorm

MASK_SLACK = 2**20


def thinning(factor: int, stages: int, stride: int) -> Iterator[tuple[int, int, int]]:
    """For stages that each widen the spacing by `factor`: the spacing before, the stride, and the spacing after.

    The first stages stride until `stride` is reached, where that saves most, and the later ones dilate instead.
    """
    spacing = 1
    for stage in range(1, stages + 1):
        step = factor if factor**stage <= stride else 1
        yield spacing, step, spacing * factor // step
        spacing *= factor // step


def as_image(signal: Tensor) -> Tensor:
    """The same memory as a channels-last image, one pixel high: the form in which convolutions are fastest."""
    return signal.unsqueeze(1).permute(0, 3, 1, 2)


def as_signal(image: Tensor) -> Tensor:
    return image.permute(0, 2, 3, 1).squeeze(1)


def convolve(
    signal: Tensor, weight: Tensor, bias: Tensor | None = None, *, stride: int = 1, dilation: int = 1
) -> Tensor:
    """`weight` is filters × channels × length, with or without braindecode's last axis of 1."""
    kernel = weight.flatten(2).to(signal.dtype)
    bias = None if bias is None else bias.to(signal.dtype)
    if kernel.shape[2] == stride == 1:
        return functional.linear(signal, kernel.flatten(1), bias)
    kernel = as_image(kernel.transpose(1, 2).contiguous())
    return as_signal(functional.conv2d(as_image(signal), kernel, bias, (1, stride), 0, (1, dilation)))


def temporal_filters(filters: int, length: int) -> nn.Conv2d:
    layer = nn.Conv2d(1, filters, (length, 1))
    assert layer.bias is not None
    layer.bias.requires_grad = False  # The batch norm that follows cancels it, so its gradient is zero.
    return layer


def folded(temporal: nn.Conv2d, spatial: nn.Conv2d) -> tuple[Tensor, Tensor]:
    """Nothing stands between the two convolutions, so they are one, at a twentieth of the arithmetic."""
    assert temporal.bias is not None
    mixing = spatial.weight[:, :, 0]
    return torch.einsum("fge,gt->fet", mixing, temporal.weight[:, 0, :, 0]), mixing.detach().sum(dim=2) @ temporal.bias


class BatchNorm(nn.BatchNorm1d):
    across_ranks = False

    def forward(self, signal: Tensor) -> Tensor:
        if self.training and (self.across_ranks or not signal.is_cuda):
            normalised: Tensor = WideBatchNorm.apply(signal, self.weight, self.bias, self)  # type: ignore[no-untyped-call]
            return normalised
        return super().forward(signal.flatten(0, 1)).view(signal.shape)


def max_of_three(signal: Tensor, dilation: int) -> Tensor:
    if signal.is_cuda:
        return as_signal(functional.max_pool2d(as_image(signal), (1, 3), stride=1, dilation=(1, dilation)))
    pooled: Tensor = MaxOfThree.apply(signal, dilation)  # type: ignore[no-untyped-call]
    return pooled


def drop_half(signal: Tensor) -> Tensor:
    """Dropout of 0.5 without its doubling, which is cheaper to apply to the next layer's weights."""
    if signal.is_cuda:
        return signal * torch.empty_like(signal).bernoulli_()
    # A CPU takes longer to draw a mask than to convolve, so a mask is a random stretch of one long row of coin flips.
    start = int(torch.randint(MASK_SLACK, ()))
    return signal * _coin_flips(signal.numel(), signal.dtype)[start:][: signal.numel()].view(signal.shape)


@cache
def _coin_flips(count: int, dtype: torch.dtype) -> Tensor:
    return torch.randint(2, (count + MASK_SLACK,), dtype=dtype, generator=torch.Generator().manual_seed(count))


def initialise(network: nn.Module) -> None:
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d):
            nn.init.xavier_uniform_(layer.weight)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)
