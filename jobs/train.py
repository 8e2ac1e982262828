import os
from typing import Annotated

import typer

from jobs.options import Auxiliary, Cohort, Settings, new_app, pipeline_command
from jobs.process import keep_freed_memory

app = new_app()


@app.command()
@pipeline_command
def train(
    settings: Settings,
    cohort: Cohort = None,
    processes: Annotated[int, typer.Option(min=1, help="How many to start here with torchrun: one a GPU.")] = 1,
    pods: Annotated[int, typer.Option(min=1, help="How many pods or machines train together.")] = 1,
    pod: Annotated[int, typer.Option(min=0, help="Which of them this is, counting from 0.")] = 0,
    leader: Annotated[str | None, typer.Option(metavar="HOST", help="The host name of pod 0.")] = None,
    auxiliary: Auxiliary = False,
) -> None:
    """Train the network on the shards, or resume from its checkpoint."""
    from common.stages import SELECT, TRAIN
    from common.tools.runs import later_runner
    from jobs.launch import Layout, launch

    keep_freed_memory()
    layout, started_by_torchrun = Layout(processes, pods, pod, leader), int(os.getenv("WORLD_SIZE", "1"))
    runner = later_runner(settings, cohort, auxiliary=auxiliary, ranks=max(layout.ranks, started_by_torchrun))
    if started_by_torchrun > 1:
        from common.training.ranks import joined

        with joined(settings.compute):
            runner.run_alone(TRAIN)
    # A pod that is retried after the others have finished would wait for them in vain.
    elif layout.ranks == 1 or runner.is_done(runner.task(TRAIN)):
        runner.run_alone(TRAIN)
    else:
        options = [f"--cohort={runner.find(SELECT).fingerprint}", *(["--auxiliary"] if auxiliary else [])]
        launch("jobs.train", layout, runner.settings, options)


if __name__ == "__main__":
    app()
