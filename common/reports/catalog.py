"""From every opinion on a session to its label."""

import numpy as np
import pandas as pd

from common.archive.draws import HELD_OUT, slice_of, stratum
from common.reports.reading import SESSION
from common.reports.teaching import confident
from common.settings.schema import Label, Select


def sessions_of(recordings: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    grouped = recordings.groupby(SESSION)
    sessions = grouped[["subject", "table_p", "table_rule", "review_label"]].first()
    sessions["audited"] = grouped.audited.any()
    for column in ("curated_label", "table_label"):  # A session whose files differ has no one label.
        sessions[column] = grouped[column].first().where(grouped[column].nunique() == 1)

    sessions = sessions.reset_index().merge(verdicts, how="left", on=SESSION)
    return sessions.assign(
        has_report=sessions.stamp.notna(),
        has_text=sessions.has_text.eq(True),
        rule_label=sessions.rule_label.fillna(sessions.table_rule).fillna("unknown"),
    )


def choose_test_sets(recordings: pd.DataFrame, sessions: pd.DataFrame, select: Select) -> pd.Series:
    """The name of each test subject's set. Chosen before the CNN learns, from the labels that are known by then."""
    own = recordings[recordings.curated_split == "test"]
    names = (
        own.corpus.mask(own.layout == "tuab", "tuab").fillna(own.archive.map(_short_name)).groupby(own.person).first()
    )
    if len(names) and not select.extra_test_set:
        return names
    known = recordings[recordings.problem.isna()].merge(sessions[[*SESSION, "clear_verdict"]], on=SESSION)
    known = known[~known.person.isin([*own.person, *recordings.person[recordings.curated_split == "valid"]])]
    strata = stratum(known.curated_label.fillna(known.table_label).fillna(known.clear_verdict), known.person)
    drawn = slice_of(strata, select.test_share, select.test_fold, "test", select.seed)
    return pd.concat([names, pd.Series(HELD_OUT, drawn)]).astype("str")


def _short_name(archive: str) -> str:
    """With its folder, since every site's manifest may be called manifest.csv."""
    return "/".join(archive.split("/")[-2:])


def with_report_labels(sessions: pd.DataFrame, settings: Label, *, has_cnn: bool) -> pd.DataFrame:
    cnn = confident(sessions.p_abnormal, settings.confidence)
    rule = sessions.rule_label.where(sessions.has_report & (sessions.rule_label != "unknown"))
    doubt = sessions.doubt
    if settings.decide == "cnn":
        label = cnn if has_cnn else rule
    else:
        doubt = doubt.mask(
            cnn.notna() & sessions.clear_verdict.notna() & (cnn != sessions.clear_verdict),
            "the CNN contradicts the rules",
        )
        label = cnn.fillna(rule).mask(doubt.notna())
    source = np.select(
        [(label == cnn) & (label == rule), label == cnn, label == rule], ["rules+cnn", "cnn", "rules"], "none"
    )
    return sessions.assign(report_label=label, report_source=source, doubt=doubt.mask(label.notna()))


def with_final_label(table: pd.DataFrame) -> pd.DataFrame:
    """For sessions and for recordings: a review wins, then a curated label, then a table's, then the report's."""
    source = table.report_source
    for name in ("table", "curated", "review"):
        source = source.mask(table[f"{name}_label"].notna(), name)
    report_label = table.table_label.fillna(table.report_label)
    label = table.review_label.fillna(table.curated_label).fillna(report_label)
    return table.assign(label=label.fillna("unknown"), source=source, report_label=report_label.fillna("unknown"))
