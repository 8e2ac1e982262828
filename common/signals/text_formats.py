"""BrainVision, Persyst and Nicolet: a text header beside a file of bare samples.

mne stops on a bad date, a comment or an unused channel, and prints some patient fields. So it is given a header
with only what decoding needs.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from common.errors import RecordingError
from common.signals.mne_recording import Source, read_raw
from common.signals.recording import check_rate, check_signal_count, microvolts_per, number
from common.signals.scratch import Scratch, text_of
from common.storage import files

BRAINVISION_BYTES = {"INT_16": 2, "INT_32": 4, "IEEE_FLOAT_32": 4}
NEW_SEGMENT = re.compile(r"^Mk\d+=(?:New Segment,[^,\n]*|[^,\n]*,(?:BAD |EDGE )?boundary),(\d{1,15}),", re.MULTILINE)
PERSYST_BYTES = {"0": 2, "7": 4}


def brainvision(scratch: Scratch) -> Source:
    sections = _sections(scratch.entry)
    fields = _fields(sections["common infos"] + sections["binary infos"] + sections["ascii infos"])
    if "datafile" not in fields:
        raise RecordingError("not a BrainVision header")
    is_text, by_channel = fields["dataformat"] == "ASCII", fields["dataorientation"] == "VECTORIZED"
    width = BRAINVISION_BYTES.get(fields["binaryformat"], 0)
    readable = not by_channel if is_text else width and fields["usebigendianorder"] != "YES"
    if not readable or fields["datatype"] not in ("", "TIMEDOMAIN"):
        raise RecordingError("samples are in a BrainVision layout that mne cannot read")
    check_signal_count(count := int(number(fields["numberofchannels"], "number of channels")))
    data = scratch.require(".dat" if fields["datafile"].lower().endswith(".dat") else ".eeg")
    length = math.inf if is_text else data.size // (count * width)
    if by_channel and fields["datapoints"] and number(fields["datapoints"], "number of samples") != length:
        raise RecordingError("sample file's size disagrees with the header, so its channels cannot be told apart")

    labels, gains, faults = _brainvision_channels(_fields(sections["channel infos"]), count)

    def kept(*names: str) -> list[str]:
        return [f"{name}={fields[name]}" for name in names if fields[name]]

    scratch.place(data, "recording.eeg", whole=is_text)
    header = [
        "Brain Vision Data Exchange Header File Version 1.0",
        *("[Common Infos]", "DataFile=recording.eeg", f"NumberOfChannels={count}"),
        f"SamplingInterval={number(fields['samplinginterval'], 'sampling interval')}",
        *kept("dataformat", "dataorientation"),
        *("[Binary Infos]", *kept("binaryformat"), "[ASCII Infos]", *kept("decimalsymbol")),
        f"SkipLines={fields['skiplines'] or 0}",
        *("[Channel Infos]", *(f"Ch{each}={each},,{gain},uV" for each, gain in enumerate(gains, 1))),
    ]

    def fetch(first: int, last: int) -> None:
        if by_channel:
            for start in range(0, data.size, int(length) * width):
                scratch.fill(data, start + first * width, start + last * width)
        elif not is_text:  # Text is fetched whole.
            scratch.fill(data, first * count * width, last * count * width)

    # mne drops the first New Segment marker even when it is in the middle of the recording.
    markers = scratch.find(".vmrk")
    gaps = [int(position) - 1 for position in NEW_SEGMENT.findall(text_of(markers))] if markers else []
    note = "marker file is missing, so gaps cannot be seen" if fields["markerfile"] and not markers else None
    raw = read_raw("brainvision", scratch.write("recording.vhdr", header))
    return Source(raw, fetch, labels, faults, gaps=gaps, note=note)


def _brainvision_channels(fields: defaultdict[str, str], count: int) -> tuple[list[str], list[float], dict[int, str]]:
    labels, gains, faults = [], [1.0] * count, {}
    for position in range(count):
        name, reference, resolution, unit, *_ = [*fields[f"ch{position + 1}"].split(","), "", "", ""]
        labels.append(f"{name}-{reference}" if reference else name)
        try:
            gains[position] = number(resolution or "1", "resolution") * microvolts_per(unit or "uV")
        except RecordingError as fault:
            faults[position] = str(fault)
    return labels, gains, faults


def persyst(scratch: Scratch) -> Source:
    sections = _sections(scratch.entry)
    fields, patient = _fields(sections["fileinfo"]), _fields(sections["patient"])
    if "waveformcount" not in fields:
        raise RecordingError("not a Persyst layout file")
    width = PERSYST_BYTES.get(fields["datatype"])
    interleaved = fields["filetype"].lower() in ("", "interleaved", "32bitinterleaved")
    if not width or not interleaved or fields["headerlength"] not in ("", "0"):
        raise RecordingError("samples are in a Persyst layout that mne cannot read")
    check_signal_count(count := int(number(fields["waveformcount"], "number of channels")))
    check_rate(rate := number(fields["samplingrate"], "rate"))
    names = {position: label for label, position in sections["channelmap"]}
    header = [
        *("[FileInfo]", "File=recording.dat", f"SamplingRate={rate}", f"WaveformCount={count}"),
        *(f"DataType={fields['datatype']}", f"Calibration={number(fields['calibration'], 'calibration')}"),
        *("[ChannelMap]", *(f"{position}={position + 1}" for position in range(count))),
        *("[Patient]", "Sex=", "Hand=", "BirthDate=1/1/00", "TestDate=2000.01.01", "TestTime=00:00:00"),
    ]
    scratch.place(data := scratch.require(".dat"), "recording.dat")
    times = sorted((number(at, "sample time"), number(time, "sample time")) for at, time in sections["sampletimes"])
    gaps = [
        int(at)
        for (before, then), (at, now) in pairwise(times)
        if not math.isclose(now - then, (at - before) / rate, rel_tol=1e-4, abs_tol=0.05)  # Clocks drift.
    ]
    raw = read_raw("persyst", scratch.write("recording.lay", header))
    labels = [names.get(str(position + 1), "") for position in range(count)]
    fetch = scratch.frames(data, count * width)
    return Source(raw, fetch, labels, gaps=gaps, patient=patient["id"], sex=patient["sex"])


def nicolet(scratch: Scratch) -> Source:
    fields = _fields(_sections(scratch.require(".head"))[""])
    if "elec_names" not in fields:
        raise RecordingError("not a Nicolet header")
    labels = fields["elec_names"].strip("[]").split(",")
    check_signal_count(len(labels))
    if fields["num_channels"] not in ("", str(len(labels))):
        raise RecordingError("header's channel names and number of channels disagree")
    header = [
        "start_ts=2000-01-01 00:00:00.000",
        f"elec_names=[{','.join(map(str, range(len(labels))))}]",
        f"num_samples={scratch.entry.size // (2 * len(labels))}",
        *(f"{name}={number(fields[name], name)}" for name in ("sample_freq", "conversion_factor")),
    ]
    scratch.write("recording.head", header)
    raw = read_raw("nicolet", scratch.place(scratch.entry, "recording.data"), ch_type="eeg")
    return Source(raw, scratch.frames(scratch.entry, 2 * len(labels)), labels, patient=fields["pat_id"])


def _sections(entry: files.Entry) -> defaultdict[str, list[tuple[str, str]]]:
    """configparser would refuse the free text and repeated keys that these files hold."""
    sections, name = defaultdict(list), ""
    for line in map(str.strip, text_of(entry).removeprefix("\xef\xbb\xbf").split("\n")):
        key, equals, value = line.partition("=")
        if line.startswith("[") and not equals:
            name = line.strip("[]").lower()
        elif equals and not line.startswith(";"):
            sections[name].append((key.strip(), value.strip()))
    return sections


def _fields(pairs: Iterable[tuple[str, str]]) -> defaultdict[str, str]:
    return defaultdict(str, {key.lower(): value for key, value in pairs})
