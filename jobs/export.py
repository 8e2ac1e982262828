from typing import Annotated

import typer

from jobs.options import Model, command


@command
def export(
    model: Model, out: Annotated[str, typer.Option(metavar="FILE", help="An .onnx file, or a folder for one.")]
) -> None:
    """Write a model as ONNX, without the pseudonyms of its training subjects."""
    from common.models.exporting import export_onnx
    from common.storage.files import normalise, suffix

    export_onnx(normalise(model), normalise(out if suffix(out) == ".onnx" else f"{out}/model.onnx"))
