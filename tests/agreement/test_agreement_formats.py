"""Each format, and each way in which a file can be wrong."""

import datetime
import tracemalloc

import edfio
import numpy as np
import pytest
from annotation_files import Results, csv_bi, edf_plus, folders, put, refusal

from common.agreement import edf_annotations
from common.agreement.annotations import Annotation, Place, Vocabulary
from common.signals import edf
from common.storage import files

SEIZURES = [(10, 20.5), (50, 60)]
HEADER = "channel,start_time,stop_time,label,confidence\n"
EVENTS = "onset\tduration\teventType\tconfidence\tchannels\tdateTime\trecordingDuration\n"
LBL = """version = lbl_v1.0.0
montage = 0, FP1-F7: EEG FP1-REF -- EEG F7-REF
number_of_levels = 1
level[0] = 1
symbols[0] = {0: '(null)', 1: 'bckg', 2: 'fnsz'}
label = {0, 0, 0.0000, 10.0000, 0, [0.0, 1.0, 0.0]};
label = {0, 0, 10.0000, 20.5000, 0, [0.0, 0.0, 1.0]};
label = {0, 0, 50.0000, 60.0000, 1, [0.0, 0.2, 0.8]}
label = {0, 0, 60.0000, 100.0000, 1, [0.0, 1.0, 0.0]}
"""
SAME_SEIZURES = {
    "overlapping/r.csv_bi": csv_bi([(50, 60), (10, 15), (12, 13), (15, 20.5), (50, 60)], label="SEIZ"),
    "channels/r.csv": f"{HEADER}FP1-F7,10,18,fnsz,1\nF7-T3,12,20.5,gnsz,1\nF7-T3,20.5,50,bckg,1\nC3-P3,50,60,cpsz,1\n",
    "spreadsheet/R.csv": "# duration = 100 secs;;;\r\n;;;\r\nLabel;Channel;Start_Time;Stop_Time\r\n"
    '"seiz";TERM;10;20,5\r\n;;;\r\nseiz;TERM;50;60\r\n',
    "montage/r.csv": '# montage = 0, "FP1-F7\n' * 40 + csv_bi(SEIZURES[:1]) + csv_bi(SEIZURES[1:]),
    "utf16/r.csv_bi": csv_bi(SEIZURES).encode("utf-16"),
    "tse/r.tse": "version = tse_v1.0.0\n\n0 10 bckg 1\n10 15 fnsz 1\n15 20.5 gnsz 1\n"
    "50 60 bckg 0.1 absz 0.9\n60 100 bckg 1\n",
    "seizures_only/r.tse_bi": "version = tse_v1.0.0\n\n10.0 20.5 seiz 1.0\n50.0 60.0 seiz 1.0\n",
    "lbl/r.lbl": LBL,
    "szcore/eeg/r_events.tsv": f"{EVENTS}10\t10.5\tsz\tn/a\tn/a\tn/a\t100.00\n"
    "50\t10\tsz_foc_ia\tn/a\tC3,C4\tn/a\t100.00\n",
    "bids/r_events.tsv": "onset\tduration\ttrial_type\n-2\tn/a\tartf\n10\t10.5\tseizure\n50\t10\tseizure\n",
}


