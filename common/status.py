"""What a workspace holds, what is unfinished, and what a cluster's Jobs are doing."""

import json
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from rich.filesize import decimal

from common.console import say, tally
from common.errors import InputError
from common.pages.rendering import shown
from common.settings.schema import Settings
from common.storage import files, s3
from common.storage.locations import check_access
from common.storage.workspace import RECORD, Result, finished_results, newest

STAGES = ("index", "label", "select", "preprocess", "train", "evaluate")
NEWEST_SHOWN = 3
LINK_SECONDS = 3600


def show_workspace(workspace: str) -> None:
    check_access(workspace)
    finished = {stage: finished_results(workspace, stage) for stage in STAGES}
    unfinished = {stage: _unfinished(workspace, stage) for stage in STAGES}
    if not any([*finished.values(), *unfinished.values()]):
        say("status", f"{workspace} holds no results. Check --out, or start with `autotuab run`.")
        return
    for stage, results in finished.items():
        if len(results) > NEWEST_SHOWN:
            say(stage, f"{len(results) - NEWEST_SHOWN:,} older results, then:")
        for result in results[-NEWEST_SHOWN:]:
            when = datetime.fromisoformat(result.record["finished"]).astimezone()
            say(stage, f"{result.fingerprint.partition('/')[0]}  {when:%Y-%m-%d %H:%M}  {_summary(result)}")
        for name, entries in unfinished[stage].items():
            say(stage, f"{name}  unfinished: {_traces(entries)}")
        if not results and not unfinished[stage]:
            say(stage, "no result")
    if stage_due := _due(finished):
        say("next", f"`autotuab {stage_due}` has not finished for the newest archive listing and cohort")
    if finished["evaluate"]:
        say("report", finished["evaluate"][-1].file("report.html"))


def show_link(workspace: str) -> None:
    if not (evaluation := newest(workspace, "evaluate")):
        raise InputError(f"{workspace} holds no report to link to. Run `autotuab evaluate` first.")
    if files.is_remote(report := evaluation.file("report.html")):
        say("link", f"anyone who has it can open the report for an hour: {s3.signed_link(report, LINK_SECONDS)}")
    else:
        say("link", Path(report).as_uri())


def show_jobs(settings: Settings) -> None:
    from common.cluster import diagnosis
    from common.cluster.api import Namespace
    from common.cluster.jobs import stage_of

    namespace = Namespace(settings.cluster.namespace)
    if not (jobs := namespace.ours("jobs")):
        say("cluster", f"the namespace {namespace.name} has no Jobs")
    for job in jobs:
        stage, name = stage_of(job), job["metadata"]["name"]
        if diagnosis.is_running(job):
            for line in diagnosis.progress(job), *diagnosis.troubles(namespace, job, namespace.pods_of(job)):
                say(stage, f"Job {name}: {line}")
        elif diagnosis.condition(job, "Failed"):
            say(stage, str(diagnosis.failure(job, namespace.pods_of(job))))
        else:
            say(stage, f"Job {name}: complete")


def _summary(result: Result) -> str:
    counts = result.counts
    problems = counts.get("problems") or {}
    unusable = f"; {sum(problems.values()):,} unusable, most often: {next(iter(problems))}" if problems else ""
    match result.stage:
        case "index":
            return tally({name: counts[name] for name in ("files", "sessions", "subjects")}) + unusable
        case "label":
            return f"sessions: {tally(counts['labels'])}"
        case "select":
            return tally({split: sum(labels.values()) for split, labels in counts["splits"].items()})
        case "preprocess":
            return f"{counts['recordings']:,} recordings, {decimal(counts['bytes'])}{unusable}"
        case "train":
            network, ranks = result.record["settings"]["train"]["architecture"], counts["ranks"]
            return f"{network}, {counts['epochs']} epochs on {ranks} × {counts['hardware']}"
    caveat = " (synthetic: not a clinical result)" if counts["synthetic"] else ""
    figures = f"accuracy {shown(counts['accuracy'], '.1%')}, AUC {shown(counts['auc'], '.3f')}"
    return f"{counts['n']:,} recordings, {figures}{caveat}"


def _unfinished(workspace: str, stage: str) -> dict[str, list[files.Entry]]:
    folders = defaultdict(list)
    for entry in files.walk(root := f"{workspace}/{stage}"):
        name, is_folder, _ = entry.url.removeprefix(f"{root}/").partition("/")
        if is_folder:
            folders[name].append(entry)
    return {name: held for name, held in folders.items() if not any(files.name(each.url) == RECORD for each in held)}


def _traces(entries: list[files.Entry]) -> str:
    urls = {files.name(entry.url): entry.url for entry in entries}
    if checkpoint := urls.get("checkpoint.safetensors"):
        header = files.read(checkpoint, 8, 8 + int.from_bytes(files.read(checkpoint, 0, 8), "little"))
        at = json.loads(json.loads(header)["__metadata__"]["position"])
        return f"a checkpoint at epoch {at['epoch'] + 1} of {at['last_epoch']}, step {at['step']}, to resume from"
    if shards := [name for name in urls if name.startswith("shard-") and name.endswith(".parquet")]:
        return f"a rerun keeps the shards so far ({len(shards):,})"
    if unread := urls.get("unread-reports.csv"):
        return f"some reports cannot be read, as listed in {unread}"
    return "it is running, or was stopped"


def _due(finished: dict[str, list[Result]]) -> str | None:
    """The first stage that has nothing made from the newest result before it."""
    source: Result | None = None
    for stage, results in finished.items():
        made = [each for each in results if not source or each.record["inputs"].get(source.stage) == source.fingerprint]
        if not made:
            return stage
        if stage != "preprocess":  # A model names its cohort, not the shards.
            source = made[-1]
    return None
