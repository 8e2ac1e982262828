from typing import TYPE_CHECKING

from jobs.options import new_app, pipeline_command

if TYPE_CHECKING:
    from common.settings.schema import Settings

app = new_app()


@app.command()
@pipeline_command
def index(settings: "Settings") -> None:
    """List an archive and read each recording's header."""
    from common.archive.stage import index_archive
    from common.console import say

    say("index", f"table: {index_archive(settings).file('recordings.parquet')}")


if __name__ == "__main__":
    app()
