from typing import TYPE_CHECKING, Annotated

import typer

from jobs.options import pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings


@pipeline_command
def review(
    settings: "Settings",
    sheet: Annotated[str | None, typer.Option(metavar="FILE", help="An .xlsx or .csv; else in the workspace.")] = None,
    size: Annotated[int, typer.Option(min=0, help="The most contradictions and unknowns to list.")] = 150,
    audit: Annotated[int, typer.Option(min=0, help="The size of the random sample.")] = 50,
    signal_folds: Annotated[
        int | None, typer.Option(min=2, max=20, help="Train this many folds, and list where the signals disagree.")
    ] = None,
) -> None:
    """Write a spreadsheet of the sessions most worth a clinician's time. It holds report text."""
    import pandas as pd

    from common import pipeline
    from common.errors import InputError
    from common.reports.review import write_review
    from common.storage import files
    from common.study.out_of_fold import session_probabilities

    if sheet and files.suffix(sheet) not in (".xlsx", ".csv"):
        raise InputError(f"--sheet must end in .xlsx or .csv, and {sheet} does not.")
    labelled = pipeline.label(settings)
    url = files.normalise(sheet) if sheet else f"{settings.out}/review/{labelled.fingerprint}/review.xlsx"
    if files.stat(url):
        raise InputError(f"{url} exists and may hold someone's verdicts. Name a new file with --sheet.")
    p_signal = session_probabilities(settings, labelled, signal_folds) if signal_folds else pd.Series(dtype=float)
    write_review(settings, labelled, p_signal, url, size, audit)
