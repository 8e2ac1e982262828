"""Finds the shards, checkpoints and models that format 1 left, so that no finished work is done again."""

import hashlib
from collections.abc import Iterator

import pandas as pd

from common.settings.schema import Preprocess, Settings
from common.storage import files
from common.storage.formats import read_parquet
from common.workspace import upgrades
from common.workspace.models import CHECKPOINT
from common.workspace.results import Result, finished_results
from common.workspace.schemas import COHORT, ROSTER, USED
from common.workspace.shards import ShardStore, shard_table, store_for

LEARNT = ("train", "valid")


def held_in_format_1(cohort: Result, recipe: Preprocess) -> tuple[ShardStore, pd.DataFrame]:
    """A cohort's used recordings as it stored them, each with its row in the shards."""
    store = store_for(cohort.workspace, recipe.model_copy(update={"electrodes": cohort.counts["electrodes"]}), 1)
    table = read_parquet(cohort.file(COHORT.file))
    used = table[table.split != "excluded"]
    used = used.assign(minutes=(used.split == "test").map({True: recipe.test_minutes, False: recipe.minutes}))
    urls = [entry.url for entry in files.walk(store.url) if entry.url.endswith(".parquet")]
    rows = [each for each in map(shard_table, urls) if each is not None and each.lookup.isna().all()]
    if not rows:
        return store, used[:0]
    shards = pd.concat(rows).sort_values("problem", na_position="first", kind="stable").drop_duplicates("key")
    held = used.assign(key=upgrades.shard_keys(used)).merge(shards.drop(columns=["path", "minutes"]), on="key")
    # What format 1 itself found to be copies, it left out.
    copied = held.content.notna() & (held.content.duplicated(keep=False) | held.content.isin(table.withheld_content))
    return store, held.assign(has_copy=held.person.isin(held.person[copied]))


def learnt_in_format_1(trained: Result) -> pd.DataFrame:
    """The landmarks of the recordings that a model has learnt from, as rows of a roster."""
    store, held = held_in_format_1(trained.input("select"), Preprocess(**trained.record["settings"]["preprocess"]))
    used = trained.table(USED)
    learnt = held[held.path.isin(used.path[used.split.isin(LEARNT)])]
    return ROSTER.from_rows((None, None, [], store.landmarks_of(row)) for row in learnt.to_dict("records"))


def training_in_format_1(settings: Settings, signals: pd.DataFrame, start: str | None) -> Result | None:
    """Where format 1 left a checkpoint or a model of a training with these settings on these very recordings."""
    digest = hashlib.sha256(files.read(start)).hexdigest()[:16] if start else None
    for cohort in filter(lambda each: each.is_format_1, finished_results(settings.out, "select")):
        _, held = held_in_format_1(cohort, settings.preprocess)
        if held.empty or not _learn_the_same(held, signals):
            continue
        for spelling in _batch_spellings(settings):
            old = Result(
                settings.out, "train", str(upgrades.train_fingerprint(spelling, cohort.fingerprint, held, digest))
            )
            # A finished one does not say in its name how many ranks each had that batch.
            if files.stat(old.file(CHECKPOINT)) or (old.is_finished() and not spelling.train.batch_per_rank):
                return old
    return None


def _learn_the_same(held: pd.DataFrame, signals: pd.DataFrame) -> bool:
    """If today's split keeps anyone else out of training, the old weights have learnt from them."""
    copies = held.checksum[held.has_copy]

    def learnt(table: pd.DataFrame) -> list[list[object]]:
        rows = table[table.split.isin(LEARNT) & (table.samples > 0) & ~table.checksum.isin(copies)]
        return list(rows[["checksum", "split", "label"]].values.tolist())

    return learnt(held) == learnt(signals)


def _batch_spellings(settings: Settings) -> Iterator[Settings]:
    """Format 1 named a global batch by each rank's part of it, under `batch_per_rank`."""
    yield settings
    batch = settings.train.batch_size
    for ranks in (each for each in range(1, batch) if batch % each == 0):
        train = settings.train.model_copy(update={"batch_size": batch // ranks, "batch_per_rank": True})
        yield settings.model_copy(update={"train": train})
