"""Finds what a workspace no longer needs. Models, checkpoints, evaluations, studies and review sheets always stay."""

from collections import defaultdict
from collections.abc import Iterator

from rich.filesize import decimal

from common.console import say
from common.errors import InputError
from common.parallel import in_threads
from common.signals.shards import recording_keys, shard_table
from common.storage import files
from common.storage.locations import check_access
from common.storage.workspace import RECORD, Result, fingerprint, finished_results

TABLE_STAGES = ("index", "label", "select")
TABLE_FILES = {RECORD, "catalog.csv", "unread-reports.csv"}
TABLE_FILES |= {f"{name}.parquet" for name in ("recordings", "catalog", "labels", "readings", "cohort")}


def clean(workspace: str, *, remove: bool) -> None:
    check_access(workspace)
    if not finished_results(workspace, "index"):
        raise InputError(f"{workspace} is not a workspace, so nothing in it is touched. Check --out.")
    unused = dict(_unused(workspace))
    for name, entries in unused.items():
        say("clean", f"{decimal(sum(entry.size for entry in entries)):>9}  {name.removeprefix(f'{workspace}/')}")
        if remove:
            # What marks a result as whole goes first, so that stopping halfway leaves nothing that looks whole.
            for entry in sorted(entries, key=lambda entry: not entry.url.endswith((RECORD, f"{name}.parquet"))):
                files.remove(entry.url)
    total = decimal(sum(entry.size for entries in unused.values() for entry in entries))
    advice = "were removed" if remove else "would be removed: add --yes, when no job is running here"
    say("clean", f"{len(unused):,} unused results ({total}) {advice}" if unused else "everything here is in use")


def _kept(workspace: str) -> set[Result]:
    """Models and evaluations, the newest table for each stage's settings, and all that those were made from."""
    newest = {
        (stage, fingerprint(result.record["settings"])): result
        for stage in TABLE_STAGES
        for result in finished_results(workspace, stage)
    }
    roots = [*newest.values(), *finished_results(workspace, "train"), *finished_results(workspace, "evaluate")]
    return {*roots, *(root.input(stage) for root in roots for stage in root.record["inputs"])}


def _unused(workspace: str) -> Iterator[tuple[str, list[files.Entry]]]:
    kept = _kept(workspace)
    for stage in (*TABLE_STAGES, "train", "evaluate"):
        folders = defaultdict(list)
        for entry in files.walk(f"{workspace}/{stage}"):
            name = entry.url.removeprefix(f"{workspace}/{stage}/").partition("/")[0]
            if entry.url.endswith(".partial"):
                yield entry.url, [entry]
            elif files.name(entry.url) not in TABLE_FILES:
                continue  # A text model, or something of the user's.
            elif (
                stage in TABLE_STAGES and len(name) == len(fingerprint()) and Result(workspace, stage, name) not in kept
            ):
                folders[f"{workspace}/{stage}/{name}"].append(entry)
        yield from folders.items()
    yield from _unused_shards(workspace, [result for result in kept if result.stage == "select"])


def _unused_shards(workspace: str, cohorts: list[Result]) -> Iterator[tuple[str, list[files.Entry]]]:
    shards = defaultdict(list)
    for entry in files.walk(f"{workspace}/preprocess"):
        if files.name(entry.url).startswith("shard-") or entry.url.endswith(".partial"):
            shards[entry.url.rpartition(".")[0]].append(entry)
    whole = [name for name, entries in shards.items() if len(entries) == 2]
    read = in_threads(shard_table, [f"{name}.parquet" for name in whole], files.threads_for(workspace))
    tables = {name: table for name, table in zip(whole, read, strict=True) if table is not None}
    lengths = {minutes for table in tables.values() for minutes in table.minutes}
    used = [table[table.split != "excluded"] for table in (cohort.table("cohort") for cohort in cohorts)]
    keys = {key for table in used for minutes in lengths for key in recording_keys(table.assign(minutes=minutes))}
    yield from (
        (name, entries) for name, entries in shards.items() if name not in tables or keys.isdisjoint(tables[name].key)
    )
