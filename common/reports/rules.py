"""The paper's rule, and careful rules that would rather give no verdict than a wrong one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from common.reports import phrases
from common.settings.schema import Label

PAPER_TERMS = ("abnormal", "absence of normal", "outside of the range of normal", "not normal")
PAPER_CHARACTERS = 80
SENTENCE_END = re.compile(r"(?<!\bvs)(?<!\bdr)(?<!e\.e\.g)[.;!](?!\d)(?=\W|$)|\n(?=\n|\d+[.)]|[-•]|[\w ]{2,30}:)")
REACH = 200  # Characters before and after a verdict that can change its meaning.


class Verdict(NamedTuple):
    label: str = "unknown"
    phrase: str = ""  # Report text: for `review` only.
    doubt: str | None = None  # Why the report should get no label at all, even from the CNN.


def paper_rule(conclusions: Sequence[str]) -> str:
    opening = " ".join(conclusions[0].split())[:PAPER_CHARACTERS].lower() if conclusions else ""
    if any(term in opening for term in PAPER_TERMS):
        return "abnormal"
    return "normal" if "normal" in opening else "unknown"


def careful_rules(text: str, conclusions: Sequence[str], site: Label) -> Verdict:
    text, conclusion = text.lower(), "\n\n".join(conclusions).lower()
    sentences = [" ".join(part.split()) for part in SENTENCE_END.split(conclusion or text)]
    said = [verdict for sentence in sentences for verdict in _site_verdicts(sentence, site)]
    if not said:
        if not _is_eeg_report(text, conclusion):
            return Verdict(doubt="not an EEG report")
        said = [verdict for sentence in sentences for verdict in _verdicts(sentence, headed=bool(conclusion))]
    unsure = phrases.UNSURE.search(conclusion)
    # "Abnormal EEG due to borderline slowing" has a verdict all the same.
    if unsure and (not said or said[0].label != "abnormal" or "normal" in unsure[0]):
        return Verdict(phrase=unsure[0], doubt="verdict is hedged")
    if not said:
        return Verdict()
    if doubtful := next((verdict for verdict in said if verdict.doubt), None):
        return doubtful
    if len({verdict.label for verdict in said}) > 1:
        return Verdict(phrase=" … ".join(verdict.phrase for verdict in said), doubt="conclusion says both")
    if said[0].label == "normal" and (finding := next(filter(_has_finding, sentences), None)):
        return Verdict(phrase=finding, doubt="normal verdict beside an abnormal finding")
    return said[0]


def _is_eeg_report(text: str, conclusion: str) -> bool:
    if phrases.OTHER_DOCUMENT.search(text):
        return bool(phrases.EEG.search(conclusion[:80])) and len(set(phrases.EEG_WORDS.findall(text))) >= 2
    if phrases.EEG.search(conclusion) or len(set(phrases.EEG_WORDS.findall(text))) >= 2:
        return True
    other, eeg = phrases.OTHER_STUDY.search(text), phrases.EEG.search(text)
    return other is None or (eeg is not None and eeg.start() < other.start())


def _site_verdicts(sentence: str, site: Label) -> Iterator[Verdict]:
    """The longest term first, so that "nicht normal" is not also read as "normal"."""
    meanings = {term.lower(): "normal" for term in site.normal_terms}
    meanings |= {term.lower(): "abnormal" for term in site.abnormal_terms}
    if meanings:
        terms = _terms(sorted(meanings, key=len, reverse=True))
        doubted = site.doubt_terms and _terms(site.doubt_terms).search(terms.sub(" ", sentence))
        for term in terms.findall(sentence):
            yield Verdict(phrase=sentence, doubt="verdict is hedged") if doubted else Verdict(meanings[term], sentence)


def _terms(terms: Sequence[str]) -> re.Pattern[str]:
    # Scripts without spaces have no word boundaries to ask for.
    letter = "[a-z\u00c0-\u052f]"
    return re.compile(f"(?<!{letter})(?:{'|'.join(re.escape(term.lower()) for term in terms)})(?!{letter})")


def _verdicts(sentence: str, *, headed: bool) -> Iterator[Verdict]:
    """What a sentence says of this EEG as a whole: not of a part of it, an ECG, an earlier study or EEGs at large."""
    for found in phrases.VERDICT.finditer(sentence):
        before, after = sentence[max(0, found.start() - REACH) : found.start()], sentence[found.end() :][:REACH]
        clause = phrases.TURN.split(before)[-1]
        study = phrases.NAMES_STUDY.match(after)
        rest = after[study.end() :] if study else after
        if not (study or (phrases.ENDS_PHRASE.match(after) and _study_is_subject(before, clause, headed=headed))):
            continue
        if study and phrases.PART_OF_STUDY.match(rest.lstrip()) and not rest.lstrip().startswith(("which", "that")):
            continue
        if (
            _is_elsewhere(clause)
            or phrases.LONG_AGO.match(rest)
            or (study and phrases.GENERAL_REMARK.match(rest) and not rest.startswith((",", " which", " but")))
        ):
            continue
        label, nearby = str(found.lastgroup), clause.rpartition(",")[2]
        phrase = f"{clause}{found[0]}{after}".strip()
        if phrases.HEDGE.search(nearby) or "?" in nearby[-2:] + rest[:2]:
            yield Verdict(phrase=phrase, doubt="verdict is hedged")
        elif phrases.DENIES.search(nearby) and label == "normal":
            yield Verdict("abnormal", phrase)
        elif phrases.NEGATION.search(nearby):
            continue
        elif label == "normal" and phrases.GIVES_REASON.match(rest):
            yield Verdict(phrase=phrase, doubt="normal verdict with reasons, as if abnormal were mistyped")
        else:
            yield Verdict(label, phrase)


def _study_is_subject(before: str, clause: str, *, headed: bool) -> bool:
    if phrases.OPENING.fullmatch(before):
        return headed
    subjects = list(phrases.SUBJECT.finditer(before))
    if not subjects:
        return False
    between = before[subjects[-1].end() :]
    # "…contains slowing and is therefore abnormal" returns to its subject.
    return not phrases.PART_OF_STUDY.search(between) or bool(re.search(r"\band is (?:therefore |thus )?$", clause))


def _is_elsewhere(clause: str) -> bool:
    others = list(phrases.ELSEWHERE.finditer(clause))
    return bool(others) and not phrases.HERE.search(clause, others[-1].end())


def _has_finding(sentence: str) -> bool:
    for clause in phrases.TURN.split(phrases.BENIGN.sub(" ", sentence)):
        for found in phrases.FINDING.finditer(clause):
            before = clause[max(0, found.start() - REACH) : found.start()]
            negated = phrases.NEGATION.search(phrases.AFFIRMS.split(before)[-1])
            if not (negated or phrases.NEGATED_AFTER.match(clause, found.end()) or _is_elsewhere(before)):
                return True
    return False
