from typing import TYPE_CHECKING, Annotated

import typer

from jobs.options import pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings


@pipeline_command
def run(
    settings: "Settings",
    kubernetes: Annotated[bool, typer.Option("--kubernetes", help="Run as Jobs on the current cluster.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Stop at the cohort, and size the rest.")] = False,
) -> None:
    """Run all six stages, skipping what is finished."""
    if dry_run:
        from common import planning

        planning.dry_run(settings)
    elif kubernetes:
        from common.cluster import driver

        driver.run(settings)
    else:
        from common import pipeline

        pipeline.run(settings)
