"""Trains the network, chooses its operating point, and notes whom it has learnt from."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from common.errors import InputError
from common.settings.schema import Preprocess, Settings
from common.splits.leaks import check_sides, in_roster, side_of
from common.splits.training_sets import Selection
from common.stages.preprocess import PREPROCESS, preprocessed_cohort, store_of
from common.stages.select import SELECT
from common.statistics.counts import counted, listed
from common.training.curves import CURVES, EVENTS, curve_files
from common.training.data import check_classes, with_label_origin
from common.workspace.models import MODEL
from common.workspace.results import Result
from common.workspace.rosters import SavedModel, roster_of
from common.workspace.schemas import ROSTER, SIGNALS, USED, VALIDATION
from common.workspace.stage import Job, Outcome, Outputs, Stage, Task

if TYPE_CHECKING:
    from common.models.saved import Model


def with_global_batch(settings: Settings, ranks: int) -> Settings:
    """The same training, with `batch_per_rank` worked into the batch size, so that a fingerprint covers it."""
    train = settings.train
    if train.batch_per_rank:
        train = train.model_copy(update={"batch_size": train.batch_size * ranks, "batch_per_rank": False})
    return settings.model_copy(update={"train": train})


def _starting_model(task: Task) -> SavedModel:
    return SavedModel(task.settings.train.start_from, "model", task.settings)


def work(task: Task) -> Outcome | None:
    from common.models.saved import Model, load_model
    from common.training.operating_point import operating_point
    from common.training.ranks import own_rank
    from common.workspace.weights import Fitter

    train, store = task.settings.train, store_of(task.inputs[PREPROCESS])
    start = _starting_model(task)
    base = load_model(start.url) if start.url else None
    if base:
        _check_fit(base, train.architecture, store.recipe)
    base_roster = start.roster()
    recordings = _without_subjects_of(base_roster, preprocessed_cohort(task))
    used = with_label_origin(recordings, train.labels)
    check_classes(recordings, pretrain=train.pretrain)
    check_classes(used, pretrain=False)
    trained_on = pd.concat([base_roster, side_of(recordings if train.pretrain else used, "train")])
    check_sides(trained_on, side_of(used, "valid"), side_of(used, "test"))

    fitter = Fitter(task, store, recordings, start.url, own_rank())
    members = fitter.members()
    if not fitter.ranks.leads:
        return None
    validation = used[used.split == "valid"].assign(log_odds=np.mean([each.validation for each in members], axis=0))
    point = operating_point(validation, train)
    synthetic = bool(used.synthetic.any() or (base and base.synthetic))
    networks = [fitter.network(each.state) for each in members]
    model = Model(train.architecture, networks, store.recipe, point, synthetic).to_bytes()

    first, selected = members[0], used[used.was_selected]
    outputs: Outputs = {
        MODEL: model,
        ROSTER: roster_of(model, pd.concat([trained_on, side_of(used, "valid")])),
        USED: USED.select(selected),
        VALIDATION: VALIDATION.select(validation.assign(p_abnormal=point.probability(validation.log_odds))),
    }
    outputs.update(curve_files(first.curves).items())
    counts = {
        "splits": counted(selected.split),
        "reasons": counted(used.reason[task.inputs[PREPROCESS].table(SIGNALS).reason.isna()]),
        "epochs": len(first.curves),
        "crops_per_second": float(np.median([epoch["crops_per_second"] for epoch in first.curves])),
        "threshold": point.threshold,
        "threshold_reason": point.reason,
        "hardware": first.hardware,
        "ranks": first.ranks,
    }
    return Outcome(outputs, counts)


def _check_fit(base: "Model", architecture: str, recipe: Preprocess) -> None:
    theirs = base.preprocessing
    if (base.architecture, theirs.electrodes, theirs.rate_hz) != (architecture, recipe.electrodes, recipe.rate_hz):
        raise InputError(
            f"train.start_from needs the model's own network and input: set train.architecture={base.architecture}, "
            f"preprocess.electrodes=[{', '.join(theirs.electrodes)}] and preprocess.rate_hz={theirs.rate_hz}."
        )


def _without_subjects_of(roster: pd.DataFrame, recordings: pd.DataFrame) -> pd.DataFrame:
    """Those that a starting model has learnt from can neither validate nor test."""
    selection = Selection(recordings)
    known = in_roster(recordings, roster) & recordings.split.isin(("valid", "test"))
    selection.leave_out(known, "the starting model was trained on this subject")
    return selection.result()


def status(result: Result) -> str:
    counts, network = result.counts, result.record["settings"]["train"]["architecture"]
    return f"{network}, {counts['epochs']} epochs on {counts['ranks']} × {counts['hardware']}"


def summary(result: Result) -> Iterator[str]:
    counts = result.counts
    yield from listed(counts["reasons"])
    yield f"{counts['epochs']} epochs at {counts['crops_per_second']:,.0f} crops a second"
    yield f"threshold {counts['threshold']:.3g}: {counts['threshold_reason']}"
    yield f"model: {result.file(MODEL)}"


OUTPUTS = (MODEL, ROSTER, USED, VALIDATION, CURVES, EVENTS)
TRAIN = Stage(
    name="train",
    version=1,
    settings=("train", "compute.precision"),
    inputs=(SELECT, PREPROCESS),
    survey=lambda task: _starting_model(task).sources(),
    outputs=OUTPUTS,
    permanent=OUTPUTS,
    work=work,
    summary=summary,
    status=status,
    job=Job("train", "train", "trains the network, or resumes from its checkpoint"),
)
