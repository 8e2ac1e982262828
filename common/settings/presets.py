"""The paper's four experiments. Their one departure from it is strided training: `train.dense=true` undoes that."""

from typing import Any


def _paper(training_set: str, minutes: int) -> dict[str, Any]:
    return {
        "label": {"rules": "paper", "decide": "cnn"},
        "select": {"training_set": training_set, "min_seconds": 120, "max_seconds": 35 * 60},
        "preprocess": {"minutes": minutes, "remove_offset": False, "check_quality": False},
        "train": {
            "recipe": "paper",
            "weight_decay": 0,
            "epochs": 10,
            "min_steps": 0,
            "class_weights": False,
            "threshold": "half",
            "calibrate": False,
        },
    }


PRESETS = {
    "tuab": _paper("tuab", minutes=20),
    "tuab-relabelled": _paper("tuab-relabelled", minutes=20),
    "autotuab": _paper("autotuab", minutes=1),
    "tuab-plus": _paper("tuab-plus", minutes=1),
}
