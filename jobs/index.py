from jobs.options import Settings, new_app, pipeline_command

app = new_app()


@app.command()
@pipeline_command
def index(settings: Settings) -> None:
    """List an archive and read each recording's header."""
    from common import log
    from common.stages import INDEX
    from common.tools.runs import new_runner
    from common.workspace.schemas import RECORDINGS

    log.info("index", f"table: {new_runner(settings).run(INDEX).file(RECORDINGS.file)}")


if __name__ == "__main__":
    app()
