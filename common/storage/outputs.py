"""Files for a folder of the user's, where only what autotuab wrote, and nobody changed since, may be replaced."""

from collections.abc import Iterable, Mapping

from common.errors import DamageError, InputError
from common.parallel import in_threads
from common.storage import files
from common.storage.checksums import checksum, file_checksum
from common.storage.formats import read_json, to_json

RECEIPT = ".autotuab-outputs.json"


def check_replaceable(folder: str, names: Iterable[str]) -> dict[str, str]:
    """The checksums of those that exist. A command calls it before long work, to refuse early."""
    names, ours = list(names), _receipt(folder)
    found = in_threads(file_checksum, [f"{folder}/{name}" for name in names], files.threads_for(folder))
    existing = {name: each for name, each in zip(names, found, strict=True) if each}
    for name, each in existing.items():
        if each not in ours.get(name, ()):
            raise InputError(
                f"{folder}/{name} is not as this release of autotuab wrote it, so it is not replaced. "
                "Move it away, or choose another --out."
            )
    return existing


def publish(folder: str, outputs: Mapping[str, bytes]) -> None:
    """Writes all of the files, or none if one is in the way."""
    existing = check_replaceable(folder, outputs)
    # First, and with the old checksums too, so that a stop halfway leaves no file that seems to be the user's.
    ours = {name: sorted({checksum(data), existing.get(name, checksum(data))}) for name, data in outputs.items()}
    files.write(f"{folder}/{RECEIPT}", to_json({"files": _receipt(folder) | ours}))
    list(in_threads(lambda name: files.write(f"{folder}/{name}", outputs[name]), outputs, files.threads_for(folder)))


def _receipt(folder: str) -> dict[str, list[str]]:
    try:
        return dict(read_json(f"{folder}/{RECEIPT}")["files"])
    except DamageError:
        return {}
