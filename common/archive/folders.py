"""Plain folders, NMT among them: subjects, sessions, labels and splits from a path pattern or from names."""

import re
from collections.abc import Sequence

from common.archive.guessing import guess_subjects
from common.archive.place import SPLIT_WORDS, Place
from common.errors import InputError
from common.storage import files

NMT = re.compile(r"/(normal|abnormal)/(train|eval)/(\d{7})\.edf$", re.I)
LABELS = ("normal", "abnormal")
FIELDS = {"subject": "[^/]+?", "session": "[^/]+?", "label": "|".join(LABELS), "split": "|".join(SPLIT_WORDS)}
UNFIT = "path does not fit index.pattern"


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

    pieces = re.split(r"(\{\w*\}|\*\*/|\*+)", pattern.replace("\\", "/").removeprefix("./").strip("/"))
    regex = "".join(translated("*" if set(piece) == {"*"} else piece) for piece in pieces)
    if "subject" not in seen:
        raise InputError("index.pattern must hold {subject}, as in {subject}/{session}/*.edf.")
    return re.compile(rf"/{regex}(?:\.\w+)?$", re.I)


def pattern_places(root: str, paths: Sequence[str], pattern: str) -> list[Place]:
    # With `**`, the leftmost fit would take a folder above the archive for the subject.
    regex, places = compiled(pattern), []
    for path in paths:
        if found := regex.search(path, len(root)) or (None if "**/" in pattern else regex.search(path)):
            fields = found.groupdict()
            label, split = _label_and_split(files.parent(path[len(root) : found.start() + 1]))
            label, split = (
                fields.get("label", "").lower() or label,
                SPLIT_WORDS.get(fields.get("split", "").lower(), split),
            )
            places.append(Place(path, "pattern", fields["subject"], fields.get("session", ""), None, label, split))
        else:
            places.append(Place(path, "pattern", "unknown", path, problem=UNFIT))
    if paths and all(place.problem for place in places):
        example = paths[0].removeprefix(f"{root}/")
        raise InputError(f"index.pattern {pattern} fits no recording. It has to fit the end of paths like {example}.")
    return places


def guessed_places(root: str, paths: Sequence[str], *, named_root: bool, strict: bool) -> list[Place]:
    """With `named_root`, the root's own name may be a label or a split."""
    if not paths:
        return []
    subjects, doubt = guess_subjects([path.removeprefix(f"{root}/") for path in paths], files.name(root))
    if doubt and strict:
        raise InputError(
            f"In {root}, it is not clear which part of a path like {doubt} is the patient. Say so with a manifest "
            "or a pattern, as in --set 'index.pattern={subject}/*.edf' or 'index.pattern={subject}_*.edf'."
        )
    start = len(files.parent(root) if named_root else root)
    return [
        Place(path, "folder", subject, "", None, *_label_and_split(files.parent(path)[start:]))
        for path, subject in zip(paths, subjects, strict=True)
    ]


def _label_and_split(folders: str) -> tuple[str | None, str | None]:
    nearest_first = folders.lower().split("/")[::-1]
    return (
        next((name for name in nearest_first if name in LABELS), None),
        next((SPLIT_WORDS[name] for name in nearest_first if name in SPLIT_WORDS), None),
    )
