from typing import Annotated

import typer

from jobs.options import Assignments, Config, command, load_settings, new_app

app = new_app()


@app.command()
@command
def agreement(
    raters: Annotated[
        list[str],
        typer.Option("--rater", metavar="NAME=PATH", help="A folder, s3:// prefix, file or table. Repeatable."),
    ],
    out: Annotated[str, typer.Option(metavar="DIR", help="Where the tables and the report go.")],
    durations: Annotated[
        str | None, typer.Option(metavar="CSV", help="A table of recording, duration_s, and perhaps corpus and rater.")
    ] = None,
    gold: Annotated[str | None, typer.Option(metavar="NAME", help="The rater who is the gold standard.")] = None,
    consensus: Annotated[
        str | None,
        typer.Option(metavar="HOW", help="majority or unanimous builds one; a rater's name or a path supplies one."),
    ] = None,
    epoch: Annotated[float, typer.Option(metavar="SECONDS", help="The length of an epoch.")] = 1.0,
    seizure_labels: Annotated[
        list[str] | None, typer.Option("--seizure-label", metavar="WORD", help="Your word for a seizure. Repeatable.")
    ] = None,
    background_labels: Annotated[
        list[str] | None,
        typer.Option("--background-label", metavar="WORD", help="Your word for anything else, or '*'. Repeatable."),
    ] = None,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Measure how well raters, or a detector and its experts, agree on seizures."""
    from common.agreement.annotations import Vocabulary
    from common.agreement.command import measure_agreement

    settings = load_settings(out=out, config=config, assignments=assignments)
    measure_agreement(
        raters,
        settings.out,
        durations=durations,
        gold=gold,
        consensus=consensus,
        epoch_s=epoch,
        vocabulary=Vocabulary(tuple(seizure_labels or ()), tuple(background_labels or ())),
        dialect=settings.input,
    )


if __name__ == "__main__":
    app()
