from typing import Annotated

import typer

from jobs.options import Model, command


@command
def export(
    model: Model, out: Annotated[str, typer.Option(metavar="FILE", help="An .onnx file, or a folder for one.")]
) -> None:
    """Write a model as ONNX."""
    from common import log
    from common.models.exporting import to_onnx
    from common.models.saved import load_model
    from common.storage import files
    from common.storage.outputs import check_replaceable, publish
    from common.workspace.models import model_file

    url = files.normalise(out if files.suffix(out) == ".onnx" else f"{out}/model.onnx")
    check_replaceable(files.parent(url), [files.name(url)])
    log.info("export", f"model: {(source := model_file(files.normalise(model)))}")
    publish(files.parent(url), {files.name(url): to_onnx(load_model(source))})
    log.info("export", url)
