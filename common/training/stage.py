"""Writes `model.safetensors`, its learning curves, and `used.parquet`, the list that training finally used."""

from dataclasses import dataclass, replace

import pandas as pd
import torch

from common.console import say, say_reasons
from common.errors import InputError
from common.models.hardware import Hardware, hardware_for
from common.models.network import architecture
from common.models.phases import scored_series
from common.models.saved import Model, OperatingPoint, Seen, load_model
from common.settings.loading import changed
from common.settings.schema import Settings
from common.signals.mapping import mapped_signals
from common.signals.shards import ShardStore
from common.storage import files
from common.storage.workspace import MODEL, Result, counted, newest
from common.training.curves import read_curves, write_curves
from common.training.data import finally_used, part_of
from common.training.identity import Inputs
from common.training.loop import Trainer, learning_rate
from common.training.operating_point import operating_point
from common.training.ranks import Ranks, joined

FINE_TUNING_RATE = 0.1
USED = ["path", "subject", "session", "label", "source", "split", "reason"]


@dataclass(frozen=True)
class Trained:
    model: Model
    validation: pd.DataFrame  # With `path` and `log_odds`.
    curves: list[dict[str, float]]


def train_model(settings: Settings, inputs: Inputs, *, auxiliary: bool) -> None:
    hardware = hardware_for(settings.compute)
    with joined(hardware) as ranks:
        say("train", f"on {hardware}" + (f", {ranks.count} ranks" if ranks.count > 1 else ""))
        try:
            Training(inputs, hardware, ranks).result(settings, auxiliary=auxiliary)
        except torch.OutOfMemoryError:
            raise InputError(
                "The GPU is out of memory. Lower train.batch_size, or set compute.data_on_device=false."
            ) from None


@dataclass(frozen=True)
class Training:
    inputs: Inputs
    hardware: Hardware
    ranks: Ranks

    def result(self, settings: Settings, *, auxiliary: bool) -> Result:
        """An ensemble's members and a pre-training are results of their own, so they resume and are shared."""
        result = self.inputs.result(settings)
        if self.ranks.gathered(result.is_finished())[0]:
            return result
        used = finally_used(self.inputs.held, self.inputs.withheld, settings.train)
        base = load_model(settings.train.start_from) if settings.train.start_from else None
        if base:
            used = _without_subjects_of(base, used, settings, self.inputs.store)
        members = self._members(settings)
        trained = _combined(members) if members else self._one(settings, used, base, result)
        if self.ranks.leads:
            self._write(result, settings, used, trained, auxiliary=auxiliary)
        self.ranks.any(True)
        return result

    def _members(self, settings: Settings) -> list[Result]:
        """The finished results whose networks this one is made of, if it need not train its own."""
        if (size := settings.train.ensemble) > 1:
            seeds = range(size * settings.train.seed, size * (settings.train.seed + 1))
            alone = [changed(settings, {"train": {"ensemble": 1, "seed": seed}}) for seed in seeds]
            return [self.result(member, auxiliary=True) for member in alone]
        weights = self.inputs.weights(settings)
        twin = newest(settings.out, "train", lambda result: result.counts["weights"] == weights)
        return list(filter(None, self.ranks.gathered(twin)[:1]))

    def _one(self, settings: Settings, used: pd.DataFrame, base: Model | None, result: Result) -> Trained:
        store, kind = self.inputs.store, architecture(settings.train.architecture)
        if settings.train.pretrain:
            first = changed(settings, {"train": {"pretrain": False, "labels": "reports"}})
            curated = finally_used(
                self.inputs.held, self.inputs.withheld, changed(first, {"train.labels": "curated"}).train
            )
            used = used[curated.split != "excluded"]
            base = load_model(self.result(first, auxiliary=True).url)
            settings = changed(settings, {"train.learning_rate": FINE_TUNING_RATE * learning_rate(settings, kind)})
        torch.manual_seed(settings.train.seed)
        network = base.networks[0] if base else kind(len(store.recipe.electrodes))
        part = part_of(used, self.ranks, settings.train.session_bag)
        signals = mapped_signals("train", store, part.own)
        trainer = Trainer(network, part, signals, settings, self.hardware, self.ranks, result.url)
        curves = trainer.fit()
        valid = part.own[part.own.split == "valid"]
        scored = scored_series([network], (signals[row] for row in valid.index), self.hardware)
        validation = self.ranks.gathered(valid[["path"]].assign(log_odds=[each.log_odds.mean() for each in scored]))
        synthetic = self.inputs.cohort.input("index").counts["synthetic"] or bool(base and base.synthetic)
        seen = (base.seen if base else Seen()).plus(part.whole)
        model = Model(settings.train.architecture, [network], store.recipe, OperatingPoint(), seen, synthetic)
        return Trained(model, pd.concat(validation).astype({"log_odds": float}), curves)

    def _write(
        self, result: Result, settings: Settings, used: pd.DataFrame, trained: Trained, *, auxiliary: bool
    ) -> None:
        validation = used[[*USED[:5], "person"]].merge(trained.validation, on="path")
        point = operating_point(validation, settings.train)
        replace(trained.model, point=point).save(result.file(MODEL))
        result.write_table("used", used[USED])
        result.write_table("validation", validation.assign(p_abnormal=point.probability(validation.log_odds)))
        write_curves(result.url, trained.curves)
        counts = {
            "splits": counted(used.split),
            "reasons": counted(used.reason),
            "epochs": len(trained.curves),
            "threshold": point.threshold,
            "threshold_reason": point.reason,
            "hardware": str(self.hardware),
            "ranks": self.ranks.count,
            "auxiliary": auxiliary,
            "weights": self.inputs.weights(settings),
        }
        result.finish(settings.affecting("train"), [self.inputs.cohort], counts)
        files.remove(result.file("checkpoint.safetensors"))
        say_reasons("train", counted(used.reason[used.problem.isna()]))
        speed = pd.Series([epoch["crops_per_second"] for epoch in trained.curves]).median()
        say("train", f"{len(trained.curves)} epochs at {speed:,.0f} crops a second")
        say("train", f"threshold {point.threshold:.3g}: {point.reason}")


def _combined(members: list[Result]) -> Trained:
    models = [load_model(member.url) for member in members]
    validation = pd.concat([member.table("validation") for member in members]).groupby("path").log_odds.mean()
    model = replace(models[0], networks=[network for each in models for network in each.networks])
    return Trained(model, validation.reset_index(), read_curves(members[0].url))


def _without_subjects_of(base: Model, used: pd.DataFrame, settings: Settings, store: ShardStore) -> pd.DataFrame:
    """Those that a starting model has learnt from can neither validate nor test."""
    ours = settings.train.architecture, store.recipe.electrodes, store.recipe.rate_hz
    if (theirs := (base.architecture, base.preprocessing.electrodes, base.preprocessing.rate_hz)) != ours:
        raise InputError(
            "train.start_from needs the model's own network and input: set train.architecture={}, "
            "preprocess.electrodes={} and preprocess.rate_hz={}.".format(*theirs).replace("'", "")
        )
    known = base.seen.includes(used) & used.split.isin(("valid", "test"))
    reason = used.reason.mask(known, "the starting model was trained on this subject")
    return used.assign(reason=reason, split=used.split.mask(known, "excluded"))
