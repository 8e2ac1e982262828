"""Plain folders, NMT among them: subjects from a path pattern or from names, and reports from beside the files."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from posixpath import commonpath, splitext

from common.archive.place import SPLIT_WORDS, Place
from common.errors import InputError
from common.storage import files

NMT = re.compile(r"/(normal|abnormal)/(train|eval)/(\d{7})\.edf$", re.I)
FIELDS = {"subject": "[^/]+?", "session": "[^/]+?", "label": "normal|abnormal", "split": "|".join(SPLIT_WORDS)}
LABELS = ("normal", "abnormal")
GROUPING = re.compile(r"(?:19|20)\d\d(?:[-_.]?\d\d){0,2}|eegs?|edfs?|raw|data|recordings?|exports?", re.I)
LEADING_ID = re.compile(r"\D*\d[^\W_]*")
DATE = re.compile(r"(?:19|20)\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)")
REPORT_WORD = re.compile(r"[ _.-]*reports?[ _.-]*")


def nmt_place(path: str) -> Place | None:
    found = NMT.search(path)
    return found and Place(path, "nmt", found[3], found[3], "nmt", found[1].lower(), SPLIT_WORDS[found[2].lower()])


def compiled(pattern: str) -> re.Pattern[str]:
    seen: set[str] = set()

    def translated(piece: str) -> str:
        if not piece.startswith("{"):
            return {"**/": "(?:[^/]+/)*", "*": "[^/]*"}.get(piece, re.escape(piece))
        if (field := piece.strip("{}")) not in FIELDS:
            raise InputError(f"index.pattern has {piece}, and takes only {', '.join(FIELDS)}.")
        repeated = field in seen
        seen.add(field)
        return f"(?P={field})" if repeated else f"(?P<{field}>{FIELDS[field]})"

    regex = "".join(map(translated, re.split(r"(\{\w*\}|\*\*/|\*)", pattern.replace("\\", "/").strip("/"))))
    if "subject" not in seen:
        raise InputError("index.pattern must hold {subject}, as in {subject}/{session}/*.edf.")
    return re.compile(f"/{regex}$", re.I)


def folder_places(
    root: str, paths: Sequence[str], documents: Mapping[str, Sequence[str]], pattern: str | None
) -> list[Place]:
    if not paths:
        return []
    places = _by_pattern(root, paths, pattern) if pattern else _guessed(root, paths)
    by_folder = defaultdict(list)
    for place in places:
        by_folder[files.parent(place.path)].append(place)
    return [
        each for folder, group in by_folder.items() for each in _with_reports(root, group, documents.get(folder, ()))
    ]


def _by_pattern(root: str, paths: Sequence[str], pattern: str) -> list[Place]:
    regex, places = compiled(pattern), []
    for path in paths:
        found = regex.search(path)
        fields = found.groupdict() if found else {}
        label, split = fields.get("label", "").lower() or None, SPLIT_WORDS.get(fields.get("split", "").lower())
        places.append(Place(path, "pattern", fields.get("subject", ""), fields.get("session", ""), None, label, split))
    if not any(place.subject for place in places):
        raise InputError(f"index.pattern {pattern} fits no recording, such as {paths[0].removeprefix(f'{root}/')}.")
    return places


def _guessed(root: str, paths: Sequence[str]) -> list[Place]:
    """The first folder that is not a grouping, or else the file name up to its first number."""
    below = [path.removeprefix(f"{root}/") for path in paths]
    shared = commonpath([files.parent(path) for path in below])
    places = []
    for path, relative in zip(paths, below, strict=True):
        words = files.parent(relative).lower().split("/")
        label = next((word for word in words if word in LABELS), None)
        split = next((SPLIT_WORDS[word] for word in words if word in SPLIT_WORDS), None)
        *folders, file = relative.removeprefix(shared).strip("/").split("/")
        own = [name for name in folders if name.lower() not in (*LABELS, *SPLIT_WORDS) and not GROUPING.fullmatch(name)]
        stem = splitext(file)[0]
        undated = DATE.sub("", stem).strip(" _-.") or stem
        subject = own[0] if own else (found[0] if (found := LEADING_ID.match(undated)) else undated)
        places.append(Place(path, "folder", subject, "", None, label, split))
    return places


def _with_reports(root: str, places: Sequence[Place], documents: Sequence[str]) -> list[Place]:
    """A report belongs to the recordings whose names start with its own, or to all in a folder of one session."""
    named = defaultdict(list)
    for url in documents:
        named[_stem(url)].append(url)
    reports = [_named_like(_stem(place.path), named) for place in places]
    one_session = len({(place.subject, place.session) for place in places}) == 1
    if one_session and not any(reports) and (len(documents) == 1 or places[0].session or len(places) == 1):
        reports = [tuple(documents)] * len(places)
    sessions: dict[object, str] = {}
    return [
        place._replace(
            reports=own,
            session=place.session or sessions.setdefault(own or place.path, place.path.removeprefix(f"{root}/")),
        )
        for place, own in zip(places, reports, strict=True)
    ]


def _stem(url: str) -> str:
    return REPORT_WORD.sub("", splitext(files.name(url))[0].casefold())


def _named_like(stem: str, named: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    ends = [len(stem), *(found.start() for found in reversed(list(re.finditer(r"[ _.-]", stem))))]
    return next((tuple(named[stem[:end]]) for end in ends if stem[:end] in named), ())
