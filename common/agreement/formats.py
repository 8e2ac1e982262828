"""Text files that annotate one recording: Temple's csv, tse and lbl, and BIDS events.

A study may have 100,000 of them, so they are read row by row and not as data frames.
"""

import csv
import re
from collections.abc import Callable, Iterator, Sequence

from common.agreement.annotations import Annotation, Place, Vocabulary, ticks
from common.errors import InputError
from common.tables.reading import MAX_TITLE_ROWS, column_name

Lines = Sequence[str]
Reader = Callable[[Lines, Annotation, Vocabulary], None]

DURATION = re.compile(r"""["'\s]*#\s*duration\s*[=:]\s*(.*?)\s*(?:s|secs?|seconds)?["',;\s]*$""", re.IGNORECASE)
# A row that opens with a spreadsheet's #N/A or #VALUE! is a damaged event, not a comment.
COMMENT = re.compile(r"""["'\s]*#(?!N/A|[A-Z/0]+[!?])|[,;"\s]*$""")
TEMPLE_COLUMNS = (("start_time",), ("stop_time",), ("label",))
BIDS_COLUMNS = (("onset",), ("duration",), ("eventtype", "event_type", "trial_type"))
LBL_SYMBOLS = re.compile(r"symbols\[(\d+)\]\s*=\s*\{(.*)\}")
LBL_LABEL = re.compile(r"label\s*=\s*\{\s*(\d+)\s*,\s*\d+\s*,([^,]*),([^,]*),[^,]*,\s*\[(.*)\]\s*\}")
LBL_OTHER = re.compile(r"(?:version|montage|number_of_levels|level\[\d+\])\s*=")


def _content(lines: Lines, annotation: Annotation) -> Iterator[tuple[Place, str]]:
    """The lines that are neither empty nor comments. A duration comment is noted on the way."""
    for number, line in enumerate(lines, 1):
        place = Place(annotation.place.url, number)
        if not COMMENT.match(line):
            yield place, line
        elif stated := DURATION.match(line):
            annotation.lasts(ticks(stated[1], place), place)


def _cells(line: str, separator: str, place: Place) -> list[str]:
    try:
        cells = next(csv.reader([line.rstrip()], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(f"{place}: a quotation mark is out of place. Remove it.") from None
    return [cell.strip() for cell in cells]


def _rows(
    lines: Lines, annotation: Annotation, needs: Sequence[Sequence[str]], optional: str = ""
) -> Iterator[tuple[Place, list[str]]]:
    """The cells of the needed columns and then of the optional one, whatever the separator and the order."""
    content = _content(lines, annotation)
    for place, header in content:
        separator = max("\t,;|", key=header.count)
        if needs[0][0][:5] in header.casefold():
            names = [column_name(cell) for cell in _cells(header, separator, place)]
            found = [next((names.index(name) for name in group if name in names), -1) for group in needs]
            if -1 not in found:
                break
    else:
        wanted = ", ".join(" or ".join(group) for group in needs)
        raise InputError(
            f"{annotation.place.url} has no header row with the columns {wanted}. Add one, or remove the file."
        )
    found.append(names.index(optional) if optional and optional in names else len(names))
    for place, line in content:
        if line != header:
            cells = _cells(line, separator, place)
            if any(cells[len(names) :]):
                raise InputError(f"{place}: more cells than the header. Quote cells that hold the separator.")
            yield place, [cells[at] if at < len(cells) else "" for at in found]


def is_temple_csv(lines: Lines) -> bool:
    """As against a plain table, which has a column for the recording."""
    opening = [column_name(line) for line in lines[:MAX_TITLE_ROWS]]
    return any("version_csv_v" in line for line in opening) or any(
        "channel" in line and "start_time" in line and not re.search("recording|file|path", line) for line in opening
    )


def read_csv(lines: Lines, annotation: Annotation, vocabulary: Vocabulary) -> None:
    for place, (start, stop, label, _) in _rows(lines, annotation, TEMPLE_COLUMNS):
        annotation.add(ticks(start, place), ticks(stop, place), vocabulary.is_seizure(label, place), place)


def read_events(lines: Lines, annotation: Annotation, vocabulary: Vocabulary) -> None:
    for place, (onset, length, label, duration) in _rows(lines, annotation, BIDS_COLUMNS, "recordingduration"):
        if duration.casefold() not in ("", "n/a"):
            annotation.lasts(ticks(duration, place), place)
        # BIDS allows other events to have no length, and to come before the recording.
        if vocabulary.is_seizure(label, place):
            start = ticks(onset, place)
            annotation.add(start, start + ticks(length, place), True, place)


def read_tse(lines: Lines, annotation: Annotation, vocabulary: Vocabulary) -> None:
    rows = []
    for place, line in _content(lines, annotation):
        cells = line.split()
        if cells[0].casefold().startswith("version"):
            continue
        if len(cells) < 3 or (len(cells) > 3 and len(cells) % 2):
            raise InputError(f"{place}: not a tse row. Write start, stop, label and probability, with spaces between.")
        label = cells[2] if len(cells) <= 4 else cells[2::2][_likeliest(cells[3::2], place)]
        rows.append((place, cells[0], cells[1], label))
    _add_segments(rows, annotation, vocabulary)


def read_lbl(lines: Lines, annotation: Annotation, vocabulary: Vocabulary) -> None:
    symbols: dict[str, dict[str, str]] = {}
    rows = []
    for place, line in _content(lines, annotation):
        if listed := LBL_SYMBOLS.match(line.strip()):
            symbols[listed[1]] = dict(re.findall(r"""(\d+)\s*:\s*['"](.*?)['"]""", listed[2]))
        elif row := LBL_LABEL.fullmatch(line.strip().rstrip(";")):
            level, start, stop, probabilities = row.groups()
            label = symbols.get(level, {}).get(str(_likeliest(probabilities.split(","), place)))
            if label is None:
                raise InputError(f"{place}: the label is not in a symbols[{level}] line above it. Add it there.")
            rows.append((place, start, stop, label))
        elif not LBL_OTHER.match(line.strip()):
            raise InputError(f"{place}: not a line of an lbl file. Mend or remove it.")
    _add_segments(rows, annotation, vocabulary)


def _likeliest(cells: Sequence[str], place: Place) -> int:
    try:
        probabilities = [float(cell) for cell in cells]
    except ValueError:
        probabilities = []
    if not any(probability > 0 for probability in probabilities):
        raise InputError(f"{place}: the probabilities choose no label. Write numbers, with one above 0.")
    return probabilities.index(max(probabilities))


def _add_segments(rows: Sequence[tuple[Place, str, str, str]], annotation: Annotation, vocabulary: Vocabulary) -> None:
    """These formats state no duration: it is the last stop, unless the file lists only its seizures."""
    for place, start, stop, label in rows:
        annotation.add(ticks(start, place), ticks(stop, place), vocabulary.is_seizure(label, place), place)
    if annotation.last_stop and not annotation.duration:
        has_background = len(annotation.seizures) < 2 * len(rows)
        if has_background or not any(annotation.seizures[::2]):
            annotation.lasts(*annotation.last_stop)


# Best first: Temple ships several of these side by side for each recording.
READERS: dict[str, Reader] = {
    ".csv_bi": read_csv,
    ".tse_bi": read_tse,
    ".tse": read_tse,
    ".csv": read_csv,
    ".lbl_bi": read_lbl,
    ".lbl": read_lbl,
    ".tsv": read_events,
}
