"""From the command's options to its files."""

import json
import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from common import log
from common.agreement.annotations import Vocabulary
from common.agreement.group import RULES
from common.agreement.intervals import TICKS
from common.agreement.panel import assemble
from common.agreement.reading import Durations, Sources, read_durations
from common.agreement.report import report_pages
from common.agreement.study import CONSENSUS, OTHERS, Study
from common.agreement.writing import consensus_files
from common.errors import InputError
from common.pages.rendering import shown
from common.settings.schema import Input
from common.storage import files
from common.storage.formats import to_json
from common.storage.locations import check_access
from common.storage.outputs import publish
from common.tables.writing import to_csv

MAX_PAIRS_LOGGED = 21


def measure_agreement(
    raters: Sequence[str],
    out: str,
    *,
    durations: str | None,
    gold: str | None,
    consensus: str | None,
    epoch_s: float,
    vocabulary: Vocabulary,
    dialect: Input,
) -> None:
    rule = consensus if consensus in RULES else None
    supplied = None if rule else consensus
    if supplied and supplied not in (rater.partition("=")[0].strip() for rater in raters):
        url = files.normalise(supplied)
        if not files.stat(url) and not files.walk(url):
            raise InputError(f"--consensus {supplied} is not {', '.join(RULES)}, a rater's name or a path that exists.")
        raters, supplied = [*raters, f"{CONSENSUS}={supplied}"], CONSENSUS
    places = _places(raters, out)
    _check_roles(list(places), gold, supplied, rule)
    if not 0.001 <= epoch_s <= 3600 or not math.isclose(epoch_s * TICKS, round(epoch_s * TICKS)):
        raise InputError("--epoch is in seconds, from 0.001 to 3600, with at most four decimals.")
    check_access(out, *places.values())

    listed = read_durations(files.normalise(durations), dialect) if durations else Durations()
    sources = Sources(listed, vocabulary, dialect)
    panel = assemble({name: sources.read(name, url) for name, url in places.items()}, listed, round(epoch_s * TICKS))
    for rater in panel:
        seen = f"{rater.seen.sum():,} of {len(rater.recordings):,} recordings"
        log.info("agreement", f"{rater.name} saw {seen} and marked {len(rater.seizures):,} seizures")
    named = {rater.name: rater for rater in panel}
    study = Study(panel, named.get(gold or ""), named.get(supplied or ""), rule)
    _write(study, out)
    _log_headlines(study, out)


def _places(raters: Sequence[str], out: str) -> dict[str, str]:
    places: dict[str, str] = {}
    for rater in raters:
        name, _, path = (part.strip() for part in rater.partition("="))
        if not name or not path:
            raise InputError(f"--rater {rater} is not NAME=PATH. Write it as in --rater first=annotations/first.")
        if name.casefold() in map(str.casefold, places):
            raise InputError(f"Two raters are named {name}. Give each a name of their own.")
        places[name] = files.normalise(path)
        if files.is_within(out, places[name]):
            raise InputError(f"{out} is inside the annotations of {name}. Choose another --out.")
    return places


def _check_roles(names: Sequence[str], gold: str | None, supplied: str | None, rule: str | None) -> None:
    if len(names) < 2:
        raise InputError("Agreement takes two raters or more. Add another --rater NAME=PATH.")
    if gold is not None and gold not in names:
        raise InputError(f"--gold {gold} is not a rater. Choose one of {', '.join(names)}.")
    if len(set(names) - {gold, supplied}) < (2 if rule else 1):
        needs = "A consensus takes two raters" if rule else "There must be a rater"
        raise InputError(f"{needs} besides the gold standard and any supplied consensus. Add another --rater.")
    if taken := {OTHERS, *([CONSENSUS] if rule else [])}.intersection(names):
        raise InputError(f"The results use the name {taken.pop()!r} for a consensus. Give that rater another.")


def _write(study: Study, out: str) -> None:
    outputs = consensus_files(out, f"consensus-{study.rule}", study.built) if study.built else {}
    for name, table in {"pairs": study.pairs, "raters": study.against_standard, "szcore": study.szcore}.items():
        outputs[f"{name}.csv"] = to_csv(table[table.corpus == ""].drop(columns="corpus"))
        outputs[f"{name}_by_corpus.csv"] = to_csv(table[table.corpus != ""])
    outputs["recordings.csv"] = to_csv(study.by_recording)
    outputs["disagreements.csv"] = to_csv(study.disagreements)
    summary = {
        "epoch_s": study.recordings.epoch_s,
        "gold": study.gold and study.gold.name,
        "consensus": study.supplied.name if study.supplied else study.rule,
        **study.summaries[""],
        "by_corpus": {corpus: each for corpus, each in study.summaries.items() if corpus},
    }
    # JSON has no NaN, so an undefined figure becomes null.
    outputs["summary.json"] = to_json(json.loads(json.dumps(summary), parse_constant=lambda nan: None))
    publish(out, outputs | report_pages(study))


def _log_headlines(study: Study, out: str) -> None:
    names = [rater.name for rater in study.everyone]
    rows = study.pairs[study.pairs.corpus == ""].set_index(["method", "reference", "hypothesis"])
    pairs = list(combinations(names, 2))
    for one, other in pairs if len(pairs) <= MAX_PAIRS_LOGGED else []:
        epoch = rows.loc["epoch", one, other]
        ovlp = " and ".join(shown(rows.kappa["ovlp", *pair], ".4f") for pair in ((one, other), (other, one)))
        figures = f"epoch kappa {_worded(epoch)}, any-overlap {ovlp} reversed"
        log.info("agreement", f"{one} and {other}, on {epoch.recordings:,} that both saw: {figures}")
    for team in study.summaries[""]["fleiss"]:
        log.info("agreement", f"Fleiss' kappa of {', '.join(team['raters'])}: {_worded(team)}")
    if not study.szcore_has_every_pair:
        log.info("agreement", "With this many events, SzCORE's scores are against the standard and not for each pair")
    log.info("agreement", f"Report: {out}/report.html")


def _worded(row: Any) -> str:
    return "undefined" if math.isnan(row["kappa"]) else f"{row['kappa']:.4f} ({row['band']})"
