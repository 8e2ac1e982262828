from typing import TYPE_CHECKING

from jobs.options import new_app, pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings

app = new_app()


@app.command()
@pipeline_command
def label(settings: "Settings") -> None:
    """Label each session normal or abnormal from its report. Brings the index up to date first."""
    from common import pipeline

    pipeline.label(settings)


if __name__ == "__main__":
    app()
