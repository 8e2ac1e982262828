"""The statistics of Shah et al., from each rater's comparison with the standard, and what they allow one to say."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

ALPHA = 0.05
SHAPIRO_LIMIT = 5000  # Its p-value is not accurate for more values.
TOO_LITTLE = "Not tested: there are too few values, or they do not vary."


def file_kappas(scores: pd.DataFrame) -> pd.DataFrame:
    """One value a recording, the mean over raters: their kappas on one recording are not independent."""
    return scores.groupby(level=0)[["kappa", "ovlp_kappa"]].mean()


def paper_statistics(scores: pd.DataFrame, pairs: pd.DataFrame) -> dict[str, Any]:
    """`scores` holds rows of `by_recording`, and `pairs` the pooled rows of the same recordings."""
    files = file_kappas(scores)
    kappas = files.kappa.dropna()
    quartiles = kappas.quantile([0, 0.25, 0.5, 0.75, 1]).tolist()
    distribution = {"n": len(kappas), "undefined": len(files) - len(kappas), "mean": kappas.mean(), "sd": kappas.std()}
    return {
        "per_file_kappa": distribution | dict(zip(("min", "q1", "median", "q3", "max"), quartiles, strict=True)),
        "normality": _normality(kappas),
        "anova_sensitivity": _anova(scores, "sensitivity"),
        "anova_specificity": _anova(scores, "specificity"),
        "metrics_over_recordings": _correlation(files.dropna(), "recordings"),
        "metrics_over_pairs": _correlation(_kappas_of_pairs(pairs), "pairs of raters"),
    }


def _test(run: Callable[..., Any], samples: Sequence[pd.Series], rejected: str, not_rejected: str) -> dict[str, Any]:
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # scipy warns of samples that are too small or constant.
        try:
            statistic, p = map(float, run(*(sample.to_numpy() for sample in samples)))
        except (Warning, ValueError, TypeError):
            statistic = p = np.nan
    if not np.isfinite([statistic, p]).all():
        return {"statistic": np.nan, "p": np.nan, "conclusion": TOO_LITTLE}
    return {"statistic": statistic, "p": p, "conclusion": rejected if p < ALPHA else not_rejected}


def _normality(kappas: pd.Series) -> dict[str, Any]:
    # The paper's Kolmogorov-Smirnov test is valid only where the mean and spread are known beforehand.
    small = len(kappas) <= SHAPIRO_LIMIT
    name, run = ("Shapiro-Wilk W", stats.shapiro) if small else ("D'Agostino-Pearson K²", stats.normaltest)
    rejected = "Normality is rejected: describe the kappas by their median and quartiles."
    result = _test(run, [kappas], rejected, "Normality is not rejected, which does not prove it.")
    return {"question": "Is per-file kappa normally distributed?", "test": name, "n": len(kappas)} | result


def _anova(scores: pd.DataFrame, metric: str) -> dict[str, Any]:
    samples = [sample for _, sample in scores.dropna(subset=metric).groupby("hypothesis")[metric]]
    rejected = f"Equal means are rejected: the raters differ in {metric}."
    not_rejected = "Equal means are not rejected: no difference is shown, which does not prove that there is none."
    described = {"question": f"Do the raters differ in {metric}?", "test": "One-way ANOVA F"}
    return described | {"n": sum(map(len, samples))} | _test(stats.f_oneway, samples, rejected, not_rejected)


def _kappas_of_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each pair once, with the mean of its two any-overlap kappas."""
    pairs = pairs[pairs.reference != pairs.hypothesis]
    unordered = [repr(sorted(pair)) for pair in zip(pairs.reference, pairs.hypothesis, strict=True)]
    return pairs.assign(pair=unordered).groupby(["pair", "method"]).kappa.mean().unstack().dropna()


def _correlation(kappas: pd.DataFrame, unit: str) -> dict[str, Any]:
    samples = [kappas[name] for name in kappas] if len(kappas) > 2 else []
    result = _test(stats.pearsonr, samples, "They are {} correlated.", "There is no evidence of a correlation.")
    result["conclusion"] = result["conclusion"].format("positively" if result["statistic"] > 0 else "negatively")
    question = f"Do any-overlap and epoch kappa go together, over {unit}?"
    return {"question": question, "test": "Pearson's r", "n": len(kappas)} | result
