"""What the signals say of each training session, from a model that has not seen its subject."""

import pandas as pd
from scipy.special import expit

from common import pipeline
from common.cohort.stage import select_cohort
from common.console import muted, say
from common.evaluation.metrics import session_log_odds
from common.settings.loading import changed
from common.settings.schema import Settings
from common.signals.stage import preprocess_cohort
from common.storage.workspace import Result
from common.training.identity import training_inputs


def session_probabilities(settings: Settings, labelled: Result, folds: int) -> pd.Series:
    """Each fold of subjects validates once. Test subjects take no part."""
    scored = []
    for fold in range(folds):
        say("review", f"training on fold {fold + 1} of {folds}")
        # The paper's recipe ends by training on the validation subjects.
        own = changed(settings, {"select": {"valid_share": 1 / folds, "valid_fold": fold}, "train.recipe": "cosine"})
        with muted():
            preprocess_cohort(own, cohort := select_cohort(own, labelled))
            scored.append(pipeline.train(own, training_inputs(own, cohort), auxiliary=True).table("validation"))
    return expit(session_log_odds(pd.concat(scored, ignore_index=True)))
