from typing import TYPE_CHECKING, Annotated

import typer

from jobs.options import Cohort, new_app, pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings

app = new_app()


@app.command()
@pipeline_command
def evaluate(
    settings: "Settings",
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="Test this model file or workspace on the archive instead."),
    ] = None,
    cohort: Cohort = None,
) -> None:
    """Score the test set, and write the metrics and the report."""
    from common import pipeline
    from common.storage.files import normalise
    from common.training.identity import training_inputs

    if location := model or settings.evaluate.model:
        pipeline.evaluate_model(settings, normalise(location))
    else:
        pipeline.evaluate(settings, training_inputs(settings, pipeline.finished_cohort(settings, cohort)))


if __name__ == "__main__":
    app()
