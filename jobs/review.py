from typing import Annotated

import typer

from jobs.options import Settings, pipeline_command
from jobs.process import keep_freed_memory


@pipeline_command
def review(
    settings: Settings,
    sheet: Annotated[str | None, typer.Option(metavar="FILE", help="An .xlsx or .csv; else in the workspace.")] = None,
    size: Annotated[int, typer.Option(min=0, help="The most contradictions and unknowns to list.")] = 150,
    audit: Annotated[int, typer.Option(min=0, help="The size of the random sample.")] = 50,
    signal_folds: Annotated[
        int | None, typer.Option(min=2, max=20, help="Train this many folds, and list where the signals disagree.")
    ] = None,
) -> None:
    """Write a spreadsheet of the sessions most worth a clinician's time. It holds report text."""
    from common.tools.review import write_review
    from common.tools.runs import new_runner

    keep_freed_memory()
    write_review(new_runner(settings), sheet, size, audit, signal_folds)
