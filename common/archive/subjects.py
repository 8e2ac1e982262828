"""Who is who. In doubt two ids are one person, since that can cost a recording but never leaks one."""

import re

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from common.archive import temple

TEMPLE_NAMES = re.compile(r"(?:temple|tuh|tu(?:eg|ab|ar|ep|ev|sl|sz))(?![a-z]).*|tuabexb?")
MAX_IDS_OF_A_PATIENT = 10  # A header's code that more guessed subjects share is a placeholder.


def plain_id(subject: str) -> str:
    """Without what spreadsheets and releases change: case, leading zeros, a `.0`, Temple's letters."""
    text = subject.strip().casefold().removeprefix("sub-")
    if re.fullmatch(r"aaa[a-z]{5}", text):
        return str(temple.number(text))
    return digits[1] if (digits := re.fullmatch(r"0*(\d+)(?:\.0)?", text)) else text


def plain_corpus(name: str) -> str:
    return temple.CORPUS if TEMPLE_NAMES.fullmatch(name.casefold()) else name.casefold()


def identify(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `person`, and spells each person's `subject` one way."""
    in_temple = table.corpus == temple.CORPUS
    ids = [
        str(temple.number(subject)) if known and re.fullmatch(temple.ID, subject) else plain_id(subject)
        for subject, known in zip(table.subject, in_temple, strict=True)
    ]
    table = table.assign(id=pd.array(ids, "str"))
    _join_guesses_by_patient_code(table)
    # Equal ids are two people only when both their corpora are known.
    unplaced = table.id.isin(table.id[table.corpus.isna()])
    table["person"] = table.id.where(unplaced, table.corpus + "/" + table.id)
    spelling = table.sort_values("subject").drop_duplicates("person").set_index("person").subject
    return table.assign(subject=table.person.map(spelling))


def _join_guesses_by_patient_code(table: pd.DataFrame) -> None:
    guessed = table[table.layout == "folder"]
    people = DisjointSet(guessed.id)
    most = min(MAX_IDS_OF_A_PATIENT, len(people) / 2)
    for ids in guessed.groupby("patient_code").id.unique():
        if len(ids) <= most:
            for other in ids[1:]:
                people.merge(ids[0], other)
    first = {each: min(group) for group in people.subsets() for each in group}
    table.loc[guessed.index, "id"] = guessed.id.map(first).astype("str")
