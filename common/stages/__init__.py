"""The stages, a file each, in their order. Each imports torch only when it has work to do."""

from common.settings.schema import Settings
from common.stages.evaluate import EVALUATE, EVALUATE_MODEL
from common.stages.index import INDEX
from common.stages.label import LABEL
from common.stages.preprocess import PREPROCESS
from common.stages.select import SELECT
from common.stages.train import TRAIN
from common.workspace.stage import Stage

STAGES = [INDEX, LABEL, SELECT, PREPROCESS, TRAIN, EVALUATE]


def stages_for(settings: Settings) -> list[Stage]:
    """Those of a whole run. A saved model is only tested."""
    return [*EVALUATE_MODEL.inputs, EVALUATE_MODEL] if settings.evaluate.model else STAGES
