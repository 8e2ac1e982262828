"""Writes a study: `study.csv`, the same table as Markdown and LaTeX, `runs.csv` and `study.html`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from common import log
from common.evaluation.metrics import FORMS, NAMES
from common.pages.rendering import render_page, shown
from common.stages.evaluate import METRICS
from common.storage.checksums import fingerprint
from common.storage.outputs import publish
from common.study import plots
from common.study.plan import PUBLISHED, Run
from common.study.statistics import Configuration, by_seed, paired_difference
from common.tables.writing import to_csv
from common.workspace.models import MODEL
from common.workspace.results import Result
from common.workspace.schemas import COHORT, PREDICTIONS, SESSIONS, USED

TUAB_EVALUATION_FILES = 276
NOT_CLINICAL = "These figures come from synthetic recordings. They are not clinical results."
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"} | {
    sign: f"\\{sign}" for sign in "&%$#_{}"
}


def write_study(finished: Sequence[tuple[Run, Result]], failures: Mapping[str, str]) -> None:
    settings = finished[0][0].settings
    if not (configurations := _configurations(finished)):
        return
    predictions = {each.name: each.tables(PREDICTIONS) for each in configurations}
    seeds = {name: by_seed(tables) for name, tables in predictions.items()}
    table = pd.DataFrame([_row(each, predictions[each.name], seeds[each.name]) for each in configurations])
    synthetic = any(each.first.json(METRICS)["synthetic"] for each in configurations)
    comparable = not synthetic and all(map(_tests_on_all_of_tuab, {each.input("select") for _, each in finished}))
    published = PUBLISHED if comparable else {}
    cells = _cells(table, published)

    baseline, *others = predictions
    resamples = settings.evaluate.resamples
    page = render_page(
        "study.html",
        cells=cells,
        rows=table.to_dict("records"),
        names=NAMES,
        forms=FORMS,
        baseline=baseline,
        differences={name: paired_difference(predictions[name], predictions[baseline], resamples) for name in others},
        rocs=plots.overlaid_rocs(predictions),
        points=plots.operating_points(seeds, published),
        data_curve=plots.auc_against_data(
            table[_differ_only_in_data(configurations)].sort_values("training_recordings")
        ),
        test_labels=configurations[0].first.json(METRICS)["test_labels"],
        failures=failures,
        synthetic=synthetic,
    )
    if published:
        table = table.join(pd.DataFrame(published, [f"published_{metric}" for metric in NAMES]).T, on="name")
    outputs = {
        "study.csv": to_csv(table),
        "runs.csv": to_csv(pd.DataFrame([_run_row(run, each) for run, each in finished])),
        "study.md": _markdown(cells, synthetic=synthetic).encode(),
        "study.tex": _latex(cells, synthetic=synthetic).encode(),
        "study.html": page,
    }
    folder = f"{settings.out}/study/{fingerprint([(run.name, each.fingerprint) for run, each in finished], failures)}"
    publish(folder, outputs)
    log.info("", pd.DataFrame(cells[1:], columns=cells[0]).to_string(index=False))
    log.info("study", *([NOT_CLINICAL] if synthetic else []), f"page: {folder}/study.html")


def _tests_on_all_of_tuab(cohort: Result) -> bool:
    layouts = cohort.table(COHORT).query("split == 'test'").layout
    return len(layouts) == TUAB_EVALUATION_FILES and bool((layouts == "tuab").all())


def _configurations(finished: Sequence[tuple[Run, Result]]) -> list[Configuration]:
    """A seed that lacks a fold is left out: its figures would be of other subjects."""
    grouped: dict[str, dict[int, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for run, evaluation in finished:
        grouped[run.configuration][run.seed].append(evaluation)
    run = finished[0][0]
    folds = 1 if run.fold is None else round(1 / run.settings.select.test_share)
    whole = {name: [each for each in seeds.values() if len(each) == folds] for name, seeds in grouped.items()}
    return [Configuration(name, seeds) for name, seeds in whole.items() if seeds]


def _row(configuration: Configuration, predictions: Sequence[pd.DataFrame], seeds: pd.DataFrame) -> dict[str, Any]:
    return {
        "name": configuration.name,
        "runs": len(seeds),
        **seeds.mean(),
        **seeds.std().add_suffix("_sd"),
        **by_seed(predictions, 0.5).mean().drop("auc").add_suffix("_at_half"),
        **by_seed(configuration.tables(SESSIONS)).mean().add_prefix("session_"),
        "threshold": pd.concat(predictions).threshold.mean(),
        "threshold_reason": configuration.first.json(METRICS)["threshold_reason"],
        "test_recordings": len(predictions[0]),
        "training_recordings": (configuration.first.input("train").table(USED).split == "train").sum(),
    }


def _run_row(run: Run, evaluation: Result) -> dict[str, Any]:
    metrics = evaluation.json(METRICS)
    figures = {name: metrics[name] for name in (*NAMES, "threshold")}
    where = {"training_seconds": evaluation.input("train").record["seconds"], "evaluation": evaluation.fingerprint}
    where["model"] = evaluation.input("train").file(MODEL)
    return {"name": run.configuration, "seed": run.seed, "fold": run.fold, **figures, **where}


def _differ_only_in_data(configurations: Sequence[Configuration]) -> pd.Series:
    def others(configuration: Configuration) -> str:
        settings = configuration.first.record["settings"]
        return fingerprint(
            settings | {"select": settings["select"] | {"train_share": 1}, "train": settings["train"] | {"seed": 0}}
        )

    kinds = pd.Series(list(map(others, configurations)))
    return kinds == kinds.mode()[0]


def _cells(table: pd.DataFrame, published: Mapping[str, Sequence[float]]) -> list[list[str]]:
    def cell(row: Mapping[str, Any], metric: str) -> str:
        spread = f" ± {shown(row[f'{metric}_sd'], FORMS[metric])}" if row["runs"] > 1 else ""
        return shown(row[metric], FORMS[metric]) + spread

    ours = [
        [" ".join(row["name"].split()), str(row["runs"]), *(cell(row, metric) for metric in NAMES)]
        for row in table.to_dict("records")
    ]
    theirs = [[f"{name} (published)", "", *map(shown, values, FORMS.values())] for name, values in published.items()]
    return [["Configuration", "Runs", *NAMES.values()], *ours, *theirs]


def _markdown(cells: Sequence[Sequence[str]], *, synthetic: bool) -> str:
    lines = ["| " + " | ".join(re.sub(r"([\\|*_`<>\[\]])", r"\\\1", cell) for cell in row) + " |" for row in cells]
    lines.insert(1, "|---" + "|--:" * (len(cells[0]) - 1) + "|")
    return "\n".join([*lines, *(["", NOT_CLINICAL] if synthetic else []), ""])


def _latex(cells: Sequence[Sequence[str]], *, synthetic: bool) -> str:
    head, *body = (" & ".join(cell.translate(str.maketrans(LATEX)) for cell in row) + r" \\" for row in cells)
    note = [rf"\multicolumn{{{len(cells[0])}}}{{l}}{{{NOT_CLINICAL}}} \\"] if synthetic else []
    opening = r"\begin{tabular}{l" + "r" * (len(cells[0]) - 1) + "}"
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", *note, r"\end{tabular}", ""])
