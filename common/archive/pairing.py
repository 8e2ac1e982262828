"""Which report in a plain folder is about which recordings. Where that is open, a recording gets none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from posixpath import splitext

from common.archive.dates import DATE
from common.archive.patterns import WORD
from common.archive.place import Place
from common.archive.subjects import VISIT
from common.splits.ids import plain_id
from common.storage import files

REPORT_WORD = re.compile(r"(?<![a-z])(?:eeg[ _.-]?)?reports?(?![a-z])")
SEPARATOR = re.compile(r"[ _.-]")
Reports = dict[str, tuple[str, ...]]  # By recording.


def with_reports(places: Sequence[Place], documents: Mapping[str, Sequence[str]]) -> list[Place]:
    """Recordings that share a report are one session, unless the pattern names sessions."""
    by_folder = defaultdict(list)
    for place in places:
        by_folder[files.parent(place.path)].append(place)
    reports = _from_elsewhere(places, [url for folder in documents.keys() - by_folder for url in documents[folder]])
    for folder, group in by_folder.items():
        if beside := documents.get(folder):
            reports |= _by_name(group, beside) or _by_folder(group, beside)
    first: dict[object, str] = {}
    return [
        place._replace(
            reports=(own := reports.get(place.path, ())),
            session=place.session or first.setdefault(own or place.path, place.path),
        )
        for place in places
    ]


def _stem(url: str) -> str:
    return REPORT_WORD.sub("", splitext(files.name(url))[0].casefold()).strip(" _.-")


def _beginnings(stem: str) -> Iterator[str]:
    """The longest first."""
    return (stem[: found.start()] for found in reversed(list(SEPARATOR.finditer(stem))))


def _names_subject(text: str, place: Place) -> bool:
    words, subject = (" ".join(WORD.findall(each.casefold())) for each in (DATE.sub("", text), place.subject))
    return f" {subject} " in f" {words} "


def _is_one_session(places: Sequence[Place]) -> bool:
    def occasion(place: Place) -> object:
        name = files.name(place.path)
        days = tuple(re.sub(r"\D", "", date)[:8] for date in DATE.findall(name))
        return plain_id(place.subject), place.session or (days, *VISIT.findall(name))

    return len(places) == 1 or len(set(map(occasion, places))) == 1


def _by_name(places: Sequence[Place], documents: Sequence[str]) -> Reports:
    """`p1.txt` and `p1_final.txt` are about `p1.edf` or, if there is none, about `p1_a.edf` and `p1_b.edf`."""
    stems = {place.path: _stem(place.path) for place in places}
    taken, named = set(stems.values()), defaultdict(list)
    for url in documents:
        stem = _stem(url)
        # A number after the recording's name would be that of another study.
        shorter = (each for each in _beginnings(stem) if each in taken and not re.search(r"\d", stem[len(each) :]))
        named[stem if stem in taken else next(shorter, stem)].append(url)
    sharing = defaultdict(list)
    for place in places:
        stem = stems[place.path]
        shorter = (each for each in _beginnings(stem) if each in named and each not in taken)
        if found := stem if stem in named else next(shorter, None):
            sharing[found].append(place)
    return {
        place.path: tuple(named[stem]) if _is_one_session(group) else ()
        for stem, group in sharing.items()
        for place in group
    }


def _by_folder(places: Sequence[Place], documents: Sequence[str]) -> Reports:
    """Under any name, in a patient's own folder that holds one session."""
    own = _names_subject(files.parent(places[0].path), places[0])
    certain = _is_one_session(places) and (len(documents) == 1 or places[0].session or len(places) == 1)
    reports = tuple(url for url in documents if own or not re.search(r"\d", _stem(url)))
    return {place.path: reports for place in places} if certain else {}


def _from_elsewhere(places: Sequence[Place], documents: Sequence[str]) -> Reports:
    """From a folder of reports, where a name holds the subject and only one recording has it."""
    if not documents:
        return {}
    named = defaultdict(list)
    for url in sorted(documents):
        named[_stem(url)].append(url)
    stems = [_stem(place.path) for place in places]
    times = Counter(stems)
    return {
        place.path: tuple(named[stem])
        for place, stem in zip(places, stems, strict=True)
        if times[stem] == 1 and _names_subject(stem, place) and len(set(map(files.parent, named[stem]))) == 1
    }
