"""The recordings that training finally uses, and each rank's part of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from common.cohort.training_sets import CURATED_SOURCES
from common.console import tally
from common.errors import InputError
from common.settings.schema import Train
from common.storage.workspace import counted
from common.training.ranks import Ranks


def finally_used(held: pd.DataFrame, withheld: Sequence[str], settings: Train) -> pd.DataFrame:
    """Leaves out what only the samples showed. `held` is a cohort's recordings with their rows in the shards."""
    table = held.assign(reason=held.problem)

    def leave_out(which: pd.Series, reason: str) -> None:
        table["reason"] = table.reason.mask(table.reason.isna() & which, reason)

    for split, others in (("test", ("train", "valid")), ("valid", ("train",))):
        # Two subjects with the same recording may be one person, so all that the other has goes too.
        copies = table.content.notna() & table.content.isin([*table.content[table.split == split], *withheld])
        twins = table.person[copies & table.split.isin(others)]
        leave_out(table.person.isin(twins), f"subject shares a recording with the {split} set")
    ranked = table[table.reason.isna() & table.content.notna()].sort_values("source", key=_not_curated, kind="stable")
    same_standing = ranked.groupby([ranked.content, _not_curated(ranked.source)]).label
    leave_out(table.index.isin(ranked.index[same_standing.transform("nunique") > 1]), "copies have different labels")
    leave_out(table.index.isin(ranked.index[ranked.content.duplicated()]), "copy of another file")
    training = table[(table.split == "train") & table.reason.isna()]
    if settings.pretrain and len(training.groupby([_not_curated(training.source), "label"])) < 4:
        raise InputError("train.pretrain needs both classes with report labels and both with curated ones. Unset it.")
    if settings.labels != "all":
        other_origin = _not_curated(table.source) == (settings.labels == "curated")
        leave_out((table.split == "train") & other_origin, f"train.labels is {settings.labels}")

    table["split"] = table.split.where(table.reason.isna(), "excluded")
    if len(labels := counted(table.label[table.split == "train"])) < 2:
        raise InputError(
            f"Training needs normal and abnormal recordings, and is left with {tally(labels) or 'none'}. "
            f"Left out: {tally(counted(table.reason))}."
        )
    return table


def _not_curated(source: pd.Series) -> pd.Series:
    return ~source.isin(CURATED_SOURCES)


@dataclass(frozen=True)
class Part:
    whole: pd.DataFrame  # Every rank's training and validation recordings.
    own: pd.DataFrame  # This rank's, training first, numbered from 0.


def part_of(used: pd.DataFrame, ranks: Ranks, bag: int) -> Part:
    """Deals each class out by size. A class with fewer members than there are ranks is dealt again, so all have it."""
    whole = used[used.split.isin(("train", "valid"))].sort_values("split", kind="stable")
    whole = whole.assign(group=whole.groupby(["person", "session", "label"]).ngroup() if bag > 1 else whole.index)
    own: list[int] = []
    for (split, _), members in whole.groupby(["split", "label"]):
        groups = members.groupby("group").samples.sum().sort_values(kind="stable").index
        dealt = groups[ranks.own :: ranks.count].tolist()
        own += dealt or ([groups[ranks.own % len(groups)]] if split == "train" else [])
    return Part(whole, whole[whole.group.isin(own)].reset_index(drop=True))
