"""Short names for values and for bytes."""

import hashlib
import json
from typing import Any

import xxhash

from common.storage import files


def fingerprint(*parts: object) -> str:
    """Of JSON values. Stored names and random draws come from it, so it never changes."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def checksum(*buffers: Any) -> str:
    state = xxhash.xxh3_64()
    for buffer in buffers:
        state.update(buffer)
    return state.hexdigest()


def file_checksum(url: str) -> str | None:
    return checksum(files.read(url)) if files.stat(url) else None