def test_every_format_gives_the_same_seizures(tmp_path):
    options = folders(tmp_path, plain={"r": SEIZURES})
    for name, text in SAME_SEIZURES.items():
        put(tmp_path / name, text)
    notes = [(1, None, "Eyes closed"), (10, 10.5, "Seizure"), (50, 10, "sz")]
    edf_plus(tmp_path / "edf/r_eeg.edf", notes, starttime=datetime.time(8, 0, 0, 250_000))
    edf_plus(tmp_path / "bdf/r.bdf", notes, kind=edfio.Bdf, signal=edfio.BdfSignal)
    edf_plus(tmp_path / "no_signals/r.edf", notes, duration=0)
    names = [*(name.partition("/")[0] for name in SAME_SEIZURES), "edf", "bdf", "no_signals"]
    options += [f"--rater={name}={tmp_path / name}" for name in names]
    table = put(tmp_path / "t.csv", "Seizures\nFile;Start (s);End (s)\nr.edf;10;20,5\nr.edf;50;60\n")
    options += [f"--rater=table={table}", "--durations", put(tmp_path / "d.csv", "recording,duration_s\nr,100\n")]
    results = Results(tmp_path, *options, "--epoch=0.5")
    for name in [*names, "table"]:
        assert results.counts("epoch", "plain", name) == [41, 0, 0, 159], name
        assert results.counts("ovlp", name, "plain") == [2, 0, 0, 3], name


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("r.csv_bi", csv_bi([(1, 2)], label="siez"), "r.csv_bi, line 5: 'siez' is not a known label"),
        ("r.csv_bi", csv_bi([(1, 2), (9, 8)]), "r.csv_bi, line 6: the event stops before it starts"),
        ("r.csv_bi", csv_bi([(8, 8)]), "r.csv_bi, line 5: the event has no length"),
        ("r.csv_bi", csv_bi([(90, 101)]), "r.csv_bi, line 5: the event stops at 101 s, but the recording lasts 100 s"),
        ("r.csv_bi", csv_bi([], 99), "b/r.csv_bi, line 2: the recording lasts 99 s, but 100 s in "),
        ("r.csv_bi", csv_bi([], 0), "r.csv_bi, line 2: the recording's duration is 0"),
        ("r.csv_bi", "", "r.csv_bi is empty"),
        ("r.csv_bi", "TERM,1,2,seiz,1\n", "r.csv_bi has no header row"),
        ("r.csv", f"{HEADER}TERM,1,5,2,5,seiz,1\n", "r.csv, line 2: more cells than the header"),
        ("r.csv", f'{HEADER}"TERM,1,2,seiz,1\n', "r.csv, line 2: a quotation mark"),
        ("r.csv", f'{HEADER}TERM,1,2,seiz,"\nTERM,3,4,seiz,"\n', "r.csv, line 2: a quotation mark"),
        (
            "r_events.tsv",
            "onset\tduration\teventType\tRecording Duration\n1\t2\tsz\t99\n",
            "line 2: the recording lasts 99",
        ),
        ("r.tse", "version = tse_v1.0.0\n0 90 bckg 1\n", "r.tse, line 2: the recording lasts 90 s"),
        ("r.tse", "version = tse_v1.0.0\n0 100\n", "r.tse, line 2: not a tse row"),
        ("r.lbl", LBL.replace("0.2, 0.8", "0.0, 0.0"), "r.lbl, line 8: the probabilities choose no label"),
        ("r.lbl", LBL.replace(", 2: 'fnsz'", ""), "r.lbl, line 7: the label is not in a symbols[0] line"),
        ("r.lbl", LBL[:-10], "r.lbl, line 9: not a line of an lbl file"),
        ("r_events.tsv", f"{EVENTS}5\tn/a\tsz\n", "r_events.tsv, line 2: 'n/a' is not a time"),
        ("r_events.tsv", f"{EVENTS}#VALUE!\t5\tsz\n", "r_events.tsv, line 2: '#VALUE!' is not a time"),
        ("r.edf", "not an EDF", "r.edf has no readable EDF or BDF header"),
        ("r.docx", "notes", "There are no annotations at"),
        ("other.csv_bi", csv_bi([]), "No two raters share a recording (a has 'r', b has 'other')"),
    ],
    ids=lambda value: value[:40] if "\n" not in value else "",
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, name, text, message):
    put(tmp_path / "b" / name, text)
    assert message in refusal(tmp_path, *folders(tmp_path, a={"r": []}, b={}))


