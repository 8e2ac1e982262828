"""What a run would read and write."""

import math

from rich.filesize import decimal

from common import pipeline
from common.console import say
from common.settings.schema import Settings
from common.signals.stage import seconds_used, shard_bytes, store_for

BYTES_A_POD = 30e9  # Five minutes' work at 100 MB a second.
MAX_PODS = 64
BYTES_A_GPU = 0.7 * 80e9


def dry_run(settings: Settings) -> None:
    """The table stages do run, since the rest follows from the cohort. No samples are fetched."""
    cohort = pipeline.select(settings)
    store = store_for(settings, cohort)
    wanted = store.wanted(cohort.table("cohort"))
    todo = wanted[~wanted.key.isin(store.contents().key)]
    fetched = (todo["size"] * seconds_used(store, todo) / todo.duration_s).sum()
    sizes = shard_bytes(store, wanted)
    training = sizes[wanted.split != "test"].sum()
    say(
        "plan",
        f"{len(wanted):,} files are used; {len(todo):,} are still to preprocess, {decimal(int(fetched))} to fetch",
    )
    say(
        "plan",
        f"shards: {decimal(int(sizes.sum()))}, of which training needs {decimal(int(training))} of scratch space",
    )
    pods = min(MAX_PODS, max(1, math.ceil(fetched / BYTES_A_POD)))
    say(
        "plan",
        f"suggested pods: {pods} to preprocess; {math.ceil(training / BYTES_A_GPU)} GPU of 80 GB to hold the data",
    )
