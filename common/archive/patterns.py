"""`index.pattern`, and the patterns to propose where a folder's subjects are unclear."""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname, splitext

import pandas as pd

from common.archive.place import LABELS, SPLIT_WORDS
from common.archive.subjects import possible_subjects
from common.errors import InputError

FIELDS = {"subject": "[^/]+?", "session": "[^/]+?", "label": "|".join(LABELS), "split": "|".join(SPLIT_WORDS)}
WORD = re.compile(r"[^\W_]+")
EXAMPLES, PROPOSED = 20, 6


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


def require_clear_subjects(recordings: pd.DataFrame) -> None:
    """Stops before a split that could not be trusted. The message holds no path, as paths hold ids."""
    plain = recordings[(recordings.layout == "folder") & recordings.problem.isna()]
    unclear = plain[plain.subject_is_unclear]
    if unclear.empty:
        return
    examples = unclear.iloc[:: max(1, len(unclear) // EXAMPLES)]
    # Of several roots, each may be a patient's.
    starts = examples.archive.map(dirname) if recordings.archive.nunique() > 1 else examples.archive
    below_root = map(str.removeprefix, examples.path, starts + "/")
    patterns = dict.fromkeys(pattern for path in below_root for pattern in _patterns_for(path))
    fits = {pattern: _subjects(pattern, plain.path.tolist()) for pattern in patterns}
    proposals = [
        f"\n  --set 'index.pattern={pattern}'  fits {len(fits[pattern]):,} files, {len(set(fits[pattern])):,} subjects"
        for pattern in sorted(fits, key=lambda pattern: -len(fits[pattern]))[:PROPOSED]
    ]
    raise InputError(
        f"In {len(unclear):,} of {len(plain):,} paths it is not clear which part is the patient, so no split can be "
        f"trusted. List each file's subject in a manifest, or give the pattern that is right:{''.join(proposals)}"
    )


def _patterns_for(path: str) -> Iterator[str]:
    """One for each part that may be the patient, and for the file name's start, its folder and all of it."""
    stem, ending = splitext(path)
    for part in possible_subjects(stem):
        before, after = stem[: part.start()].rpartition("/")[2], stem[part.end() :]
        if WORD.match(before[-1:]) or WORD.match(after):
            continue  # No pattern can cut within a word.
        own, *below = after.split("/")
        rest = _starred(own if before else own[:2])  # The subject ends at the first separator.
        yield f"{_starred(before)}{{subject}}{rest}{'/*' * len(below)}{ending}"
    for separator in dict.fromkeys(re.findall("[-_ ]", stem.rpartition("/")[2])):
        yield f"{{subject}}{separator}*{ending}"
    if "/" in stem:
        yield f"{{subject}}/*{ending}"
    yield f"{{subject}}{ending}"


def _starred(text: str) -> str:
    """Only its separators, so that a pattern shows no name and is safe in a shell's quotes."""
    return re.sub(r"[^-_ .]+", "*", text)


def _subjects(pattern: str, paths: Sequence[str]) -> list[str]:
    return [found["subject"] for found in map(compiled(pattern).search, paths) if found]
