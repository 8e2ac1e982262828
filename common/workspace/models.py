"""Where a workspace keeps its models."""

from common.errors import DamageError, InputError
from common.storage import files
from common.workspace.results import current

MODEL, TEXT_MODEL = "model.safetensors", "text-model.safetensors"
CHECKPOINT, CHECKPOINT_INPUTS = "checkpoint.safetensors", "inputs.json"


def model_file(location: str) -> str:
    """Of a file, a train result's folder, or a workspace."""
    for url in (location, f"{location}/{MODEL}"):
        if files.stat(url):
            return url
    if not (trained := current(location, "train")):
        raise InputError(
            f"{location} is neither a model file nor a workspace with a model. Run `autotuab train` first."
        )
    if not files.stat(trained.file(MODEL)):
        raise DamageError(f"{trained.file(MODEL)} is missing. Repeat the `autotuab train` or `run` that wrote it.")
    return trained.file(MODEL)
