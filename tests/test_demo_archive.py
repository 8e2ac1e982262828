import io
from pathlib import Path, PurePosixPath

import edfio
import mne
import numpy as np
import pandas as pd
import pytest
from scipy.signal import welch
from sklearn.metrics import roc_auc_score

from common.demo.archive import write_archive

Files = dict[str, bytes]


def archive(subjects: int, seed: int = 0) -> Files:
    files: Files = {}
    write_archive(files.__setitem__, subjects=subjects, seed=seed)
    return files


@pytest.fixture(scope="module")
def files() -> Files:
    return archive(24)


@pytest.fixture(scope="module")
def truth(files: Files) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(files["truth.csv"]), dtype={"subject": str})


def subjects_under(truth: pd.DataFrame, prefix: str) -> set[str]:
    return set(truth.subject[truth.path.str.startswith(prefix)])


def test_the_seed_decides_every_byte(files: Files) -> None:
    assert archive(24) == files
    assert archive(12, seed=1)["truth.csv"] != archive(12)["truth.csv"]


def test_truth_lists_every_edf_once(files: Files, truth: pd.DataFrame) -> None:
    assert sorted(truth.path) == sorted(path for path in files if path.endswith(".edf"))
    assert truth.broken.sum() == 4


def test_no_subject_is_in_both_tuab_splits(truth: pd.DataFrame) -> None:
    train, evaluation = (subjects_under(truth, f"tuab/v2.0.0/edf/{split}") for split in ("train", "eval"))
    assert train
    assert evaluation
    assert not train & evaluation


def test_evaluation_subjects_return_in_later_releases(truth: pd.DataFrame) -> None:
    evaluation = {int(subject) for subject in subjects_under(truth, "tuab/v2.0.0/edf/eval")}
    base_26 = str.maketrans("abcdefghijklmnopqrstuvwxyz", "0123456789abcdefghijklmnop")
    assert evaluation & {int(subject) for subject in subjects_under(truth, "tueg/v1.2.0")}
    assert evaluation & {int(name.translate(base_26), 26) for name in subjects_under(truth, "tueg/v2.0.1")}


def test_tuab_files_are_copies_of_tueg_files(files: Files) -> None:
    copies = [PurePosixPath(path) for path in files if path.startswith("tuab/")]
    assert {copy.suffix for copy in copies} == {".edf", ".txt"}
    for copy in copies:
        assert files[str(copy)] == files["/".join(["tueg/v1.1.0/edf", *copy.parts[5:]])]


def test_two_training_files_are_curated_under_the_wrong_label(truth: pd.DataFrame) -> None:
    tuab = truth[truth.path.str.startswith("tuab/")]
    wrong = tuab[tuab.path.str.split("/").str[4] != tuab.session_label]
    assert wrong.path.str.split("/").str[3].tolist() == ["train", "train"]


def test_every_sound_file_is_marked_as_synthetic(files: Files, truth: pd.DataFrame) -> None:
    assert all(b"autotuab-demo" in files[path][88:168] for path in truth.path[~truth.broken])


def test_mne_reads_plausible_microvolts(files: Files, truth: pd.DataFrame, tmp_path: Path) -> None:
    path = tmp_path / "recording.edf"
    path.write_bytes(files[truth.path[truth.path.str.startswith("tuab/")].iloc[0]])
    raw = mne.io.read_raw_edf(path, include=["EEG O1-REF", "EEG CZ-REF"], verbose="error")
    assert raw.duration >= 125
    assert all(5 < spread < 100 for spread in raw.get_data(units="uV").std(axis=1))


def test_files_with_findings_show_more_slowing(files: Files, truth: pd.DataFrame) -> None:
    def slowing(path: str) -> float:
        signals = edfio.read_edf(files[path]).signals
        scalp = [signal for signal in signals if signal.label.startswith(("EEG T", "EEG C", "EEG P"))]
        rate = int(scalp[0].sampling_frequency)
        _, power = welch(np.array([signal.data for signal in scalp]), rate, nperseg=rate, noverlap=0)
        return float(np.max(power[:, 3:6].sum(axis=1) / power[:, 1:16].sum(axis=1)))

    sound = truth[~truth.broken & truth.path.str.startswith("tueg/")]
    assert roc_auc_score(sound.shows_findings, sound.path.map(slowing)) > 0.7
