"""Where a saved model is, and its roster: whom it has learnt from. That stays in its workspace, beside the file."""

import json
from collections.abc import Iterator

import pandas as pd

from common.errors import DamageError, InputError
from common.settings.schema import Origin
from common.storage import files
from common.storage.checksums import checksum, file_checksum
from common.storage.formats import read_parquet
from common.storage.tensors import read_verified
from common.workspace.adoption import learnt_in_format_1
from common.workspace.results import RECORD, Result, current
from common.workspace.schemas import CATALOG, RECORDINGS, ROSTER, SOURCES

MODEL, TEXT_MODEL = "model.safetensors", "text-model.safetensors"
CHECKPOINT, CHECKPOINT_INPUTS = "checkpoint.safetensors", "inputs.json"
UNKNOWN = "unknown"  # In a roster, it stands for those of a model that was declared unrelated.
STAGE_OF_KIND = {"model": "train", "text model": "label"}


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


def with_model(roster: pd.DataFrame, model: bytes) -> pd.DataFrame:
    """The roster as it is stored beside that model."""
    return ROSTER.select(roster.reindex(columns=list(ROSTER.columns)).assign(model=checksum(model)))


def survey_model(url: str | None, kind: str, origin: Origin, workspace: str) -> pd.DataFrame:
    """A stage's source for a saved model, if it has one, with its `url` and the `rosters` that go with it."""
    rows = []
    if url:
        rosters = _roster_files(url, kind, origin, workspace)
        rows.append((kind, str([*map(file_checksum, [url, *rosters]), origin.unrelated]), url, rosters))
    return pd.DataFrame(rows, columns=[*SOURCES.columns, "url", "rosters"])


def read_roster(survey: pd.DataFrame, origin: Origin) -> pd.DataFrame:
    """Of the surveyed model, if there is one. It stops where it is not known whom that has learnt from."""
    if survey.empty:
        return ROSTER.from_rows()
    model = survey.iloc[0]
    parts = [_read(url) if url.endswith(ROSTER.file) else _of_format_1(model.url, url) for url in model.rosters]
    roster = pd.concat(parts or [ROSTER.from_rows([(None, None, [UNKNOWN], None)])], ignore_index=True)
    if is_complete(roster) or origin.unrelated:
        return roster
    if parts:
        lacking = f"{model.url} started from a model whose subjects are not known."
    else:
        lacking = f"Only its workspace knows whom {model.url} has learnt from, and they must not be tested on."
        lacking += f" {origin.workspace} did not train it." if origin.workspace else ""
        lacking += " Name that workspace with --set origin.workspace=FOLDER."
    raise InputError(
        f"{lacking} If none of this archive's patients can be among them, add --set origin.unrelated=true."
    )


def is_complete(roster: pd.DataFrame) -> bool:
    return not (roster.identifiers.explode() == UNKNOWN).any()


def _roster_files(url: str, kind: str, origin: Origin, workspace: str) -> list[str]:
    own = checksum(read_verified(url, kind)[0])
    found = list(_rosters_in([files.parent(url)], own, kind))
    for each in filter(None, [origin.workspace, workspace]):
        if not found:
            folders = {files.parent(entry.url) for entry in files.walk(f"{each}/{STAGE_OF_KIND[kind]}")}
            found = list(_rosters_in(sorted(folders), own, kind))
    return found


def _rosters_in(folders: list[str], own: str, kind: str) -> Iterator[str]:
    """In the folders that hold this very model: the roster, or the record where format 1 had none."""
    for folder in folders:
        if file_checksum(f"{folder}/{MODEL if kind == 'model' else TEXT_MODEL}") != own:
            continue
        if files.stat(roster := f"{folder}/{ROSTER.file}"):
            if (_read(roster).model == own).all():
                yield roster
        elif _result_at(folder).is_finished() and _result_at(folder).is_format_1:
            yield f"{folder}/{RECORD}"


def _read(url: str) -> pd.DataFrame:
    try:
        return read_parquet(url)
    except DamageError as damage:
        raise DamageError(f"{damage} Repeat the command that trained the model beside it.") from None


def _result_at(folder: str) -> Result:
    return Result(*folder.rsplit("/", 2))


def _of_format_1(url: str, record: str) -> pd.DataFrame:
    result = _result_at(files.parent(record))
    if result.stage == "label":
        catalog, recordings = result.table(CATALOG), result.input("index").table(RECORDINGS)
        taught = recordings.person.isin(catalog.person[catalog.test_set.isna()])
        return recordings[taught].reindex(columns=list(ROSTER.columns))
    # The file's own hashes also cover those whom its starting model had learnt from.
    hashes = json.loads(read_verified(url, "model")[1]["training_subjects"])
    rows = [(None, corpus or None, [each], None) for corpus, own in hashes.items() for each in own]
    return pd.concat([ROSTER.from_rows(rows), learnt_in_format_1(result)])
