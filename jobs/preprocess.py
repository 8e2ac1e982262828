from typing import Annotated

import typer

from jobs.options import Auxiliary, Cohort, Settings, new_app, pipeline_command
from jobs.process import keep_freed_memory

app = new_app()


@app.command()
@pipeline_command
def preprocess(
    settings: Settings,
    part: Annotated[int, typer.Option(min=0, help="Which part of the work to do, counting from 0.")] = 0,
    parts: Annotated[int, typer.Option(min=1, help="How many parts share the work.")] = 1,
    cohort: Cohort = None,
    auxiliary: Auxiliary = False,
) -> None:
    """Turn the cohort's recordings into shards."""
    from common.errors import InputError
    from common.stages import PREPROCESS
    from common.tools.runs import later_runner
    from common.workspace.stage import Part

    if part >= parts:
        raise InputError(f"There is no part {part} of {parts}: --part counts from 0 to {parts - 1}.")
    keep_freed_memory()
    later_runner(settings, cohort, auxiliary=auxiliary).run_alone(PREPROCESS, Part(part, parts))


if __name__ == "__main__":
    app()
