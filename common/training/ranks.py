"""Several processes that train one network, as `torchrun` starts them. One process is the case of one rank."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

from common.errors import PassingError
from common.models.hardware import hardware_for
from common.models.layers import BatchNorm
from common.settings.schema import Compute

T = TypeVar("T")
SMALLEST_BATCH_NORM = 16  # Crops. Fewer show too few patients for batch statistics of their own.


@dataclass(frozen=True)
class Ranks:
    own: int = 0
    count: int = 1

    @property
    def leads(self) -> bool:
        return self.own == 0

    def share_of(self, total: int) -> int:
        return len(range(self.own, total, self.count))

    def gathered(self, value: T) -> list[T]:
        values = [value] * self.count
        if self.count > 1:
            distributed.all_gather_object(values, value)
        return values

    def any(self, *flags: bool) -> list[bool]:
        """Goes through gloo even on GPUs, so that it does not wait for the card."""
        if self.count == 1:
            return list(flags)
        distributed.all_reduce(votes := torch.tensor(flags, dtype=torch.int32))
        return [bool(vote) for vote in votes]

    def wrapped(self, network: nn.Module, crops_per_rank: int) -> nn.Module:
        if self.count == 1:
            return network
        for layer in network.modules():
            if isinstance(layer, BatchNorm):
                layer.across_ranks = crops_per_rank < SMALLEST_BATCH_NORM
        return DistributedDataParallel(network)

    def average_statistics(self, network: nn.Module) -> None:
        """DDP evens the batch norms out before a step, so after the last one they differ."""
        for buffer in network.buffers():
            if self.count > 1 and buffer.is_floating_point():
                distributed.all_reduce(buffer)
                buffer /= self.count


def own_rank() -> Ranks:
    return Ranks(distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else Ranks()


@contextmanager
def joined(compute: Compute) -> Iterator[None]:
    """With the other processes that `torchrun` has started."""
    try:
        distributed.init_process_group(hardware_for(compute).backend)
        yield
        own_rank().any(True)  # If the leader fails to write the result, all are to be started again.
    except RuntimeError as error:
        # gloo reports a lost peer as a plain RuntimeError.
        if isinstance(error, distributed.DistError) or "gloo" in str(error):
            raise PassingError("Another rank has gone. Run again: training resumes from its checkpoint.") from None
        raise
    finally:
        if distributed.is_initialized():
            # gloo's threads need the GIL to let go of their last tensors, and abort if Python is ending.
            time.sleep(0.2)
            distributed.destroy_process_group()
