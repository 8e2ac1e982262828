from typing import TYPE_CHECKING

from jobs.options import Cohort, new_app, pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings

app = new_app()


@app.command()
@pipeline_command
def train(settings: "Settings", cohort: Cohort = None) -> None:
    """Train the network on the shards, or resume from its checkpoint."""
    from common import pipeline
    from common.training.identity import training_inputs

    pipeline.train(settings, training_inputs(settings, pipeline.finished_cohort(settings, cohort)))


if __name__ == "__main__":
    app()
