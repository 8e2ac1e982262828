from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from signal_files import NEWER

from common.errors import InputError
from common.signals.electrodes import PAPER, SCALP, choose, match

SPELLINGS = [
    "{}",
    "EEG {}-REF",
    "EEG {}-LE",
    "{}-Ref",
    "EEG {}",
    "{}..",
    "EEG_{}",
    " {} - AVG",
    "{}:G2",
    "{}-(A1+A2)/2",
]
CHAINS = ["FP1 F7 T3 T5 O1", "FP2 F8 T4 T6 O2", "FP1 F3 C3 P3 O1", "FP2 F4 C4 P4 O2", "FZ CZ PZ"]
BIPOLAR = [f"{a}-{b}" for chain in map(str.split, CHAINS) for a, b in pairwise(chain)]
LOOKALIKES = [
    "EEG C3P-REF",
    "EEG A2-A1",
    "POL $A1",
    "$A2",
    "EEG C3-P3",
    "C3 EMG",
    "C34",
    "DC3",
    "SpO2",
    "CO2",
    *BIPOLAR,
]


def taken(labels):
    return {electrode: labels[positions[0]] for electrode, positions in match(tuple(labels)).candidates.items()}


@given(
    st.sampled_from(SPELLINGS),
    st.sampled_from([str.upper, str.lower, str.title]),
    st.sets(st.sampled_from(sorted(NEWER))),
    st.sets(st.sampled_from(PAPER), max_size=4),
    st.lists(st.sampled_from(LOOKALIKES), max_size=30),
    st.randoms(),
)
def test_any_spelling_and_order_finds_each_electrode_and_no_lookalike(spelling, case, newer, absent, others, random):
    right = {
        name: case(spelling.format(NEWER[name] if name in newer else name)) for name in PAPER if name not in absent
    }
    labels = [*right.values(), *others]
    random.shuffle(labels)
    assert taken(labels) == right


@given(st.lists(st.text(max_size=100) | st.text("EGFPCAZ123 -.$", max_size=8), max_size=20))
def test_any_text_is_taken_only_for_an_electrode_that_it_names(labels):
    for electrode, label in taken(labels).items():
        assert electrode in label.upper() or NEWER[electrode] in label.upper()


@pytest.mark.parametrize("reference", ["A1", "M2", "AV", "Aav", "FCz", "A1A2"])
def test_a_shared_reference_is_not_a_bipolar_chain(reference):
    labels = [f"{name}-{reference}" for name in SCALP]
    assert list(taken(labels).values()) == labels
    assert match(tuple(labels)).reference == reference.upper()


def test_each_side_may_refer_to_its_own_ear():
    labels = ["Fp1-A1", "Fp2-A2", "C3-A1", "C4-A2", "Cz-AV"]
    assert sorted(taken([*labels, "A1-A2"]).values()) == sorted(labels)


def test_a_bipolar_montage_is_named_as_the_cause():
    montage = match(tuple(BIPOLAR + ["C3-P3"] * 10))
    assert (montage.candidates, set(montage.lookalikes.values())) == ({}, {"channels are bipolar"})


@pytest.mark.parametrize("spelling", ["{}", "EEG {}-Ref"])
def test_biosemi_banks_are_not_electrodes(spelling):
    montage = match(tuple(spelling.format(f"{bank}{number}") for bank in "ABCDEFGH" for number in range(1, 33)))
    assert not montage.candidates
    assert "amplifier bank" in montage.lookalikes["C3"]


def test_contacts_of_a_depth_electrode_are_not_ears():
    assert sorted(taken([*SCALP, *(f"A{number}" for number in range(1, 9))])) == sorted(SCALP)


def test_of_two_channels_for_an_electrode_the_one_on_the_usual_reference_wins():
    assert taken(["C3-A1", "C3-REF", "C4-REF", "T7-REF", "T3-REF"]) == {"C3": "C3-REF", "C4": "C4-REF", "T3": "T3-REF"}


@pytest.mark.parametrize(("earless", "chosen"), [(0, PAPER), (2, PAPER), (3, SCALP)])
def test_ears_are_dropped_where_over_a_tenth_of_usable_recordings_lack_them(earless, chosen):
    assert choose("auto", [SCALP] * earless + [PAPER] * (20 - earless) + [["C3"]] * 50) == list(chosen)


def test_a_list_of_electrodes_may_use_either_name_but_not_both():
    assert choose(["t7", "Oz"], []) == ["T3", "OZ"]
    for wrong in (["T7", "T3"], ["ECG"]):
        with pytest.raises(InputError, match=r"preprocess\.electrodes"):
            choose(wrong, [])
