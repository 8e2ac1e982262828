"""Fills the shard store for a cohort, and tells later stages what it holds."""

from functools import partial
from typing import Any

import pandas as pd

from common.console import say, say_reasons, track
from common.errors import InputError, RecordingError
from common.parallel import cores, in_processes, in_threads, keep_freed_memory
from common.settings.schema import Preprocess, Settings
from common.signals.preprocessing import Signal, preprocess
from common.signals.readers import ACCESS_PROBLEMS, opened
from common.signals.shards import ShardStore
from common.storage import files, s3
from common.storage.workspace import Result, check_bad_share, counted

SHARD_BYTES = 2**27
SMALLEST_SHARD_BYTES = 2**21
SHARDS_WANTED = 32  # So that even a small cohort can be shared between pods.
REQUESTS_A_WORKER = 6
RECORDINGS_FOR_PROCESSES = 1000


def store_for(settings: Settings, cohort: Result) -> ShardStore:
    recipe = settings.preprocess.model_copy(update={"electrodes": cohort.counts["electrodes"]})
    return ShardStore(settings.out, recipe)


def seconds_used(store: ShardStore, wanted: pd.DataFrame) -> pd.Series:
    return (wanted.duration_s - store.recipe.skip_seconds).clip(upper=60 * wanted.minutes)


def shard_bytes(store: ShardStore, wanted: pd.DataFrame) -> pd.Series:
    return store.bytes_of(seconds_used(store, wanted) * store.recipe.rate_hz)


def signal_of(path: str, size: int, recipe: Preprocess, minutes: float) -> Signal | str:
    """The signal, or the reason why there is none."""
    try:
        with opened(path, size) as recording:
            return preprocess(recording, recipe, minutes)
    except RecordingError as problem:
        return str(problem)


def preprocess_cohort(settings: Settings, cohort: Result, part: int = 0, parts: int = 1) -> None:
    store = store_for(settings, cohort)
    result = Result(settings.out, "preprocess", f"{store.fingerprint}/{_account_name(store, cohort)}")
    wanted = store.wanted(cohort.table("cohort"))
    say("preprocess", f"{len(store.recipe.electrodes)} electrodes: {' '.join(store.recipe.electrodes)}")

    # Batches depend on the cohort alone, so that any number of parts, now or in a rerun, cuts the same shards.
    sizes = shard_bytes(store, wanted)
    batch = sizes.cumsum() // max(SMALLEST_SHARD_BYTES, min(SHARD_BYTES, sizes.sum() / SHARDS_WANTED))
    contents = store.contents()
    settled = contents.key[~contents.problem.isin(ACCESS_PROBLEMS)]
    todo = wanted.assign(batch=batch)[(pd.factorize(batch)[0] % parts == part) & ~wanted.key.isin(settled)]
    if len(todo):
        _write_shards(store, todo)
        contents = store.contents()

    if (held := _accounted(settings, store, wanted, contents)) is None:
        waiting = int((~wanted.key.isin(contents.key)).sum())
        say("preprocess", f"part {part} of {parts} did {len(todo):,} recordings; {waiting:,} wait for other parts")
        return
    counts: dict[str, Any] = {
        "recordings": int(held.problem.isna().sum()),
        "bytes": int(store.bytes_of(held.samples).sum()),
        "problems": counted(held.problem + " (" + held.label + ")"),
        "notes": counted(held.note),
    }
    if not result.is_finished() or result.counts != counts:
        result.finish(settings.affecting("preprocess"), [cohort], counts)
    done = f"{len(todo):,} read now" if len(todo) else "already finished"
    say("preprocess", f"{counts['recordings']:,} recordings in shards ({done})")
    say_reasons("preprocess", counts["problems"])
    for note, count in counts["notes"].items():
        say("preprocess", f"{count:>7,} kept: {note}")


def _account_name(store: ShardStore, cohort: Result) -> str:
    return f"{cohort.fingerprint}-{store.recipe.minutes:g}-{store.recipe.test_minutes:g}"


def _write_shards(store: ShardStore, todo: pd.DataFrame) -> None:
    """Threads start at once. Processes do not share a GIL, which tells with many cores or many requests."""
    batches = [batch[["key", "path", "size", "minutes"]] for _, batch in todo.groupby("batch")]
    remote = todo.path.map(files.is_remote).any()
    work, workers = partial(_write_shard, store, REQUESTS_A_WORKER if remote else 1), cores() * (2 if remote else 1)
    if len(todo) >= RECORDINGS_FOR_PROCESSES and (remote or workers > 2):
        sizes = in_processes(work, batches, workers, s3.same_routes())
    else:
        sizes = in_threads(work, batches, workers)
    for _ in track("preprocess", (each for size in sizes for each in range(size)), len(todo), "recordings"):
        pass


def _write_shard(store: ShardStore, threads: int, batch: pd.DataFrame) -> int:
    def read(row: Any) -> Signal | str:
        return signal_of(row.path, row.size, store.recipe, row.minutes)

    keep_freed_memory()
    store.write(batch, list(in_threads(read, batch.itertuples(), threads)))
    return len(batch)


def preprocessed(settings: Settings, cohort: Result) -> tuple[ShardStore, pd.DataFrame]:
    """Each used recording of a cohort, with its place in a shard or the problem that its samples showed."""
    store = store_for(settings, cohort)
    if (held := _accounted(settings, store, store.wanted(cohort.table("cohort")), store.contents())) is None:
        raise InputError(
            "Some of the cohort's recordings are not in shards. Run `autotuab preprocess` with the same settings "
            "first (on a cluster, the Job autotuab-preprocess)."
        )
    return store, held


def _accounted(
    settings: Settings, store: ShardStore, wanted: pd.DataFrame, contents: pd.DataFrame
) -> pd.DataFrame | None:
    held = wanted.merge(contents.drop(columns=["path", "minutes"]), on="key")
    if len(held) < len(wanted):
        return None
    check_bad_share("preprocess", held.problem, settings.max_bad_share, f"the tables in {store.url}")
    return held
