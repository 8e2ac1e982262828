"""A roster is whom a model has learnt from. It stays in the workspace, beside the model's file."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from common.errors import DamageError, InputError
from common.settings.schema import Settings
from common.storage import files
from common.storage.checksums import checksum, file_checksum, fingerprint
from common.storage.formats import read_parquet
from common.storage.tensors import read_verified
from common.workspace.adoption import learnt_in_format_1
from common.workspace.models import MODEL, TEXT_MODEL, model_file
from common.workspace.results import RECORD, Result
from common.workspace.schemas import CATALOG, RECORDINGS, ROSTER, SOURCES, USED

UNKNOWN = "unknown"  # In a roster, it stands for the subjects of a model that was declared unrelated.
PLACES = {"model": ("train", MODEL), "text model": ("label", TEXT_MODEL)}


@dataclass(frozen=True)
class SavedModel:
    """One that a setting may name."""

    location: str | None
    kind: str
    settings: Settings

    @cached_property
    def url(self) -> str | None:
        return model_file(self.location) if self.location and self.kind == "model" else self.location

    def sources(self) -> pd.DataFrame:
        """For a stage's survey."""
        if not self.url:
            return SOURCES.from_rows()
        state = fingerprint(self._checksum, list(map(file_checksum, self._rosters)), self.settings.origin.unrelated)
        return SOURCES.from_rows([(self.kind, state)])

    def roster(self) -> pd.DataFrame:
        """It stops where it is not known whom the model has learnt from."""
        if not self.url:
            return ROSTER.from_rows()
        parts = [_read(url) if url.endswith(ROSTER.file) else self._of_format_1(url) for url in self._rosters]
        roster = pd.concat(parts or [ROSTER.from_rows([(None, None, [UNKNOWN], None)])], ignore_index=True)
        origin = self.settings.origin
        if is_complete(roster) or origin.unrelated:
            return roster
        if parts:
            why = f"{self.url} started from a model whose subjects are not known."
        else:
            why = f"Only its workspace knows whom {self.url} has learnt from, and they must not be tested on."
            why += f" {origin.workspace} did not train it." if origin.workspace else ""
            why += " Name that workspace with --set origin.workspace=FOLDER."
        raise InputError(
            f"{why} If none of this archive's patients can be among them, add --set origin.unrelated=true."
        )

    @cached_property
    def _checksum(self) -> str:
        return checksum(read_verified(str(self.url), self.kind)[0])

    @cached_property
    def _rosters(self) -> list[str]:
        """Beside the file, else in the workspace that the user names, else in this one."""
        found = self._rosters_in([files.parent(str(self.url))])
        for workspace in filter(None, [self.settings.origin.workspace, self.settings.out]):
            if not found:
                entries = files.walk(f"{workspace}/{PLACES[self.kind][0]}")
                found = self._rosters_in(dict.fromkeys(files.parent(entry.url) for entry in entries))
        return found

    def _rosters_in(self, folders: Iterable[str]) -> list[str]:
        """In the folders that hold this very model: the roster, or the record where format 1 had none."""
        found = []
        for folder in folders:
            if file_checksum(f"{folder}/{PLACES[self.kind][1]}") != self._checksum:
                continue
            if files.stat(roster := f"{folder}/{ROSTER.file}"):
                found += [roster] if (_read(roster).model == self._checksum).all() else []
            elif _result_at(folder).is_finished():
                found.append(f"{folder}/{RECORD}" if _result_at(folder).is_format_1 else roster)
        return found

    def _of_format_1(self, record: str) -> pd.DataFrame:
        result = _result_at(files.parent(record))
        recordings = result.input("index").table(RECORDINGS)
        if self.kind == "text model":
            catalog = result.table(CATALOG)
            return recordings[recordings.person.isin(catalog.person[catalog.test_set.isna()])].assign(landmarks=None)
        used = result.table(USED).query("split in ('train', 'valid')")
        learnt = recordings[recordings.person.isin(recordings.person[recordings.path.isin(used.path)])]
        # The file's own hashes also cover those whom its starting model had learnt from.
        hashes = json.loads(read_verified(str(self.url), self.kind)[1]["training_subjects"])
        rows = [(None, corpus or None, [each], None) for corpus, own in hashes.items() for each in own]
        return pd.concat([ROSTER.from_rows(rows), learnt[["corpus", "identifiers"]], learnt_in_format_1(result)])


def roster_of(model: bytes, recordings: pd.DataFrame) -> pd.DataFrame:
    """The table to store beside a model that has learnt from these."""
    return ROSTER.select(recordings.reindex(columns=list(ROSTER.columns)).assign(model=checksum(model)))


def is_complete(roster: pd.DataFrame) -> bool:
    return not (roster.identifiers.explode() == UNKNOWN).any()


def _read(url: str) -> pd.DataFrame:
    try:
        return read_parquet(url)
    except DamageError as damage:
        raise DamageError(f"{damage} Repeat the command that trained the model beside it.") from None


def _result_at(folder: str) -> Result:
    return Result(*folder.rsplit("/", 2))
