"""Writes `recordings.parquet`: a row for each file, from its place and its header."""

import time
from typing import Any

import pandas as pd

from common.archive import subjects
from common.archive.headers import HEADER_COLUMNS, header_rows
from common.archive.listing import list_archive
from common.archive.place import Place
from common.archive.sessions import name_sessions
from common.console import say, say_reasons, tally, track
from common.errors import InputError
from common.settings.schema import Settings
from common.signals.readers import companions
from common.storage import files
from common.storage.locations import check_access
from common.storage.workspace import Result, check_bad_share, counted, fingerprint, newest, table_fingerprint

IDENTITY = ["path", "size", "stamp"]
BEST_LAYOUTS = ["tuab", "tueg", "manifest", "nmt", "bids", "pattern", "folder"]
ABSENT = files.Entry("", 0, "")


def index_archive(settings: Settings) -> Result:
    if not settings.archive:
        raise InputError("No archive is given. Add --archive with a folder, an s3:// prefix or a manifest.")
    started = time.monotonic()
    check_access(settings.out, *settings.archive)
    own = settings.affecting("index")
    previous = newest(settings.out, "index", lambda result: result.record["settings"] == own)
    table, read = recordings_table(settings, previous or newest(settings.out, "index"), strict=True)
    result = Result(settings.out, "index", fingerprint(own, table_fingerprint(table)), started)
    if result.is_finished():
        result.make_newest(previous)
    else:
        result.write_table("recordings", table)
        result.finish(own, [], _counts(table))
    _summarise(result.counts, read)
    check_bad_share("index", table.problem, settings.max_bad_share, result.file("recordings.parquet"))
    return result


def recordings_table(settings: Settings, previous: Result | None, *, strict: bool = False) -> tuple[pd.DataFrame, int]:
    """The table, and how many headers had to be read for it. `strict` stops where the subjects are in doubt."""
    table = _listed(settings, strict)
    repeated = table[table.path.duplicated(keep=False)]
    if len(repeated):
        table = pd.concat([table.drop(repeated.index), _once_each(repeated)], ignore_index=True).astype(table.dtypes)
    table, read = _with_headers(table, previous)
    table = name_sessions(subjects.identify(table, _aliases(repeated)))
    # An order that does not depend on where the archive is, so that a folder and a bucket give the same results.
    table = table.assign(name=table.path.map(files.name)).sort_values(["person", "session", "name", "layout", "path"])
    first = ["path", "subject", "session", "duration_s", "curated_label", "problem"]
    return table[[*first, *table.columns.drop([*first, "name"])]].reset_index(drop=True), read


def _listed(settings: Settings, strict: bool) -> pd.DataFrame:
    rows = []
    for root in settings.archive:
        places, entries = list_archive(root, settings, strict=strict)
        for place in places:
            _, size, stamp = entries.get(place.path, ABSENT)
            # A vendor's header file stays the same when the samples beside it are replaced.
            stamp = stamp and " ".join(
                [stamp, *(entries[url].stamp for url in companions(place.path) if url in entries)]
            )
            texts = filter(None, (*place.reports, place.report_table))
            rows.append((*place, root, size, stamp, " ".join(entries.get(url, ABSENT).stamp for url in texts)))
    table = pd.DataFrame(rows, columns=[*Place._fields, "archive", "size", "stamp", "report_stamp"])
    optional = ("corpus", "curated_label", "curated_split", "report_table", "sex", "problem")
    return table.astype({**dict.fromkeys(optional, "str"), "age": "float64"})


def _once_each(repeated: pd.DataFrame) -> pd.DataFrame:
    """Roots may overlap and a manifest may repeat a row, as long as they agree."""
    unstated = (repeated.layout == "folder") | repeated.problem.notna()
    stated = repeated.assign(subject=repeated.subject.map(subjects.plain_id).mask(unstated))
    for column in ("subject", "curated_label", "curated_split"):
        if (differs := stated.groupby("path")[column].nunique() > 1).any():
            what = column.removeprefix("curated_")
            raise InputError(f"{differs.idxmax()} is listed twice, with another {what} each time. Keep one.")
    ranked = repeated.sort_values("layout", key=lambda layouts: layouts.map(BEST_LAYOUTS.index), kind="stable")
    by_path = ranked.assign(report_line=ranked.report_line.replace(0, None)).groupby("path")
    joined = by_path.first().assign(problem=by_path.problem.first(skipna=False))
    joined["reports"] = [tuple(dict.fromkeys(urls)) for urls in by_path.reports.sum()]
    joined["report_stamp"] = by_path.report_stamp.sum()
    return joined.fillna({"report_line": 0}).reset_index()


def _aliases(repeated: pd.DataFrame) -> list[list[str]]:
    """A file that has both a guessed and a stated subject shows that they are one person."""
    guessed, known = repeated[repeated.layout == "folder"], repeated[repeated.layout != "folder"]
    pairs = guessed.merge(known, on="path")[["subject_x", "subject_y"]].drop_duplicates()
    return list(map(list, pairs.itertuples(index=False)))


def _with_headers(table: pd.DataFrame, previous: Result | None) -> tuple[pd.DataFrame, int]:
    """Reads only the files that are new, changed or were broken."""
    known = previous.table("recordings") if previous else pd.DataFrame(columns=[*IDENTITY, *HEADER_COLUMNS])
    known = table[IDENTITY].merge(
        known.loc[known.problem.isna(), [*IDENTITY, *HEADER_COLUMNS]].astype(table[IDENTITY].dtypes)
    )
    todo = table.loc[~table.path.isin(known.path), IDENTITY]
    headers = pd.concat([known.astype(HEADER_COLUMNS), _read_headers(todo)], ignore_index=True)
    table = table.rename(columns={"problem": "place_problem"}).merge(headers, on=IDENTITY)
    return table.assign(
        age=table.age.fillna(table.header_age),
        sex=table.sex.fillna(table.header_sex),
        problem=table.place_problem.fillna(table.problem),
    ).drop(columns="place_problem"), len(todo)


def _read_headers(todo: pd.DataFrame) -> pd.DataFrame:
    entries = list(map(files.Entry, todo.path, todo["size"].tolist(), todo.stamp))
    rows = track("index", header_rows(entries), len(todo), "headers")
    headers = pd.DataFrame(rows, columns=list(HEADER_COLUMNS), index=todo.index).astype(HEADER_COLUMNS)
    return todo.join(headers)


def _counts(table: pd.DataFrame) -> dict[str, Any]:
    return {
        "files": len(table),
        "sessions": len(table.drop_duplicates(["person", "session"])),
        "subjects": table.person.nunique(),
        "layouts": counted(table.layout),
        "problems": counted(table.problem),
        "notes": counted(table.note),
        "synthetic": bool(table.synthetic.any()),
    }


def _summarise(counts: dict[str, Any], read: int) -> None:
    sizes = tally({name: counts[name] for name in ("files", "sessions", "subjects")})
    say("index", f"{sizes} ({tally(counts['layouts'])}); {read:,} headers read now")
    if "folder" in counts["layouts"]:
        say("index", "subjects were guessed from names and headers: check them, or set index.pattern")
    say_reasons("index", counts["problems"])
    for note, count in counts["notes"].items():
        say("index", f"{count:>7,} kept: {note}")
