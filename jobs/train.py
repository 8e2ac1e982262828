from typing import TYPE_CHECKING, Annotated

import typer

from jobs.options import Cohort, new_app, pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings

app = new_app()


@app.command()
@pipeline_command
def train(
    settings: "Settings",
    cohort: Cohort = None,
    processes: Annotated[int, typer.Option(min=1, help="How many to start here with torchrun: one a GPU.")] = 1,
    pods: Annotated[int, typer.Option(min=1, help="How many pods or machines train together.")] = 1,
    pod: Annotated[int, typer.Option(min=0, help="Which of them this is, counting from 0.")] = 0,
    leader: Annotated[str | None, typer.Option(metavar="HOST", help="The host name of pod 0.")] = None,
) -> None:
    """Train the network on the shards, or resume from its checkpoint."""
    from common import pipeline
    from common.training.identity import training_inputs
    from common.training.launch import Layout, launch

    layout = Layout(processes, pods, pod, leader)
    inputs = training_inputs(settings, pipeline.finished_cohort(settings, cohort))
    # A pod that is retried after the others have finished would wait for them in vain.
    if layout.ranks == 1 or inputs.result(settings).is_finished():
        pipeline.train(settings, inputs)
    else:
        launch("jobs.train", layout, settings, inputs.cohort.fingerprint)


if __name__ == "__main__":
    app()
