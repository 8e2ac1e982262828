"""report.html, and the further pages of timelines that keep it small."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from common.agreement.intervals import TICKS, Whole
from common.agreement.scoring import RESAMPLES
from common.agreement.statistics import file_kappas
from common.agreement.study import LENGTH_BINS, OTHERS, Study
from common.pages.rendering import BLUE, ORANGE, Picture, render_page

DISAGREEMENTS_SHOWN = 30
LANES_A_PAGE = 1500  # A lane is one rater's view of one recording.
LANE_WIDTH = 1000


def report_pages(study: Study) -> dict[str, bytes]:
    """By name below the results' folder."""
    kappas = file_kappas(study.by_recording).kappa
    disputed = study.disagreements.disputed_s.groupby(level=0).sum().reindex(range(len(study.recordings)), fill_value=0)
    ranked = pd.DataFrame({"disputed_s": disputed, "kappa": kappas, "duration_s": study.recordings.durations / TICKS})
    ranked = ranked.sort_values("disputed_s", ascending=False, kind="stable")
    ranked["page"] = 1 + np.arange(len(ranked)) // max(1, LANES_A_PAGE // len(study.everyone))
    context = {
        "study": study,
        "names": [rater.name for rater in study.everyone],
        "standard": _standard(study),
        "groups": {corpus: _group(study, corpus) for corpus in study.summaries},
        "pictures": _pictures(study, kappas.dropna()),
        "disagreements": study.disagreements.head(DISAGREEMENTS_SHOWN).join(ranked.page).itertuples(),
        "pages": ranked.page.max(),
        "clock": clock,
        "strokes": strokes,
        "lane_width": LANE_WIDTH,
        "length_bins": LENGTH_BINS,
        "resamples": RESAMPLES,
    }
    pages = {}
    for number, rows in ranked.groupby("page"):
        name = "report.html" if number == 1 else f"timelines/{number}.html"
        pages[name] = render_page("agreement.html", page=number, timelines=rows.itertuples(), **context)
    return pages


def clock(seconds: float) -> str:
    return f"{int(seconds // 3600)}:{int(seconds % 3600 // 60):02}:{int(seconds % 60):02}"


def _standard(study: Study) -> str:
    name = study.standards[0][0].name
    if name != OTHERS:
        return name
    return "the other rater" if len(study.voters) == 2 else f"the {study.rule or 'majority'} vote of the others"


def _group(study: Study, corpus: str) -> dict[str, Any]:
    def rows(table: pd.DataFrame) -> list[Any]:
        return list(table[table.corpus == corpus].itertuples())

    standards = {(reference.name, voter.name) for reference, voter in study.standards}
    return study.summaries[corpus] | {
        "pairs": {(row.method, row.reference, row.hypothesis): row for row in rows(study.pairs)},
        "against_standard": rows(study.against_standard),
        "szcore": [row for row in rows(study.szcore) if (row.reference, row.hypothesis) in standards],
    }


def strokes(seizures: Whole, duration: int) -> str:
    """An SVG path. Each seizure is wide enough to see, and those that then touch are one stroke."""
    spans: list[list[int]] = []
    for start, stop in (seizures * LANE_WIDTH // duration).tolist():
        start = min(start, LANE_WIDTH - 2)
        if not spans or start > spans[-1][1]:
            spans.append([start, start + 2])
        spans[-1][1] = max(spans[-1][1], stop)
    return "".join(f"M{start} 1H{stop}" for start, stop in spans)


def _pictures(study: Study, kappas: pd.Series) -> dict[str, str]:
    if kappas.empty:
        return {}
    bins = np.arange(min(0, np.floor(kappas.min() * 20)), 21) / 20
    histogram = Picture()
    with histogram.axes(height=3, xlabel="Epoch kappa", ylabel="Recordings") as axes:
        axes.hist(kappas, bins.tolist(), color=BLUE, edgecolor="white")
        axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    corpora = {name or "All": kappas[members[kappas.index]] for name, members in study.recordings.groups.items()}
    scores = study.by_recording
    by_rater = {voter.name: scores[scores.hypothesis == voter.name] for voter in study.voters}
    return {
        "histogram": histogram.source,
        "corpora": _boxes(corpora, "Epoch kappa"),
        "raters": _boxes({name: own.kappa for name, own in by_rater.items()}, "Epoch kappa"),
        "pearson": _boxes({name: own.pearson_r for name, own in by_rater.items()}, "Pearson's r"),
    }


def _boxes(samples: Mapping[str, pd.Series], measure: str) -> str:
    picture = Picture()
    with warnings.catch_warnings(), picture.axes(height=max(3, 0.22 * len(samples)), xlabel=measure) as axes:
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the names, with its own fonts.
        drawn = axes.boxplot(
            [sample.dropna().to_numpy() for sample in samples.values()],
            tick_labels=[name if len(name) <= 20 else f"{name[:19]}…" for name in samples],
            orientation="horizontal",
            widths=0.5 if len(samples) > 1 else 0.25,
            patch_artist=True,
            boxprops={"facecolor": "#dcebf7", "edgecolor": BLUE},
            medianprops={"color": ORANGE, "linewidth": 2},
            flierprops={"markersize": 3, "markeredgecolor": BLUE},
        )
        for outliers in drawn["fliers"]:  # Thousands of them would lie on top of each other.
            values = np.unique(np.round(outliers.get_xdata(), 2))
            outliers.set_data(values, outliers.get_ydata()[: len(values)])
        axes.set_xlim(min(axes.get_xlim()[0], -0.03), 1.03)
        axes.invert_yaxis()
    return picture.source
