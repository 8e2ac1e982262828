from typing import TYPE_CHECKING

from jobs.options import new_app, pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings

app = new_app()


@app.command()
@pipeline_command
def select(settings: "Settings") -> None:
    """Choose the training, validation and test recordings. Brings the index and labels up to date first."""
    from common import pipeline
    from common.console import say

    say("select", f"cohort: {pipeline.select(settings).file('cohort.parquet')}")


if __name__ == "__main__":
    app()
