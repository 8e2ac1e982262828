from typing import Annotated

import typer

from jobs.options import Settings, pipeline_command
from jobs.process import keep_freed_memory


@pipeline_command
def run(
    settings: Settings,
    kubernetes: Annotated[bool, typer.Option("--kubernetes", help="Run as Jobs on the current cluster.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Stop at the cohort, and size the rest.")] = False,
) -> None:
    """Run all six stages, skipping what is finished."""
    from common.tools import runs

    if dry_run:
        runs.dry_run(runs.new_runner(settings))
    elif kubernetes:
        from common.cluster import driver

        driver.run(settings)
    else:
        keep_freed_memory()
        runs.run_all(runs.new_runner(settings))