@pytest.mark.parametrize(
    ("rows", "durations", "message"),
    [
        ("r,1,2\nq,1,2", "r,100", "t.csv, line 3: the recording is not in"),
        ("r,,2", "r,100", "t.csv, line 2: '' is not a time"),
        ("r,1,2\n,3,4", "r,100", "t.csv, line 3: the row names no recording"),
        ("r,1,2", "r,100\nr,200", "d.csv, line 3: the recording lasts 200 s, but 100 s in"),
        ("r,1,2", "r,100\nq,", "d.csv, line 3: nothing says how long the recording 'q' is"),
        ("r,1,2", "r,100\nTotal,100", "d.csv, line 3: this is a total"),
        ("r,1,2", None, "Add --durations"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(tmp_path, rows, durations, message):
    table = put(tmp_path / "t.csv", f"recording,start_s,stop_s\n{rows}")
    options = ["--durations", put(tmp_path / "d.csv", f"recording,duration_s\n{durations}")] if durations else []
    assert message in refusal(tmp_path, *folders(tmp_path, a={"r": []}), f"--rater=b={table}", *options)


def test_the_users_column_names_are_for_tables_and_leave_annotation_files_alone(tmp_path):
    put(tmp_path / "b/r_events.tsv", SAME_SEIZURES["bids/r_events.tsv"])
    durations = put(tmp_path / "d.csv", "recording,duration\nr,100")
    options = [*folders(tmp_path, a={"r": SEIZURES}, b={}), "--durations", durations]
    results = Results(tmp_path, *options, "--set=input.columns.duration_s=duration")
    assert results.counts("ovlp", "a", "b") == [2, 0, 0, 3]


@pytest.mark.parametrize(
    ("rows", "message"), [("r,1,2,x\nr,1,2,", "line 3: the row names no rater"), ("r,1,2,x\nr,1,2,y", "none is b")]
)
def test_a_table_of_several_raters_has_to_name_each(tmp_path, rows, message):
    table = put(tmp_path / "t.csv", f"recording,start_s,stop_s,annotator\n{rows}")
    options = [f"--rater=b={table}", "--durations", put(tmp_path / "d.csv", "recording,duration_s\nr,100")]
    assert message in refusal(tmp_path, *folders(tmp_path, a={"r": []}), *options)


def test_the_users_labels_are_taken_but_a_catch_all_hides_no_seizure(tmp_path):
    edf_plus(tmp_path / "b/r.edf", [(10, 10, "Anfall"), (30, 20, "Mrs Smith coughs"), (70, 5, "Seizure 2")])
    options = [*folders(tmp_path, a={"r": [(10, 20), (70, 75)]}, b={}), "--seizure-label=anfall"]
    message = refusal(tmp_path, *options)
    assert "r.edf, the annotation at 30 s: the text is not a known label" in message
    assert "Smith" not in message
    assert "the annotation at 70 s" in refusal(tmp_path, *options, "--background-label=*")
    results = Results(tmp_path, *options, "--background-label=*", "--seizure-label=seizure *")
    assert results.counts("epoch", "a", "b") == [15, 0, 0, 85]


def test_an_edf_seizure_marker_without_a_duration_is_not_dropped(tmp_path):
    edf_plus(tmp_path / "b/r.edf", [(10, None, "Seizure onset")])
    assert "at 10 s mentions a seizure but has no duration" in refusal(tmp_path, *folders(tmp_path, a={"r": []}, b={}))


@pytest.mark.parametrize("record_seconds", [b"0", b"1"])
def test_a_file_of_annotations_alone_takes_its_duration_from_another_rater(tmp_path, record_seconds):
    path = edf_plus(tmp_path / "b/r.edf", [(10, 5, "seiz")], duration=0)
    data = path.read_bytes()
    path.write_bytes(data[:244] + record_seconds.ljust(8) + data[252:])
    results = Results(tmp_path, *folders(tmp_path, a={"r": [(10, 20)]}, b={}))
    assert results.counts("epoch", "a", "b") == [5, 5, 0, 90]


def test_a_truncated_edf_is_refused(tmp_path):
    path = edf_plus(tmp_path / "b/r.edf", [(90, 5, "seiz")])
    path.write_bytes(path.read_bytes()[:-900])
    assert "r.edf is cut short" in refusal(tmp_path, *folders(tmp_path, a={"r": []}, b={}))


def test_an_edf_is_read_in_blocks_and_not_held_in_memory(tmp_path, monkeypatch):
    signal, notes = edfio.EdfSignal(np.arange(2e6), 1000), [edfio.EdfAnnotation(at, 9, "seiz") for at in (0, 1990)]
    edfio.Edf([signal], annotations=notes).write(tmp_path / "r.edf")
    monkeypatch.setattr(edf, "LOCAL_BLOCK_BYTES", 2**16)
    entry, annotation = files.stat(str(tmp_path / "r.edf")), Annotation("r", Place("r.edf", 1))
    tracemalloc.start()
    edf_annotations.read_edf(entry, annotation, Vocabulary())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(annotation.seizures) == [0, 90_000, 19_900_000, 19_990_000]
    assert peak < entry.size / 10


def test_temples_folder_gives_each_recording_once_and_a_bare_edf_is_not_seen(tmp_path):
    options = folders(tmp_path, a={"r": SEIZURES, "q": SEIZURES}, b={"r": SEIZURES}, c={})
    put(tmp_path / "b/r.csv", SAME_SEIZURES["channels/r.csv"])
    put(tmp_path / "b/._r.csv_bi", b"\0\5")
    edf_plus(tmp_path / "b/q.edf", [(1, None, "Eyes closed")])
    edf_plus(tmp_path / "c/r.edf", [(10, 5, "seiz")])
    edf_plus(tmp_path / "c/q.edf", None)
    results = Results(tmp_path, *options)
    assert [rater["recordings"] for rater in results.summary["raters"].values()] == [2, 1, 1]
    assert "c: left out 1 EDF files without an annotation signal" in results.printed


def test_names_pair_whatever_their_case_or_composition(tmp_path):
    options = folders(tmp_path, a={"Zo\u00eb": [], "q": []}, b={"zoe\u0308": [], "q": []})
    durations = put(tmp_path / "d.csv", "recording,corpus\nzo\u00eb.edf,Duke\nQ,DUKE")
    results = Results(tmp_path, *options, "--durations", durations)
    assert results.counts("epoch", "a", "b") == [0, 0, 0, 200]
    assert list(results.summary["by_corpus"]) == ["Duke"]


def test_two_files_of_one_name_are_refused(tmp_path):
    assert "name the same recording" in refusal(tmp_path, *folders(tmp_path, a={"r": []}, b={"x/r": [], "y/r": []}))
