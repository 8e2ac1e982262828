"""Batch norm and max pooling that equal torch's, arranged so that a CPU's vector units stay full."""

import math
from typing import Any

import torch
from torch import Tensor, distributed

aten = torch.ops.aten
LANES = 16


def _wide(signal: Tensor) -> Tensor:
    """Several time steps to a row: torch works row by row, and 25 channels do not fill its vectors."""
    steps = math.gcd(signal.shape[0] * signal.shape[1], LANES)
    return signal.reshape(-1, steps * signal.shape[2])


def _affine(wide: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    """In float32 whatever the signal's type, which batch norm's inference kernel does in one pass."""
    scale, shift = (each.repeat(wide.shape[1] // len(each)) for each in (scale, shift))
    return torch.native_batch_norm(wide, scale, shift, torch.zeros_like(scale), torch.ones_like(scale), False, 0, 0)[0]


class WideBatchNorm(torch.autograd.Function):
    """Its sums can go across ranks on any device, where torch's SyncBatchNorm has no CPU form."""

    @staticmethod
    def forward(context: Any, signal: Tensor, weight: Tensor, bias: Tensor, layer: Any) -> Tensor:
        wide, channels = _wide(signal), len(weight)
        # Running statistics in float32 make it return these in float32 too.
        unused = weight.new_zeros(wide.shape[1])
        by_column = torch.batch_norm_update_stats(wide, unused, unused.clone(), 0)
        means, variances = (each.view(-1, channels).double() for each in by_column)
        sums = len(wide) * torch.stack([torch.ones_like(means), means, variances + means.square()]).sum(dim=1)
        if layer.across_ranks:
            distributed.all_reduce(sums)
        mean = sums[1] / sums[0]
        count, mean, variance = sums[0].float(), mean.float(), (sums[2] / sums[0] - mean.square()).float()
        layer.running_mean.lerp_(mean, layer.momentum)
        layer.running_var.lerp_(variance * count / (count - 1), layer.momentum)
        inverse = (variance + layer.eps).rsqrt()
        context.save_for_backward(wide, weight * inverse, mean, inverse, count)
        context.across_ranks = layer.across_ranks
        return _affine(wide, weight * inverse, bias - mean * weight * inverse).view(signal.shape)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        wide, scale, mean, inverse, count = context.saved_tensors
        incoming, steps = _wide(gradient), wide.shape[1] // len(mean)
        statistics = mean.repeat(steps), inverse.repeat(steps)
        wanted = [False, True, True]
        _, *parts = aten.native_batch_norm_backward(
            incoming, wide, scale.repeat(steps), None, None, *statistics, True, 0, wanted
        )
        own = torch.stack(parts).view(2, steps, -1).sum(dim=1)
        totals = own.clone()
        if context.across_ranks:
            distributed.all_reduce(totals)
        slope = -scale * inverse * totals[0] / count
        outgoing = _affine(wide, slope, -scale * totals[1] / count - slope * mean)
        return (
            outgoing.addcmul_(incoming, scale.repeat(steps).to(wide.dtype)).view(gradient.shape),
            own[0],
            own[1],
            None,
        )


class MaxOfThree(torch.autograd.Function):
    """Without the table of indices that torch's keeps, which is four times the size of the signal."""

    @staticmethod
    def forward(context: Any, signal: Tensor, dilation: int) -> Tensor:
        first, second, third = _taps(signal, dilation)
        earlier = torch.maximum(first, second)
        context.save_for_backward(signal, earlier)
        context.dilation = dilation
        return torch.maximum(earlier, third)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        signal, earlier = context.saved_tensors
        first, second, third = _taps(signal, context.dilation)
        outgoing = torch.zeros_like(signal)
        to_first, to_second, to_third = _taps(outgoing, context.dilation)
        # threshold_backward(g, x, 0) is g where x > 0 and 0 elsewhere, so a tie goes to the earlier sample.
        won = third - earlier
        aten.threshold_backward(gradient, won, 0, grad_input=to_third)
        rest = gradient - to_third
        aten.threshold_backward(rest, torch.sub(second, first, out=won), 0, grad_input=won)
        to_second += won
        to_first += rest.sub_(won)
        return outgoing, None


def _taps(signal: Tensor, dilation: int) -> tuple[Tensor, Tensor, Tensor]:
    return signal[:, : -2 * dilation], signal[:, dilation:-dilation], signal[:, 2 * dilation :]
