from jobs.options import Auxiliary, Settings, new_app, pipeline_command

app = new_app()


@app.command()
@pipeline_command
def select(settings: Settings, auxiliary: Auxiliary = False) -> None:
    """Choose the training, validation and test recordings. Brings the index and labels up to date first."""
    from common.stages import SELECT
    from common.tools.runs import new_runner

    new_runner(settings, auxiliary=auxiliary).run(SELECT)


if __name__ == "__main__":
    app()
