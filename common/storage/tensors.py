"""Weights and checkpoints as safetensors files that say what they are and in which format version."""

import json
from collections.abc import Mapping

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from common.errors import InputError
from common.storage import files
from common.storage.text import read_limited
from common.storage.workspace import FORMAT_VERSION, check_version

MAX_BYTES = 2**30


def write_tensors(url: str, tensors: Mapping[str, Tensor], metadata: Mapping[str, str]) -> None:
    data = save({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()})
    # safetensors would write the metadata in an order of chance, and equal models should be equal files.
    size = int.from_bytes(data[:8], "little")
    described = {"__metadata__": {"format_version": str(FORMAT_VERSION), **metadata}} | json.loads(data[8 : 8 + size])
    header = json.dumps(described).encode()
    header += b" " * (-len(header) % 8)
    files.write(url, len(header).to_bytes(8, "little") + header + data[8 + size :])


def read_tensors(url: str, kind: str) -> tuple[dict[str, Tensor], dict[str, str]]:
    data = read_limited(url, MAX_BYTES)
    try:
        tensors = load(data)
    except SafetensorError:
        raise InputError(f"{url} is damaged, or is not a safetensors file. Give a {kind} from autotuab.") from None
    metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")]).get("__metadata__", {})
    if metadata.get("kind") != kind:
        raise InputError(f"{url} is not a {kind} that autotuab wrote.")
    check_version(metadata["format_version"], url)
    return tensors, metadata
