"""Subjects from the names of folders and files. A guess may join two patients, and must not split one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from posixpath import commonpath, dirname, splitext
from typing import NamedTuple

from common.archive.place import SPLIT_WORDS

YEAR, MONTH, DAY = r"(?:19\d|20[0-3])\d", r"(?:0[1-9]|1[0-2])", r"(?:[0-2]\d|3[01])"
WHOLE_DATE = rf"{YEAR}[-_.]?{MONTH}[-_.]?{DAY}|{DAY}[-_.]{DAY}[-_.]{YEAR}"
DATE = re.compile(rf"(?<![^\W_])(?:{WHOLE_DATE})(?:[-_ T][0-2]\d(?:[-_.:h]?[0-5]\d){{1,2}})?(?!\d)")
MONTH_NAME = r"jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|(?:jan|febr)uary|march|april|june|july|august"
CALENDAR = re.compile(
    rf"(?<=/){YEAR}(?:[-_./]?(?:{MONTH}|{MONTH_NAME}|(?:septem|octo|novem|decem)ber)(?:[-_./]?{DAY})?)?/", re.I
)
VISIT = re.compile(r"(?<![a-z])(?:visit|session|ses|night|day)[-_ ]?\d{1,3}(?!\d)", re.I)
PIECE = re.compile(r"(?<![a-z])(?:run|part|segment|trial)[-_ ]?\d{1,3}(?!\d)", re.I)
GROUPING = re.compile(
    "|".join(["(?:ab)?normal|raw|data|(?:eeg|edf|recording|export|patient|subject)s?", *SPLIT_WORDS]), re.I
)
ANNOUNCED = re.compile(r"(?<![^\W_])(?:p|pt|pat|patient|sub|subj|subject|mrn)[-_ ]?\d+(?![a-z]*\d{3})", re.I)
FIRST_NUMBER = re.compile(r"\D*?(?P<id>[^\W\d_]*\d+)(?:[^\W\d_]+\d{0,2}(?![^\W_])|(?P<tail>[^\W_]*))")
WORD_AND_NUMBER = re.compile(r"(?![a-f]*\d)([^\W\d_]\D{2,})(\d+)", re.I)  # Not a hexadecimal pseudonym.
WORD = re.compile(r"[^\W_]+")
FEW = 5


class Guess(NamedTuple):
    subjects: list[str]
    doubt: str | None  # A path in which another part may be the subject just as well.


def guess_subjects(below: Sequence[str], root_name: str) -> Guess:
    """For paths below one root."""
    shared = commonpath(map(dirname, below))
    paths = [splitext(path.removeprefix(shared))[0].strip("/") for path in below]
    # 2019 is a year only where no folder beside it is called 2841.
    tops = {path.partition("/")[0] for path in paths if "/" in path}
    by_date = all(CALENDAR.search(f"/{top}/") for top in tops if top.isdigit())
    levels = [_ids(CALENDAR.sub("", f"/{path}") if by_date else path) for path in paths]
    # Where no id is left, what looked like a date was one, or all are one patient's files.
    levels = [ids or [_fallback(path, shared or root_name)] for ids, path in zip(levels, paths, strict=True)]

    announced = {at: found[0] for at, path in enumerate(paths) if (found := ANNOUNCED.search(path))}
    if len(set(announced.values())) < len({levels[at][0] for at in announced if not ANNOUNCED.match(levels[at][0])}):
        announced = {}  # As in 1041_p1 and 1041_p2, which are parts.
    others = [at for at in range(len(paths)) if at not in announced]
    firsts = _one_word(_word_or_number([levels[at][0] for at in others]))
    subjects = announced | dict(zip(others, firsts, strict=True))

    rivals = [{at: levels[at][depth] for at in others if len(levels[at]) > depth} for depth in (1, 2, 3)]
    rivals.append({at: top for at in others if re.fullmatch(YEAR, top := paths[at].partition("/")[0])})
    doubted = next((min(rival) for rival in rivals if _competes(rival, subjects)), None)
    return Guess([subjects[at] for at in range(len(paths))], None if doubted is None else below[doubted])


def _fallback(path: str, folder: str) -> str:
    top = path.partition("/")[0]
    return top if top.isdigit() else folder.rpartition("/")[2] or top


def _ids(path: str) -> list[str]:
    """Whatever could name a patient, outermost first."""
    ids: list[str] = []
    for name in PIECE.sub("", VISIT.sub("", DATE.sub("", path))).split("/"):
        while (name := name.strip(" _-.()")) and not GROUPING.fullmatch(name):
            found = FIRST_NUMBER.match(name)
            own = found and name[: found.end("id")] + (found["tail"] or "")
            if ids and (own or name).casefold() == ids[0].casefold():
                return ids[:1]  # The folder and the file agree.
            ids.append(own or name)
            name = name[found.end() :] if found else ""
    return ids


def _word_or_number(ids: Sequence[str]) -> list[str]:
    """In `rest_41` and `sleep_41` the number is the patient; in `Smith_1` and `Smith2`, the word."""
    worded = {each: (found[1].strip(" _-.("), found[2]) for each in ids if (found := WORD_AND_NUMBER.match(each))}
    words, numbers = ({pair[side].casefold() for pair in worded.values()} for side in (0, 1))
    words_are_names = len(words) > FEW or len(words) >= max(2, len(numbers))
    alone = set(map(str.casefold, ids))

    def chosen(each: str) -> str:
        if each in worded and (words_are_names or worded[each][0].casefold() in alone):
            return worded[each][0]
        found = FIRST_NUMBER.match(each)
        return each[found.start("id") :] if found and len(words) > 1 else each

    return list(map(chosen, ids))


def _one_word(ids: Sequence[str]) -> list[str]:
    """Only the first word that tells names apart counts: the next may be `John` or `sleep`."""
    names = {each: WORD.findall(each) or [each] for each in ids if not any(map(str.isdigit, each))}
    alike = takewhile(lambda words: len(set(words)) == 1, zip(*names.values(), strict=False))
    common = len(list(alike)) if len(names) > 1 else 0
    return [names[each][min(common, len(names[each]) - 1)] if each in names else each for each in ids]


def _competes(rival: dict[int, str], subjects: dict[int, str]) -> bool:
    """Patients outnumber wards and visits. So a part that has more names than the guess may be the true one."""
    under = defaultdict(set)
    for at, name in rival.items():
        under[name.casefold()].add(subjects[at].casefold())
    guessed = len(set().union(*under.values()))
    would_be_split = any(len(each) > 1 for each in under.values())
    return len(under) > guessed and (would_be_split or (guessed < FEW and len(under) > 4 * FEW))
