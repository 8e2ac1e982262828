"""Who is who. In doubt two ids are one person, since that can cost a recording but never leaks one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from common.archive import temple

TEMPLE_NAMES = re.compile(r"(?:temple|tuh|tu(?:eg|ab|ar|ep|ev|sl|sz))(?![a-z]).*|tuabexb?.*")
TEMPLE_LETTERS = re.compile(r"aaa[a-z]{5}")
NUMBER_FORMAT = re.compile(r"^(?:sub|ses)-|(?<=\d)\.0+$|(?<=\d),(?=\d{3}(?!\d))")
PADDING = re.compile(r"(?<!\d)0+(?=\d)|(?<=[^\W\d_])[ _-]+(?=\d)")
MAX_IDS_OF_A_PATIENT = 10  # A header's code that more subjects share is a placeholder.


def plain_id(subject: str) -> str:
    """Without what typists, spreadsheets and releases change: case, leading zeros, a `.0`, Temple's letters."""
    text = NUMBER_FORMAT.sub("", unicodedata.normalize("NFKC", subject).strip().casefold())
    return str(temple.number(text)) if TEMPLE_LETTERS.fullmatch(text) else PADDING.sub("", text)


def own_id(subject: str, corpus: object) -> str:
    in_temple = corpus == temple.CORPUS and re.fullmatch(temple.ID, subject, re.I)
    return str(temple.number(subject)) if in_temple else plain_id(subject)


def plain_corpus(name: str) -> str:
    name = " ".join(re.findall(r"[^\W_]+", name.casefold()))
    return temple.CORPUS if TEMPLE_NAMES.fullmatch(name) else name


def identify(table: pd.DataFrame, aliases: Iterable[Sequence[str]]) -> pd.DataFrame:
    """Adds `id` and `person`, and spells each id's `subject` one way. Each of `aliases` are subjects of one person."""
    pairs = list(zip(table.subject.tolist(), table.corpus.fillna("").tolist(), strict=True))
    ids = {pair: own_id(*pair) for pair in set(pairs)}
    table = table.assign(id=pd.array([ids[pair] for pair in pairs], "str"))

    people = DisjointSet()
    for group in (*([*map(plain_id, each)] for each in aliases), *_renamed_in_manifest(table), *_same_code(table)):
        for each in group:
            people.add(each)
            people.merge(group[0], each)
    first = {each: least for group in people.subsets() for least in [min(group)] for each in group}
    merged = table.id.map(first).astype("str").fillna(table.id)

    # Equal ids are two people only when both their corpora are known.
    unplaced = merged.isin(merged[table.corpus.isna()])
    person = merged.where(unplaced, table.corpus + "/" + merged)
    return table.assign(subject=table.subject.groupby([person, table.id]).transform("min"), id=merged, person=person)


def _renamed_in_manifest(table: pd.DataFrame) -> Iterator[list[str]]:
    """A Temple file's name tells its subject, whatever a manifest calls them."""
    listed = table[(table.layout == "manifest") & (table.corpus == temple.CORPUS)]
    for path, stated in zip(listed.path.tolist(), listed.id.tolist(), strict=True):
        if (found := temple.FILE.search(path)) and (named := plain_id(found[1])).isdigit() and named != stated:
            yield [stated, named]


def _same_code(table: pd.DataFrame) -> Iterator[list[str]]:
    """Headers correct a guess: files with one patient code are one person's."""
    guessed = table[table.layout == "folder"]
    coded = table.loc[table.patient_code.isin(guessed.patient_code.dropna()), ["patient_code", "id"]].drop_duplicates()
    sizes = coded.groupby("patient_code").id.transform("size")
    most = min(MAX_IDS_OF_A_PATIENT, max(2, table.id.nunique() / 2))
    yield from coded[sizes.between(2, most)].groupby("patient_code").id.agg(list)
