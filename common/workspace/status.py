"""What a workspace holds, and what is unfinished."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from common import log
from common.errors import DamageError
from common.storage import files
from common.storage.tensors import read_verified
from common.workspace.models import CHECKPOINT
from common.workspace.results import RECORD, Result, current, finished_results
from common.workspace.stage import Stage

NEWEST_SHOWN = 3


def show_workspace(workspace: str, stages: Sequence[Stage]) -> Mapping[str, Result]:
    """Logs each stage's results, the current one last, and gives those current ones."""
    last: dict[str, Result] = {}
    lines: dict[str, list[str]] = {}
    for stage in stages:
        own = current(workspace, stage.name)
        results = sorted(finished_results(workspace, stage.name), key=lambda result: result == own)
        older = [f"{len(results) - NEWEST_SHOWN:,} older results, then:"] if len(results) > NEWEST_SHOWN else []
        shown = [_line(stage, each, is_marked=each == own and len(results) > 1) for each in results[-NEWEST_SHOWN:]]
        lines[stage.name] = [*older, *shown, *_unfinished(workspace, stage.name)]
        if results:
            last[stage.name] = results[-1]
    if not any(lines.values()):
        log.info("status", f"{workspace} holds no results. Check --out, or start with `autotuab run`.")
        return last
    for name, own_lines in lines.items():
        log.info(name, *own_lines or ["no result"])
    if due := next((stage.name for stage in stages if not _is_up_to_date(stage, last)), None):
        log.info("next", f"`autotuab {due}` has not finished for the newest archive listing and cohort")
    return last


def _line(stage: Stage, result: Result, *, is_marked: bool) -> str:
    when = datetime.fromisoformat(result.record["finished"]).astimezone()
    line = f"{result.fingerprint.partition('/')[0]}  {when:%Y-%m-%d %H:%M}  {stage.status(result)}"
    if problems := result.record["problems"]:
        line += f"; {problems['bad']:,} unusable, most often: {problems['commonest']}"
    try:
        result.verify()
    except DamageError as damage:
        line += f"; {damage} `autotuab {stage.name}` makes it again"
    return f"{line}  (current)" if is_marked else line


def _unfinished(workspace: str, stage: str) -> Iterator[str]:
    folders = defaultdict(list)
    for root in (stage, "weights") if stage == "train" else (stage,):
        for entry in files.walk(f"{workspace}/{root}"):
            name, is_folder, _ = entry.url.removeprefix(f"{workspace}/{root}/").partition("/")
            if is_folder and (root == stage or entry.url.endswith(CHECKPOINT)):
                folders[name].append(entry.url)
    traces = {name: _traces(urls) for name, urls in folders.items() if RECORD not in map(files.name, urls)}
    told = {name: trace for name, trace in traces.items() if trace}
    for name, trace in (told or traces).items():
        yield f"{name}  unfinished: {trace or 'it is running, or was stopped'}"


def _traces(urls: Sequence[str]) -> str | None:
    if checkpoint := next((url for url in urls if url.endswith(CHECKPOINT)), None):
        try:
            at = json.loads(read_verified(checkpoint, "checkpoint")[1]["position"])
        except DamageError:
            return "its checkpoint is damaged, so it starts again"
        return f"a checkpoint at epoch {at['epoch'] + 1} of {at['last_epoch']}, step {at['step']}, to resume from"
    shards = [url for url in urls if files.name(url).startswith("shard-") and url.endswith(".parquet")]
    return f"a rerun keeps the shards so far ({len(shards):,})" if shards else None


def _is_up_to_date(stage: Stage, last: Mapping[str, Result]) -> bool:
    """Whether its current result was made from the current ones before it, or from others that came out the same."""
    if not (result := last.get(stage.name)):
        return False
    try:
        used = [result.input(each.name) for each in stage.inputs if each.name in result.record["inputs"]]
        return all(each.record["outputs"] == last[each.stage].record["outputs"] for each in used)
    except DamageError:
        return False
