"""What a layout or manifest says of a recording, before its header is read."""

from typing import NamedTuple

SPLIT_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("valid", "validation", "val", "dev"), "valid"),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), "test"),
}
REPORT_SUFFIXES = (".txt", ".rtf", ".docx", ".pdf")


class Place(NamedTuple):
    path: str
    layout: str  # tueg, tuab, nmt, bids, manifest, pattern, or folder where the subject is a guess.
    subject: str
    session: str
    corpus: str | None = None
    curated_label: str | None = None
    curated_split: str | None = None
    reports: tuple[str, ...] = ()
    report_table: str | None = None  # The text stays in the user's table: a workspace holds no report text.
    report_line: int = 0
    age: float | None = None
    sex: str | None = None
