"""The store of preprocessed recordings that all cohorts with the same preprocessing share."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from safetensors.numpy import save

from common.parallel import in_threads
from common.settings.schema import Preprocess
from common.signals.preprocessing import Signal
from common.storage import files
from common.storage.workspace import FORMAT_VERSION, fingerprint, read_parquet, write_parquet

COLUMNS = {
    "key": "str",
    "path": "str",
    "minutes": "float64",
    "shard": "str",
    "shard_stamp": "str",
    "offset": "int64",
    "samples": "int64",
    "checksum": "int64",
    "start_s": "float64",
    "content": "str",
    "note": "str",
    "problem": "str",
}


@dataclass(frozen=True)
class ShardStore:
    workspace: str
    recipe: Preprocess

    @cached_property
    def fingerprint(self) -> str:
        # The minutes are in each recording's key instead, so that a 1- and a 20-minute cohort share their test set.
        return fingerprint(self.recipe.model_dump(mode="json", exclude={"minutes", "test_minutes"}))

    @property
    def url(self) -> str:
        return f"{self.workspace}/preprocess/{self.fingerprint}"

    def tensors_url(self, shard: str) -> str:
        return f"{self.url}/{shard}.safetensors"

    def table_url(self, shard: str) -> str:
        return f"{self.url}/{shard}.parquet"

    def wanted(self, cohort: pd.DataFrame) -> pd.DataFrame:
        """A cohort's used recordings, with the minutes and key of each."""
        used = cohort[cohort.split != "excluded"]
        minutes = [self.recipe.test_minutes if split == "test" else self.recipe.minutes for split in used.split]
        return used.assign(minutes=minutes, key=recording_keys)

    def write(self, recordings: pd.DataFrame, results: Sequence[Signal | str]) -> None:
        """A shard's name follows from its keys, so two pods with the same work write the same files."""
        outcomes = dict(zip(recordings.key, results, strict=True))
        shard = f"shard-{fingerprint(sorted(outcomes))}"
        signals = {key: outcome for key, outcome in outcomes.items() if isinstance(outcome, Signal)}
        metadata = {"format_version": str(FORMAT_VERSION)}
        data = save({key: signal.values for key, signal in signals.items()}, metadata)
        start = 8 + int.from_bytes(data[:8], "little")
        layout = json.loads(data[8:start])
        files.write(self.tensors_url(shard), data)
        written = files.stat(self.tensors_url(shard))

        def row(key: str, outcome: Signal | str) -> dict[str, object]:
            if isinstance(outcome, str):
                return {"offset": 0, "samples": 0, "checksum": 0, "problem": outcome}
            return {
                "offset": start + layout[key]["data_offsets"][0],
                "samples": len(outcome.values),
                "checksum": zlib.crc32(outcome.values.data),
                "start_s": outcome.start_s,
                "content": outcome.content,
                "note": outcome.note,
            }

        shared = {"shard": shard, "shard_stamp": written and written.stamp}
        named = recordings[["key", "path", "minutes"]].to_dict("records")
        rows = [each | shared | row(each["key"], outcomes[each["key"]]) for each in named]
        write_parquet(self.table_url(shard), _table(rows))  # Last: a shard without its table does not count.

    def contents(self) -> pd.DataFrame:
        """One row a key, from the shards that are whole."""
        stamps = {entry.url: entry.stamp for entry in files.walk(self.url) if files.parent(entry.url) == self.url}

        def checked(url: str) -> pd.DataFrame | None:
            if (table := shard_table(url)) is None:
                return None
            stamp = stamps.get(self.tensors_url(table.shard[0]))
            return table if stamp == table.shard_stamp[0] or (stamp and self._is_intact(table, stamp)) else None

        urls = [url for url in stamps if url.endswith(".parquet")]
        tables = [
            table for table in in_threads(checked, urls, min(8, files.threads_for(self.url))) if table is not None
        ]
        table = pd.concat([_table([]), *tables], ignore_index=True)
        return table.sort_values("problem", na_position="first", kind="stable").drop_duplicates("key")

    def _is_intact(self, table: pd.DataFrame, stamp: str) -> bool:
        """For a shard that was touched after its table was written: damaged, or only copied?"""
        data = memoryview(files.read(self.tensors_url(table.shard[0])))
        ends = table.offset + self.bytes_of(table.samples)
        try:
            json.loads(bytes(data[8 : 8 + int.from_bytes(data[:8], "little")]))
        except ValueError:
            return False
        if [zlib.crc32(data[start:end]) for start, end in zip(table.offset, ends, strict=True)] != list(table.checksum):
            return False
        write_parquet(self.table_url(table.shard[0]), table.assign(shard_stamp=stamp))
        return True

    def bytes_of(self, samples: pd.Series) -> pd.Series:
        return samples * 2 * len(self.recipe.electrodes)

    def discard(self, shard: str) -> None:
        files.remove(self.table_url(shard))


def shard_table(url: str) -> pd.DataFrame | None:
    """None if it is damaged or gone."""
    try:
        return read_parquet(url)
    except (FileNotFoundError, ValueError):
        return None
    except OSError as error:
        if error.errno:  # Without one it is Arrow's word for a corrupt file.
            raise
        return None


def recording_keys(recordings: pd.DataFrame) -> pd.Series:
    parts = (recordings[name].tolist() for name in ("path", "size", "stamp", "minutes"))
    return pd.Series(list(map(fingerprint, *parts)), recordings.index, "str")


def _table(rows: Sequence[Mapping[str, object]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
