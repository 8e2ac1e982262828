"""Fills the shard store, and preprocesses no recording that it holds already under another name or time."""

from collections import defaultdict
from functools import partial
from typing import Any

import pandas as pd

from common import log
from common.parallel import cores, in_processes, in_threads
from common.signals.extraction import REQUESTS_A_WORKER, Extract, Request, extract
from common.signals.readers import ACCESS_PROBLEMS
from common.storage import files, s3
from common.storage.checksums import fingerprint
from common.workspace import upgrades
from common.workspace.shards import ShardStore, without_tensor

RECORDINGS_FOR_PROCESSES = 1000
OWN = ["path", "lookup", "digest", "minutes"]  # What a row says of the file. The rest is about its samples.

Row = dict[str, Any]


def fill(store: ShardStore, todo: pd.DataFrame, contents: pd.DataFrame) -> int:
    """Writes a shard for each `batch`, and gives the number of recordings that had to be preprocessed."""
    held = contents[~contents.problem.isin(ACCESS_PROBLEMS)]
    # Format 1 went by modification times. A shard of it is taken on that word once, and never for a later change.
    unclaimed = held[held.lookup.isna() & ~held.key.isin(held.key[held.lookup.notna()])]
    todo = todo.assign(old_key=upgrades.shard_keys(todo).where(todo.is_used) if len(unclaimed) else None)
    by_digest: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in held[held.digest.isin(todo.digest)].dropna(subset="content").to_dict("records"):
        by_digest[row["digest"]][row["content"]] = row
    by_old_key = {row["key"]: row for row in unclaimed.to_dict("records")}
    batches = defaultdict(list)
    for recording in todo[[*OWN, "size", "is_used", "old_key", "batch"]].to_dict("records"):
        recording["adopted"] = by_old_key.get(recording["old_key"])
        recording["by_content"] = by_digest[recording["digest"]]
        batches[recording["batch"]].append(recording)

    remote = todo.path.map(files.is_remote).any()
    work = partial(_fill_batch, store, REQUESTS_A_WORKER if remote else 1)
    workers = cores() * (2 if remote else 1)
    # Threads start at once. Processes do not share a GIL, which tells with many cores or many requests.
    if len(todo) >= RECORDINGS_FOR_PROCESSES and (remote or workers > 2):
        done = in_processes(work, batches.values(), workers, s3.same_routes())
    else:
        done = in_threads(work, batches.values(), workers)
    return sum(log.progress("preprocess", (each for batch in done for each in batch), len(todo), "recordings"))


def _fill_batch(store: ShardStore, threads: int, recordings: list[Row]) -> list[bool]:
    """For each recording, whether it was preprocessed."""

    def read(recording: Row) -> Row | Extract:
        """Its row of links, unless it belongs in a new shard."""
        own = {name: recording[name] for name in OWN}
        if old := recording["adopted"]:
            return {**old, **own, "landmarks": store.landmarks_of(old), "content": None}
        digest = recording["digest"] if isinstance(recording["digest"], str) else None
        request = Request(recording["path"], recording["size"], recording["minutes"], digest, recording["is_used"])
        found = extract(request, store.recipe, recording["by_content"])
        if not request.is_used:
            return without_tensor(own, found)
        same = recording["by_content"].get(found.content or "")
        return same | own if same else found

    results = list(in_threads(read, recordings, threads))
    new = [(recording, each) for recording, each in zip(recordings, results, strict=True) if isinstance(each, Extract)]
    if new:
        keyed = [recording | {"key": fingerprint(recording["path"], recording["lookup"])} for recording, _ in new]
        store.write_shard(keyed, [found for _, found in new])
    if links := [each for each in results if isinstance(each, dict)]:
        store.write_links(links)
    return [isinstance(each, Extract) for each in results]
