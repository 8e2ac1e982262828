"""From an archive's address to the places of its recordings."""

from collections import defaultdict
from collections.abc import Mapping

from common.archive import bids, temple
from common.archive.folders import folder_places, nmt_place
from common.archive.manifest import manifest_places
from common.archive.place import REPORT_SUFFIXES, Place
from common.errors import InputError
from common.settings.schema import Settings
from common.signals.readers import SUFFIXES, recordings_among
from common.storage import files, tables


def list_archive(root: str, settings: Settings) -> tuple[list[Place], Mapping[str, files.Entry]]:
    single = files.stat(root)
    if single and files.suffix(root) in tables.SUFFIXES:
        places = manifest_places(root, settings.input)
        if not places:
            raise InputError(f"The manifest {root} has no rows. List one recording on each.")
        entries = files.stat_many([url for place in places for url in (place.path, *place.reports)])
        if not any(place.path in entries for place in places):
            raise InputError(
                f"No file of {root} exists; the first is looked for at {places[0].path}. "
                "Relative paths start at the manifest's folder."
            )
        return places, entries | {root: single}

    if single:
        root, entries = files.parent(root), {root: single}
    else:
        entries = {entry.url: entry for entry in files.walk(root) if "/." not in entry.url.removeprefix(root)}
    documents = defaultdict(list)
    for url in entries:
        if files.suffix(url) in REPORT_SUFFIXES and not files.name(url).lower().startswith(
            ("readme", "aareadme", "~$")
        ):
            documents[files.parent(url)].append(url)
    places, in_bids, others = [], [], []
    for path in entries if single else recordings_among(entries):
        if settings.index.pattern and not temple.FILE.search(path):
            others.append(path)
        elif place := temple.place(path, documents) or nmt_place(path):
            places.append(place)
        elif bids.RECORDING.fullmatch(path):
            in_bids.append(path)
        else:
            others.append(path)
    if in_bids:  # Such copies and products of the raw data are not more recordings.
        in_bids, others = (
            [p for p in each if not bids.NOT_RAW.search(p.removeprefix(root))] for each in (in_bids, others)
        )
    places += bids.bids_places(in_bids, entries, settings.input)
    places += folder_places(root, others, documents, settings.index.pattern)
    if not places:
        state = f"holds no recordings ({', '.join(SUFFIXES)})" if entries else "is empty or does not exist"
        raise InputError(f"The archive {root} {state}. Give --archive a folder of recordings or a manifest.")
    return places, entries
