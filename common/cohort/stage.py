"""Writes `cohort.parquet`: every indexed recording, with its split or the reason why it has none."""

import json
from typing import Any

import pandas as pd

from common.archive.draws import HELD_OUT, slice_of, stratum
from common.cohort.training_sets import Selection, apply_training_set
from common.cohort.withheld import withheld_contents
from common.console import say, say_reasons, tally
from common.errors import InputError
from common.settings.schema import Preprocess, Select, Settings
from common.signals import electrodes
from common.signals.preprocessing import why_too_short
from common.storage.workspace import Result, counted, fingerprint, finished_results, newest

COLUMNS = [
    *("path", "subject", "label", "split", "reason", "session", "source", "test_set"),
    *("person", "id", "corpus", "size", "stamp", "duration_s", "rate_hz", "reference", "age", "sex"),
]
FULL_TUEG_SUBJECTS = 5000
TUAB_EVALUATION_FILES = 276


def select_cohort(settings: Settings, labelled: Result) -> Result:
    own = settings.affecting("select")
    result = Result(settings.out, "select", fingerprint(own, labelled.fingerprint))
    if result.is_finished():
        result.make_newest(newest_cohort(settings))
        say("select", "already finished")
    else:
        table = labelled.input("index").table("recordings").merge(labelled.table("labels"), on="path")
        cohort, chosen = _cohort(table, settings)
        counts = _counts(cohort) | {"electrodes": chosen}
        _check(cohort, counts, labelled)
        previous = newest(settings.out, "select", lambda each: own.items() <= each.record["settings"].items())
        recipe = Preprocess(electrodes=chosen, skip_seconds=settings.preprocess.skip_seconds, check_quality=False)
        result.write_table(
            "cohort", cohort[COLUMNS].assign(withheld_content=withheld_contents(cohort, recipe, previous))
        )
        result.finish(own, [labelled], counts)
    _summarise(result.counts)
    return result


def newest_cohort(settings: Settings, pinned: str | None = None) -> Result:
    """With no archive given, that of the workspace, as long as it has only one."""
    wanted = {
        name: value for stage in ("index", "label", "select") for name, value in settings.affecting(stage).items()
    }
    if not settings.archive:
        del wanted["archive"]
    found = [
        result
        for result in finished_results(settings.out, "select")
        if result.fingerprint == pinned or (not pinned and wanted.items() <= result.record["settings"].items())
    ]
    if not found:
        raise InputError(
            f"{settings.out} holds no cohort {pinned or 'for these settings'}. Run `autotuab select` with the same "
            "archive and settings first (on a cluster, the Job autotuab-label)."
        )
    if len({tuple(result.record["settings"]["archive"]) for result in found}) > 1:
        raise InputError(f"{settings.out} holds cohorts of several archives. Say which with --archive.")
    return found[-1]


def _cohort(table: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, list[str]]:
    select, selection = settings.select, Selection(table)
    table = selection.table
    of_test_subject = table.test_set.notna()
    test = (table.curated_split == "test") | (table.test_set == HELD_OUT)
    selection.leave_out(of_test_subject & ~test, "subject is in the test set")
    selection.leave_out(test & (table.label == "unknown"), "no label")

    chosen = electrodes.choose(
        settings.preprocess.electrodes, map(str.split, _candidates(selection, select).electrodes)
    )
    montages = list(zip(table.electrodes, table.electrode_faults, strict=True))
    lacks = {each: electrodes.why_lacking(chosen, each[0].split(), json.loads(each[1])) for each in set(montages)}
    lacking = pd.Series([lacks[each] for each in montages], table.index, "str")
    selection.leave_out(lacking.notna(), lacking)
    selection.leave_out(~test & (table.duration_s < select.min_seconds), f"shorter than {select.min_seconds:g} s")
    too_short = table.duration_s.map(lambda seconds: why_too_short(seconds, settings.preprocess)).astype("str")
    selection.leave_out(too_short.notna(), too_short)
    if select.max_seconds:
        selection.leave_out(~test & (table.duration_s > select.max_seconds), f"longer than {select.max_seconds:g} s")
    selection.leave_out_copies(test)
    apply_training_set(selection, ~test, select.training_set, select.seed)

    valid = _validation(table[selection.kept & ~test], select)
    rest = table[selection.kept & ~test & ~table.person.isin(valid)]
    sampled = slice_of(stratum(rest.label, rest.person), select.train_share, 0, "share", select.seed)
    selection.leave_out(~rest.person.isin(sampled), "outside select.train_share")
    split = pd.Series("train", table.index).mask(table.person.isin(valid), "valid").mask(test, "test")
    return table.assign(split=split.where(selection.kept, "excluded")), chosen


