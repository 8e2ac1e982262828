"""Writes tests/training/braindecode.json: braindecode's outputs for the weights and input that the tests make.

Run it in the benchmark's environment, `build/bench-venv`.
"""

import json
import sys
from pathlib import Path

import peers
import torch

sys.path.append(str(TESTS := Path(__file__).parents[1] / "tests/training"))
from seeded import EVERY, seeded_crops, seeded_network

models = peers.braindecode_models()
shallow = models.ShallowFBCSPNet(n_chans=21, n_outputs=2, n_times=1200, final_conv_length=25)
shallow.to_dense_prediction_model()
tcn = models.TCN(n_chans=21, n_outputs=2, n_blocks=5, n_filters=55, kernel_size=16)

outputs = {"source": "braindecode 1.8.1"}
for name, theirs in {"shallow": shallow, "tcn": tcn}.items():
    ours = seeded_network(name).state_dict()
    # Their names are ours with more levels: `final_layer.fc.bias`, `temporal_blocks.temporal_block_0.conv1.bias`.
    own_names = {
        key: key.removeprefix("conv_time_spat.").removeprefix("final_layer.").replace("temporal_block_", "")
        for key in theirs.state_dict()
    }
    theirs.load_state_dict({key: ours[own] for key, own in own_names.items()})
    with torch.no_grad():
        scores = theirs.eval()(seeded_crops().mT).log_softmax(dim=1)
    outputs[name] = {
        "predictions": scores.shape[2],
        "log_p_abnormal": scores[0, 1, ::EVERY].double().round(decimals=6).tolist(),
    }
(TESTS / "braindecode.json").write_text(json.dumps(outputs) + "\n")
