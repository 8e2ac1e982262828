from typing import Annotated

import typer

from jobs.options import Assignments, Config, Model, command, load_settings


@command
def predict(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders, s3:// prefixes or manifests.")
    ],
    model: Model,
    out: Annotated[str, typer.Option(metavar="DIR", help="Where the tables go.")],
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Score new recordings with a saved model."""
    from common.evaluation.predicting import predict_files
    from common.storage.files import normalise

    settings = load_settings(out=out, config=config, assignments=assignments)
    predict_files(settings.model_copy(update={"archive": sorted(set(map(normalise, inputs)))}), normalise(model))
