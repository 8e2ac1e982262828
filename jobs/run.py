from typing import TYPE_CHECKING

from jobs.options import pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings


@pipeline_command
def run(settings: "Settings") -> None:
    """Run all six stages, skipping what is finished."""
    from common import pipeline

    pipeline.run(settings)