def _candidates(selection: Selection, select: Select) -> pd.DataFrame:
    """The recordings whose electrodes matter."""
    table = selection.table[selection.kept]
    curated_only = select.training_set in ("tuab", "tuab-relabelled")
    return table[table.curated_label.notna() if curated_only else table.label != "unknown"].drop_duplicates("recording")


def _validation(training: pd.DataFrame, select: Select) -> pd.Index:
    if select.valid_fold is None and len(named := training.person[training.curated_split == "valid"]):
        return pd.Index(named)
    strata = stratum(training.label, training.person)
    return slice_of(strata, select.valid_share, select.valid_fold or 0, "valid", select.seed)


def _counts(cohort: pd.DataFrame) -> dict[str, Any]:
    test = cohort[cohort.split == "test"]
    own_test_subjects = cohort.person[cohort.curated_split == "test"]
    found_again = cohort.person[cohort.person.isin(own_test_subjects) & (cohort.curated_split != "test")]
    return {
        "files": len(cohort),
        "splits": {split: counted(cohort.label[cohort.split == split]) for split in ("train", "valid", "test")},
        "reasons": counted(cohort.reason),
        "own_test_subjects": own_test_subjects.nunique(),
        "test_subjects_in_training_archive": found_again.nunique(),
        "whole_tuab_evaluation_set": len(test) == int((test.layout == "tuab").sum()) == TUAB_EVALUATION_FILES,
    }


def _check(cohort: pd.DataFrame, counts: dict[str, Any], labelled: Result) -> None:
    tueg, tuab_test = (
        cohort.person[cohort.layout == "tueg"],
        cohort.person[(cohort.layout == "tuab") & (cohort.curated_split == "test")],
    )
    if tueg.nunique() >= FULL_TUEG_SUBJECTS and len(tuab_test) and not tuab_test.isin(tueg).any():
        raise InputError(
            "None of TUAB's evaluation subjects is among TUEG's, though TUAB is drawn from TUEG. The two releases' "
            "ids do not correspond, so test subjects could reach training. Use releases with the same id scheme."
        )
    for split, name in (("train", "training"), ("test", "test")):
        if len(found := counts["splits"][split]) < 2 and (split == "train" or not found):
            state = f"holds only one class ({tally(found)})" if found else "is empty"
            reasons = f" Left out: {'; '.join(f'{n:,} {why}' for why, n in list(counts['reasons'].items())[:4])}."
            reasons = reasons if counts["reasons"] else ""
            if others := [
                f"{tally(its)} in {other}" for other, its in counts["splits"].items() if its and other != split
            ]:
                reasons = f" There are {' and '.join(others)}.{reasons}"
            raise InputError(
                f"The {name} set {state}, and needs normal and abnormal recordings.{reasons}"
                f"\nCheck the labels in {labelled.file('catalog.csv')}, or add reports, labels or recordings."
            )


def _summarise(counts: dict[str, Any]) -> None:
    say("select", "; ".join(f"{split} {tally(labels) or 'none'}" for split, labels in counts["splits"].items()))
    if counts["own_test_subjects"]:
        found = f"{counts['test_subjects_in_training_archive']:,} of {counts['own_test_subjects']:,}"
        say("select", f"{found} test subjects were also found in the training archive, and kept out of training")
    else:
        say("select", "the archive has no test set, so one is held out by subject")
    say_reasons("select", counts["reasons"])
