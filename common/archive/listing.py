"""From an archive's address to the places of its recordings."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from common.archive import bids, temple
from common.archive.beside import with_reports
from common.archive.folders import guessed_places, nmt_place, pattern_places
from common.archive.manifest import manifest_places
from common.archive.place import REPORT_SUFFIXES, Place
from common.console import say
from common.errors import InputError
from common.settings.schema import Settings
from common.signals.readers import SUFFIXES, companions, recordings_among
from common.storage import files, sheets

Entries = Mapping[str, files.Entry]
HIDDEN = re.compile(r"/(?:\.|~\$|(?:__MACOSX|@eaDir|\$RECYCLE\.BIN|#recycle|#snapshot)/)")
NO_REPORT = re.compile(r"/(?:_*(?:aa)?readme|licen[cs]e|sha\d+sums)[^/]*$", re.I)
UNDECODED = re.compile("[\ud800-\udfff]")


def list_archive(root: str, settings: Settings, *, strict: bool) -> tuple[list[Place], Entries]:
    """The recordings, and the files that they and their reports consist of."""
    if (single := files.stat(root)) is None:
        return _of_folder(root, settings, strict=strict)
    if sheets.is_table(root):
        places = manifest_places(root, settings)
    else:
        places = _placed(files.parent(root), [root], {}, settings, strict=False)
    entries = files.stat_many(
        [url for place in places for url in (place.path, *companions(place.path), *place.reports)]
    )
    if not any(place.path in entries for place in places):
        raise InputError(
            f"No file of {root} exists; the first is looked for at {places[0].path}. "
            "Relative paths start at the manifest's folder."
        )
    return places, {**entries, root: single}


def _of_folder(root: str, settings: Settings, *, strict: bool) -> tuple[list[Place], Entries]:
    entries = {entry.url: entry for entry in files.walk(root) if not HIDDEN.search(entry.url, len(root))}
    paths = recordings_among(entries)
    if any(bids.RECORDING.fullmatch(path) and not bids.NOT_RAW.search(path, len(root)) for path in paths):
        entries = {url: entry for url, entry in entries.items() if not bids.NOT_RAW.search(url, len(root))}
        if skipped := sum(path not in entries for path in paths):
            say("index", f"{skipped:,} files in BIDS derivatives and sourcedata are passed over as copies")
        paths = [path for path in paths if path in entries]
    if not paths:
        state = f"holds no recordings ({', '.join(SUFFIXES)})" if entries else "is empty or does not exist"
        raise InputError(f"{root} {state}. Give a folder of recordings or a manifest.")
    places = _placed(root, paths, entries, settings, strict=strict)
    if f"{root}/manifest.csv" in entries and f"{root}/manifest.csv" not in settings.archive:
        say("index", f"manifest.csv is read only when it is named: --archive {root}/manifest.csv")
    return [
        _storable(place) if UNDECODED.search("".join((place.path, *place.reports))) else place for place in places
    ], entries


def _placed(root: str, paths: Sequence[str], entries: Entries, settings: Settings, *, strict: bool) -> list[Place]:
    documents = defaultdict(list)
    for url in entries:
        if url.lower().endswith(REPORT_SUFFIXES) and not NO_REPORT.search(url):
            documents[files.parent(url)].append(url)
    pattern = settings.index.pattern
    known, in_bids, others = [], [], []
    for path in paths:
        if place := temple.place(path, documents) or (None if pattern else nmt_place(path)):
            known.append(place)
        elif not pattern and bids.RECORDING.fullmatch(path):
            in_bids.append(path)
        else:
            others.append(path)
    if pattern:
        plain = pattern_places(root, others, pattern)
    else:
        plain = guessed_places(root, others, named_root=len(settings.archive) > 1, strict=strict)
    known += bids.bids_places(in_bids, entries.values(), settings.input)
    return known + (with_reports(plain, documents) if plain else [])


def _storable(place: Place) -> Place:
    """A table holds only Unicode, and old shares hold names in other encodings."""
    path, subject, session = (
        UNDECODED.sub(lambda byte: f"%{ord(byte[0]) % 256:X}", each)
        for each in (place.path, place.subject, place.session)
    )
    problem = "its name or its report's is not UTF-8: rename the file"
    return place._replace(path=path, subject=subject, session=session, reports=(), problem=problem)
