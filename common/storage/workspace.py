"""Results in `WORKSPACE/STAGE/FINGERPRINT/`, each made whole by a completion record that is written last."""

import hashlib
import io
import json
import platform
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from typing import Any

import pandas as pd

from common.errors import InputError
from common.parallel import in_threads
from common.storage import files

FORMAT_VERSION = 1
RECORD = "complete.json"
MODEL = "model.safetensors"
SOFTWARE = ("autotuab", "torch", "numpy", "pandas", "edfio", "mne", "soxr")


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def table_fingerprint(table: pd.DataFrame) -> str:
    digest = hashlib.sha256()
    for start in range(0, len(table), 10_000):
        digest.update(table.iloc[start : start + 10_000].to_json(orient="values").encode())
    return digest.hexdigest()[:16]


def check_version(found: object, url: str) -> None:
    if str(found) != str(FORMAT_VERSION):
        raise InputError(
            f"{url} has format version {found}, and this release reads {FORMAT_VERSION}. Upgrade autotuab."
        )


def read_parquet(url: str) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pq.read_table(pa.BufferReader(files.read(url)), page_checksum_verification=True)
    check_version(table.schema.metadata[b"format_version"].decode(), url)
    return table.to_pandas()


def write_parquet(url: str, frame: pd.DataFrame) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pa.Table.from_pandas(frame, preserve_index=False)
    table = table.replace_schema_metadata({**table.schema.metadata, "format_version": str(FORMAT_VERSION)})
    pq.write_table(table, buffer := io.BytesIO(), write_page_checksum=True)
    files.write(url, buffer.getvalue())


def write_json(url: str, values: Mapping[str, Any]) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **values}, indent=2, allow_nan=False)
    files.write(url, f"{text}\n".encode())


def read_json(url: str) -> dict[str, Any]:
    try:
        values: dict[str, Any] = json.loads(files.read(url))
    except ValueError:
        raise InputError(f"{url} is damaged. Remove it, and its stage will be made again.") from None
    check_version(values.get("format_version"), url)
    return values


def counted(column: pd.Series) -> dict[str, int]:
    """How often each value occurs, most frequent first, leaving out missing ones."""
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return {str(value): int(count) for value, count in counts.items()}


@dataclass(frozen=True)
class Result:
    workspace: str
    stage: str
    fingerprint: str
    started: float = field(default_factory=time.monotonic, compare=False)

    @property
    def url(self) -> str:
        return f"{self.workspace}/{self.stage}/{self.fingerprint}"

    def file(self, name: str) -> str:
        return f"{self.url}/{name}"

    def table(self, name: str) -> pd.DataFrame:
        return read_parquet(self.file(f"{name}.parquet"))

    def write_table(self, name: str, frame: pd.DataFrame) -> None:
        write_parquet(self.file(f"{name}.parquet"), frame)

    def is_finished(self) -> bool:
        return files.stat(self.file(RECORD)) is not None

    @cached_property
    def record(self) -> dict[str, Any]:
        return read_json(self.file(RECORD))

    @property
    def counts(self) -> dict[str, Any]:
        return dict(self.record["counts"])

    def input(self, stage: str) -> "Result":
        return Result(self.workspace, stage, self.record["inputs"][stage])

    def finish(self, settings: Mapping[str, Any], inputs: Sequence["Result"], counts: Mapping[str, Any]) -> None:
        """The record carries its inputs' settings and inputs too, so that it tells the whole ancestry."""
        record = {
            "stage": self.stage,
            "settings": {k: v for each in inputs for k, v in each.record["settings"].items()} | dict(settings),
            "inputs": {k: v for each in inputs for k, v in each.record["inputs"].items()}
            | {each.stage: each.fingerprint for each in inputs},
            "counts": counts,
            "seconds": round(time.monotonic() - self.started, 2),
            "finished": datetime.now(UTC).isoformat(),
            "software": {"python": platform.python_version()} | {name: version(name) for name in SOFTWARE},
        }
        write_json(self.file(RECORD), record)

    def make_newest(self, rival: "Result | None", **counts: Any) -> None:
        """For a result that is asked for again after another, as when a setting or the archive is changed back."""
        if rival != self:
            now = datetime.now(UTC).isoformat()
            write_json(self.file(RECORD), self.record | {"finished": now, "counts": self.counts | counts})


def finished_results(workspace: str, stage: str) -> list[Result]:
    """Oldest first."""
    root = f"{workspace}/{stage}"
    records = [entry.url for entry in files.walk(root) if files.name(entry.url) == RECORD]
    results = [Result(workspace, stage, files.parent(url).removeprefix(f"{root}/")) for url in records]
    times = list(in_threads(lambda result: result.record["finished"], results, files.threads_for(root)))
    return [result for _, result in sorted(zip(times, results, strict=True), key=lambda pair: pair[0])]


def newest(workspace: str, stage: str, wanted: Callable[[Result], bool] = bool) -> Result | None:
    return next(filter(wanted, reversed(finished_results(workspace, stage))), None)


def current_model(workspace: str) -> Result | None:
    """That of the last `train` or `run`. A study's, an ensemble's members and the like are auxiliary."""
    return newest(workspace, "train", lambda result: not result.counts["auxiliary"])


def model_file(location: str) -> str:
    """Of a file, a train result's folder, or a workspace."""
    for url in (location, f"{location}/{MODEL}"):
        if files.stat(url):
            return url
    if trained := current_model(location):
        return trained.file(MODEL)
    raise InputError(f"{location} is neither a model file nor a workspace with a model. Run `autotuab train` first.")


def check_bad_share(stage: str, problems: pd.Series, limit: float, listed_in: str) -> None:
    bad = int(problems.notna().sum())
    if bad > max(10, limit * len(problems)):
        raise InputError(
            f"{stage} cannot use {bad:,} of {len(problems):,} files, most often because: {problems.mode()[0]}. "
            f"They are listed in {listed_in}; mend them, or raise max_bad_share from {limit}."
        )
