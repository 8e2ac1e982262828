"""Weights and checkpoints as safetensors files that say what they are."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from common.errors import DamageError, InputError
from common.storage.formats import parsing, safetensors_header, verify, with_metadata
from common.storage.text import read_limited

if TYPE_CHECKING:
    from torch import Tensor

MAX_BYTES = 2**30


def to_safetensors(tensors: Mapping[str, "Tensor"], kind: str, metadata: Mapping[str, str]) -> bytes:
    from safetensors.torch import save

    data = save({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()})
    return with_metadata(data, {"kind": kind, **metadata})


def read_tensors(url: str, kind: str) -> tuple[dict[str, "Tensor"], dict[str, str]]:
    from safetensors import SafetensorError
    from safetensors.torch import load

    data, metadata = read_verified(url, kind)
    try:
        return load(data), metadata
    except SafetensorError:
        raise _damaged(url, kind) from None


def read_verified(url: str, kind: str) -> tuple[bytes, dict[str, str]]:
    """The file and its metadata, without torch."""
    data = read_limited(url, MAX_BYTES)
    try:
        with parsing(url):
            metadata = safetensors_header(data)[0].get("__metadata__", {})
            if "kind" in metadata or "checksum" in metadata:
                verify(data, metadata, url)
    except DamageError:
        raise _damaged(url, kind) from None
    if metadata.get("kind") != kind:
        raise DamageError(f"{url} is not a {kind} that autotuab wrote.")
    return data, metadata


def _damaged(url: str, kind: str) -> InputError:
    remedy = f"Copy the {kind} again, or repeat the command that wrote it."
    return DamageError(f"{url} is damaged, or is not a safetensors file. {remedy}")
