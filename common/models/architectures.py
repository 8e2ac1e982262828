"""The networks that `train.architecture` can name."""

from common.errors import InputError
from common.models.deep4 import Deep4
from common.models.network import Network
from common.models.shallow import Shallow
from common.models.tcn import Tcn
from common.settings.loading import suggestion

ARCHITECTURES: dict[str, type[Network]] = {
    "deep4": Deep4,
    "shallow": Shallow,
    "tcn": Tcn,
}


def architecture(name: str) -> type[Network]:
    if name not in ARCHITECTURES:
        raise InputError(f"There is no architecture {name}. {suggestion(name, ARCHITECTURES)}")
    return ARCHITECTURES[name]
