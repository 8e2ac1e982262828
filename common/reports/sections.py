"""Finding a report's conclusion, with or without line breaks and colons."""

import re
from collections.abc import Sequence
from functools import cache

QUALIFIER = r"(?:(?:final|clinical|overall|eeg|summary\sand|electrographic)\s){0,2}"
CORRELATION = r"(?:\s?(?:/|and|&)\s?(?:clinical\s)?(?:correlations?|interpretation|impression|recommendations?))?"
# Best first: a summary or diagnosis counts only in a report that has no impression.
CONCLUSIONS = (
    r"impressions?|impresion|imrpession|interpretation|conclusions?",
    r"opinion|classification|eeg\sdiagnosis|assessment|results?|summary(?:\sof\sfindings)?",
)
AFTERTHOUGHT = r"addendum|correction|amendment"
OTHER_HEADINGS = (
    r"clinical\scorrelations?|correlation|recommendations?|comments?|plan|(?:clinical\s)?history|medications?|"
    r"indications?|introduction|description(?:\sof\sthe\srecord)?|technique|abnormal\sdischarges|hr|heart\srate|"
    r"(?:electronically\s)?signed(?:\sby)?"
)
ANOTHER_STUDY = re.compile(
    r"\b(?:previous|prior|earlier|last|referr\w+|admi\w+|e[ck]g|mri|ct)\b[ \t]*(?:\w+[ \t]*)?$", re.I
)


def tidied(text: str) -> str:
    """One kind of line break, one space, and no markup around headings."""
    text = text.replace("\u2019", "'").replace("\u00ad", "").replace("*", " ")
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


@cache
def _patterns(own: tuple[str, ...]) -> list[re.Pattern[str]]:
    tiers = [f"{QUALIFIER}(?:{words}){CORRELATION}" for words in CONCLUSIONS]
    tiers[0] = "|".join([*(re.escape(heading.rstrip(": ")) for heading in own), tiers[0]])
    return [re.compile(rf"\b(?:{words})(?!\w)(?: ?\(s\))?", re.I) for words in (*tiers, AFTERTHOUGHT, OTHER_HEADINGS)]


def _is_heading(found: re.Match[str], *, may_run_on: bool) -> bool:
    text, start, end = found.string, found.start(), found.end()
    after, opens_line = text[end : end + 3].lstrip(" "), text[max(0, start - 1) : start] in "\n"
    if after.startswith(":") or (opens_line and after[:1] in "\n-–"):
        return True
    # With no colon and no line of its own, it takes capitals: "IMPRESSION Normal", "Conclusion This".
    opens_sentence = (
        opens_line or not text[max(0, start - 2) : start].strip().islower() or "." in text[start - 2 : start]
    )
    shouted = found[0].isupper() and (opens_line or not text[max(0, start - 20) : end + 20].isupper())
    return shouted or (
        may_run_on and found[0][0].isupper() and (opens_line or (opens_sentence and not after[:1].islower()))
    )


def _sections(text: str, heading: re.Pattern[str], endings: Sequence[re.Pattern[str]], may_run_on: bool) -> list[str]:
    starts = [found for found in heading.finditer(text) if _is_heading(found, may_run_on=may_run_on)]
    sections = []
    for found, limit in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=False):
        if not ANOTHER_STUDY.search(text, max(0, found.start() - 30), found.start()):
            ends = (end.start() for each in endings for end in each.finditer(text, found.end(), limit) if _ends(end))
            sections.append(text[found.end() : min(ends, default=limit)].lstrip(" \n:,-–").rstrip())
    return [section for section in sections if section]


def _ends(found: re.Match[str]) -> bool:
    return _is_heading(found, may_run_on=False)


def conclusions(text: str, own_headings: Sequence[str] = ()) -> list[str]:
    """The concluding sections of a tidied report in order, then any addenda; nothing if it has no such heading."""
    best, lesser, afterthought, others = _patterns(tuple(own_headings))
    endings = (afterthought, others)
    found = _sections(text, best, endings, True) or _sections(text, lesser, endings, False)
    return found and found + _sections(text, afterthought, (best,), False)
