"""A rater's annotations, from a folder, a single file or a plain table, and the table of durations."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from common import log
from common.agreement import edf_annotations, formats
from common.agreement.annotations import Annotation, Place, Vocabulary, recording_name, ticks
from common.errors import InputError
from common.parallel import in_threads
from common.settings.schema import Input
from common.storage import files
from common.storage.text import read_text
from common.tables.reading import Cells, read_cells

MAX_BYTES = 2**28
RECORDING = ("recording", "recording_id", "path")
START = ("start_s", "start", "start_time", "onset")
STOP = ("stop_s", "stop", "stop_time", "end_s", "end", "end_time")
LABEL = ("label", "event_type", "eventtype", "trial_type", "type")
DURATION = ("duration_s", "duration", *formats.BIDS_DURATION)
RATER = ("rater", "annotator")


@dataclass(frozen=True)
class Durations:
    """Like every mapping of recordings here, these are keyed by the name in lower case."""

    url: str = ""
    recordings: dict[str, Annotation] = field(default_factory=dict)
    corpora: dict[str, str] = field(default_factory=dict)
    shown_to: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # By rater; "" is all of them.


def _annotation_of(cell: str, place: Place, known: dict[str, Annotation]) -> Annotation:
    name = recording_name(cell)
    if not name:
        raise InputError(f"{place}: the row names no recording. Fill it in.")
    if name.casefold() not in known:
        known[name.casefold()] = Annotation(name, place)
    return known[name.casefold()]


def read_durations(url: str, dialect: Input) -> Durations:
    table, durations = read_cells(url, [RECORDING, (*DURATION, "corpus")], dialect), Durations(url)
    spellings: dict[str, str] = {}
    for line, (name, duration, corpus, rater) in table.select(RECORDING, DURATION, ["corpus"], RATER):
        place = Place(url, line)
        listed = _annotation_of(name, place, durations.recordings)
        key = listed.recording.casefold()
        if key in ("total", "sum", "grand total"):  # It would pass for a long recording without a seizure.
            raise InputError(f"{place}: this is a total and not a recording. Remove the row.")
        corpus = spellings.setdefault(unicodedata.normalize("NFKC", corpus).casefold(), corpus)
        if duration:
            listed.lasts(ticks(duration, place), place)
        if corpus and durations.corpora.setdefault(key, corpus) != corpus:
            raise InputError(f"{place}: the recording has another corpus in an earlier row. Give it one.")
        durations.shown_to[rater.casefold()].add(key)
    return durations


@dataclass(frozen=True)
class Sources:
    durations: Durations
    vocabulary: Vocabulary
    dialect: Input

    def read(self, rater: str, url: str) -> dict[str, Annotation]:
        """One annotation for each recording that the rater saw."""
        single = files.stat(url)
        if single and self._is_plain_table(url):
            return self._read_table(rater, url)
        entries = [single] if single else self._best_files(rater, url)
        read = in_threads(self._read_file, entries, min(files.threads_for(url), 16))
        found = [each for each in log.progress("agreement", read, len(entries), "files") if each]
        if not found:
            kinds = "csv_bi, csv, tse, tse_bi, lbl, events.tsv or EDF+"
            raise InputError(f"There are no annotations at {url}. Give a table, or a folder of {kinds} files.")
        if bare := len(entries) - len(found):
            log.info("agreement", f"{rater}: left out {bare:,} EDF files without an annotation signal")
        return {each.recording.casefold(): each for each in found}

    def _lines(self, url: str) -> list[str]:
        return re.split("\r\n|\r|\n", read_text(url, MAX_BYTES, self.dialect.encoding))

    def _is_plain_table(self, url: str) -> bool:
        if files.suffix(url) == ".csv":
            return not formats.is_temple_csv(self._lines(url))
        if files.suffix(url) == ".tsv":
            return not url.lower().endswith("events.tsv") or "recording" in self._lines(url)[0].casefold().split()
        return files.suffix(url) not in (*formats.READERS, *edf_annotations.SUFFIXES)

    def _best_files(self, rater: str, root: str) -> list[files.Entry]:
        found = [
            entry
            for entry in files.walk(root)
            if "/." not in entry.url.removeprefix(root) and entry.url != self.durations.url
            if files.suffix(entry.url) != ".tsv" or entry.url.lower().endswith("events.tsv")
        ]
        order = list(formats.READERS)
        texts = [entry for entry in found if files.suffix(entry.url) in order]
        texts.sort(key=lambda entry: order.index(files.suffix(entry.url)))
        # Beside annotation files, an EDF is only the signal: one that nobody annotated must not pass as seizure-free.
        candidates = texts or [entry for entry in found if files.suffix(entry.url) in edf_annotations.SUFFIXES]
        best: dict[str, files.Entry] = {}
        for entry in candidates:
            first = best.setdefault(_name_of(entry.url).casefold(), entry)
            is_beside = files.parent(first.url) == files.parent(entry.url)
            if first != entry and not (is_beside and files.suffix(first.url) != files.suffix(entry.url)):
                raise InputError(f"{first.url} and {entry.url} name the same recording. Rename or remove one.")
        if twins := len(candidates) - len(best):
            log.info("agreement", f"{rater}: passed over {twins:,} files that repeat a recording in another format")
        return list(best.values())

    def _read_file(self, entry: files.Entry) -> Annotation | None:
        annotation = Annotation(_name_of(entry.url), Place(entry.url, 1))
        if files.suffix(entry.url) in edf_annotations.SUFFIXES:
            return annotation if edf_annotations.read_edf(entry, annotation, self.vocabulary) else None
        lines = self._lines(entry.url) if entry.size else []
        if not any(map(str.strip, lines)):
            raise InputError(f"{entry.url} is empty. Remove it, or give it a background row if it has no seizure.")
        formats.READERS[files.suffix(entry.url)](lines, annotation, self.vocabulary)
        return annotation

    def _read_table(self, rater: str, url: str) -> dict[str, Annotation]:
        table = read_cells(url, [RECORDING, START, STOP], self.dialect)
        if not self.durations.url:
            raise InputError(f"{url} is a plain table. Add --durations, a table of recording and duration_s.")
        found: dict[str, Annotation] = {}
        labelled = any(name in table.header for name in LABEL)
        for line, (name, start, stop, label) in _rows_of(rater, url, table).select(RECORDING, START, STOP, LABEL):
            place = Place(url, line)
            annotation = _annotation_of(name, place, found)
            is_seizure = self.vocabulary.is_seizure(label, place) if label or (labelled and start) else bool(start)
            if start or stop or is_seizure:
                annotation.add(ticks(start, place), ticks(stop, place), is_seizure, place)
        for key, annotation in found.items():
            if key not in self.durations.recordings:
                raise InputError(f"{annotation.place}: the recording is not in {self.durations.url}. Add it there.")
        return found | self._seen_without_rows(rater, found)

    def _seen_without_rows(self, rater: str, found: dict[str, Annotation]) -> dict[str, Annotation]:
        """A table of seizures cannot tell "saw none" from "did not look", so the table of durations has to."""
        shown_to = self.durations.shown_to
        lists_its_own = any(not annotation.seizures for annotation in found.values())
        shown = shown_to[rater.casefold()] | (set() if lists_its_own else shown_to[""])
        if not shown and not lists_its_own:
            raise InputError(f"{self.durations.url} lists no recording for the rater {rater}. Add what they saw.")
        silent = {key: self.durations.recordings[key] for key in shown - found.keys()}
        if count := len(silent):
            log.info("agreement", f"{rater}: {count:,} recordings in --durations have no row and count as seizure-free")
        if lists_its_own and (unseen := shown_to[""] - shown - found.keys()):
            reason = "as the table names its seizure-free ones"
            log.info("agreement", f"{rater}: {len(unseen):,} recordings have no row and count as not seen, {reason}")
        return silent


def _rows_of(rater: str, url: str, table: Cells) -> Cells:
    """All of them, unless the table holds several raters."""
    for column in RATER:
        names = {line: name for line, (name,) in table.select([column])}
        if len(set(names.values())) > 1:
            if unnamed := [line for line, name in names.items() if not name]:
                raise InputError(f"{url}, line {unnamed[0]}: the row names no rater. Fill it in.")
            own = {line: row for line, row in table.rows.items() if names[line].casefold() == rater.casefold()}
            if not own:
                raise InputError(f"{url} holds several raters, and none is {rater}. Use a name from its {column}s.")
            return Cells(table.header, own)
    return table


def _name_of(url: str) -> str:
    return recording_name(unquote(files.name(url)))
