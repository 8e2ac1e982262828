"""Text files that annotate one recording: Temple's csv, tse and lbl, and BIDS events."""

import re
from collections.abc import Iterable, Iterator, Sequence

from common.agreement.annotations import Annotation, Place, Vocabulary, ticks
from common.errors import InputError
from common.tables import sheets
from common.tables.reading import MAX_TITLE_ROWS, Cells, NoHeaderError, column_name, find_table

Lines = Sequence[str]
Segment = tuple[int, list[str]]  # A line's number, and its start, stop and label.

DURATION = re.compile(r"""["'\s]*#\s*duration\s*[=:]\s*(.*?)\s*(?:s|secs?|seconds)?["',;\s]*$""", re.IGNORECASE)
# A row that opens with a spreadsheet's #N/A or #VALUE! is a damaged event, not a comment.
COMMENT = re.compile(r"""["'\s]*#(?!N/A|[A-Z/0]+[!?])|[,;"\s]*$""")
TEMPLE_COLUMNS = (("start_time",), ("stop_time",), ("label",))
BIDS_COLUMNS = (("onset",), ("duration",), ("eventtype", "event_type", "trial_type"))
BIDS_DURATION = ("recordingduration", "recording_duration")
LBL_SYMBOLS = re.compile(r"symbols\[(\d+)\]\s*=\s*\{(.*)\}")
LBL_LABEL = re.compile(r"label\s*=\s*\{\s*(\d+)\s*,\s*\d+\s*,([^,]*),([^,]*),[^,]*,\s*\[(.*)\]\s*\}")
LBL_OTHER = re.compile(r"(?:version|montage|number_of_levels|level\[\d+\])\s*=")


def _content(lines: Lines, annotation: Annotation) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither empty nor comments. A duration comment is noted on the way."""
    for number, line in enumerate(lines, 1):
        if not COMMENT.match(line):
            yield number, line
        elif stated := DURATION.match(line):
            place = annotation.at(number)
            annotation.lasts(ticks(stated[1], place), place)


def _table(lines: Lines, annotation: Annotation, needs: Sequence[Sequence[str]]) -> Cells:
    url, content = annotation.place.url, dict(_content(lines, annotation))

    def rows(separator: str) -> sheets.Rows:
        # Each line by itself, so that two stray quotation marks cannot swallow the events between them.
        for number, line in content.items():
            yield from sheets.split(url, [line], separator, number)

    text = "".join(content.values())
    try:
        return find_table(url, (rows(each) for each in sheets.SEPARATORS if each in text), needs, columns={})
    except NoHeaderError:  # These formats fix their names, so input.columns is no remedy.
        wanted = ", ".join(" or ".join(group) for group in needs)
        raise InputError(f"{url} has no header row with the columns {wanted}. Add one, or remove the file.") from None


def is_temple_csv(lines: Lines) -> bool:
    """As against a plain table, which has a column for the recording."""
    opening = [column_name(line) for line in lines[:MAX_TITLE_ROWS]]
    return any("version_csv_v" in line for line in opening) or any(
        "channel" in line and "start_time" in line and not re.search("recording|file|path", line) for line in opening
    )


def read_csv(lines: Lines, annotation: Annotation, vocabulary: Vocabulary) -> None:
    _add_segments(_table(lines, annotation, TEMPLE_COLUMNS).select(*TEMPLE_COLUMNS), annotation, vocabulary)


def read_events(lines: Lines, annotation: Annotation, vocabulary: Vocabulary) -> None:
    table = _table(lines, annotation, BIDS_COLUMNS)
    for number, (onset, length, label, duration) in table.select(*BIDS_COLUMNS, BIDS_DURATION):
        place = annotation.at(number)
        if duration.casefold() not in ("", "n/a"):
            annotation.lasts(ticks(duration, place), place)
        # BIDS allows other events to have no length, and to come before the recording.
        if vocabulary.is_seizure(label, place):
            start = ticks(onset, place)
            annotation.add(start, start + ticks(length, place), True, place)


def read_tse(lines: Lines, annotation: Annotation, vocabulary: Vocabulary) -> None:
    rows = []
    for number, line in _content(lines, annotation):
        place, cells = annotation.at(number), line.split()
        if cells[0].casefold().startswith("version"):
            continue
        if len(cells) < 3 or (len(cells) > 3 and len(cells) % 2):
            raise InputError(f"{place}: not a tse row. Write start, stop, label and probability, with spaces between.")
        label = cells[2] if len(cells) <= 4 else cells[2::2][_likeliest(cells[3::2], place)]
        rows.append((number, [cells[0], cells[1], label]))
    _add_whole_recording(rows, annotation, vocabulary)


def read_lbl(lines: Lines, annotation: Annotation, vocabulary: Vocabulary) -> None:
    symbols: dict[str, dict[str, str]] = {}
    rows = []
    for number, line in _content(lines, annotation):
        place = annotation.at(number)
        if listed := LBL_SYMBOLS.match(line.strip()):
            symbols[listed[1]] = dict(re.findall(r"""(\d+)\s*:\s*['"](.*?)['"]""", listed[2]))
        elif row := LBL_LABEL.fullmatch(line.strip().rstrip(";")):
            level, start, stop, probabilities = row.groups()
            label = symbols.get(level, {}).get(str(_likeliest(probabilities.split(","), place)))
            if label is None:
                raise InputError(f"{place}: the label is not in a symbols[{level}] line above it. Add it there.")
            rows.append((number, [start, stop, label]))
        elif not LBL_OTHER.match(line.strip()):
            raise InputError(f"{place}: not a line of an lbl file. Mend or remove it.")
    _add_whole_recording(rows, annotation, vocabulary)


def _likeliest(cells: Sequence[str], place: Place) -> int:
    try:
        probabilities = [float(cell) for cell in cells]
    except ValueError:
        probabilities = []
    if not any(probability > 0 for probability in probabilities):
        raise InputError(f"{place}: the probabilities choose no label. Write numbers, with one above 0.")
    return probabilities.index(max(probabilities))


def _add_segments(rows: Iterable[Segment], annotation: Annotation, vocabulary: Vocabulary) -> None:
    for number, (start, stop, label) in rows:
        place = annotation.at(number)
        annotation.add(ticks(start, place), ticks(stop, place), vocabulary.is_seizure(label, place), place)


def _add_whole_recording(rows: Sequence[Segment], annotation: Annotation, vocabulary: Vocabulary) -> None:
    """For formats that state no duration: it is the last stop, unless the file lists only its seizures."""
    _add_segments(rows, annotation, vocabulary)
    if annotation.last_stop and not annotation.duration:
        has_background = len(annotation.seizures) < 2 * len(rows)
        if has_background or not any(annotation.seizures[::2]):
            annotation.lasts(*annotation.last_stop)


# Best first: Temple ships several of these side by side for each recording.
READERS = {
    ".csv_bi": read_csv,
    ".tse_bi": read_tse,
    ".tse": read_tse,
    ".csv": read_csv,
    ".lbl_bi": read_lbl,
    ".lbl": read_lbl,
    ".tsv": read_events,
}
