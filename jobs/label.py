from jobs.options import Settings, new_app, pipeline_command

app = new_app()


@app.command()
@pipeline_command
def label(settings: Settings) -> None:
    """Label each session normal or abnormal from its report. Brings the index up to date first."""
    from common.stages import LABEL
    from common.tools.runs import new_runner

    new_runner(settings).run(LABEL)


if __name__ == "__main__":
    app()
