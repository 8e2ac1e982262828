"""The networks that `train.architecture` can name: as text, so that checking a setting needs no torch."""

ARCHITECTURES = {
    "deep4": "common.models.deep4:Deep4",
    "shallow": "common.models.shallow:Shallow",
    "tcn": "common.models.tcn:Tcn",
}
