from typing import TYPE_CHECKING, Annotated

import typer

from jobs.options import Cohort, new_app, pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings

app = new_app()


@app.command()
@pipeline_command
def preprocess(
    settings: "Settings",
    part: Annotated[int, typer.Option(min=0, help="Which part of the work to do, counting from 0.")] = 0,
    parts: Annotated[int, typer.Option(min=1, help="How many parts share the work.")] = 1,
    cohort: Cohort = None,
) -> None:
    """Turn the cohort's recordings into shards."""
    from common import pipeline
    from common.errors import InputError
    from common.signals.stage import preprocess_cohort

    if part >= parts:
        raise InputError(f"There is no part {part} of {parts}: --part counts from 0 to {parts - 1}.")
    preprocess_cohort(settings, pipeline.finished_cohort(settings, cohort), part, parts)


if __name__ == "__main__":
    app()
