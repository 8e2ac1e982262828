"""Where a network runs, and in which precision."""

import os
from dataclasses import dataclass

import torch

from common.errors import InputError
from common.settings.schema import Compute


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    def __str__(self) -> str:
        name = torch.cuda.get_device_name(self.device) if self.is_cuda else f"CPU, {torch.get_num_threads()} threads"
        return f"{name}, {str(self.dtype).removeprefix('torch.')}"

    @property
    def backend(self) -> str:
        return "cpu:gloo,cuda:nccl" if self.is_cuda else "gloo"

    @property
    def is_cuda(self) -> bool:
        return self.device.type == "cuda"


def hardware_for(compute: Compute) -> Hardware:
    if compute.device == "cuda" and not torch.cuda.is_available():
        raise InputError("compute.device is cuda, and torch finds no GPU. Check the driver and torch's build.")
    if compute.device != "cpu" and torch.cuda.is_available():
        device = torch.device("cuda", int(os.getenv("LOCAL_RANK", "0")))
        if device.index >= torch.cuda.device_count():
            raise InputError(f"There are more processes than the {torch.cuda.device_count()} GPUs. Start one for each.")
        torch.cuda.set_device(device)
        torch.backends.cudnn.allow_tf32 = compute.precision != "fp32"
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        device, features = torch.device("cpu"), torch.cpu.get_capabilities()
        native = bool(features.get("avx512_bf16") or features.get("amx_bf16"))  # Emulated, it is slower than fp32.
    bf16 = native if compute.precision == "auto" else compute.precision == "bf16"
    return Hardware(device, torch.bfloat16 if bf16 else torch.float32)
