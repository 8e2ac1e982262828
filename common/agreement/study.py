"""Who is compared with whom, and all the figures that come of it."""

from collections.abc import Sequence
from itertools import product, starmap
from typing import Any

import numpy as np
import pandas as pd

from common import log
from common.agreement import group, scoring, statistics
from common.agreement.intervals import TICKS, Mask, lengths, within
from common.agreement.panel import Rater
from common.agreement.szcore import event_scores

CONSENSUS = "consensus"
OTHERS = "the others"
LENGTH_BINS = {"0–10": 10, "10–30": 30, "30–60": 60, "60–180": 180, "180–300": 300, "over 300": np.inf}
MAX_SZCORE_EVENTS = 500_000  # Summed over pairs. The library takes about ten seconds for as many.


class Study:
    def __init__(self, raters: Sequence[Rater], gold: Rater | None, supplied: Rater | None, rule: str | None) -> None:
        """`supplied` is a consensus that was reached elsewhere, and `rule` is for building one."""
        self.raters, self.gold, self.supplied, self.rule = raters, gold, supplied, rule
        self.recordings = raters[0].recordings
        self.voters = [rater for rater in raters if rater not in (gold, supplied)]
        # Those whose opinions do not come from each other's, unless that leaves nobody to compare.
        independent = [rater for rater in raters if rater is gold or rater is not supplied]
        self.independent = independent if len(independent) > 1 else raters
        self.built = group.consensus(CONSENSUS, self.voters, rule, quorum=2) if rule else None
        self.everyone = [*raters, self.built] if self.built else raters
        # Each voter, after the reference that the paper's statistics hold them to.
        fixed = gold or (supplied if len(self.voters) == 1 else None)
        self.standards = [(fixed or self._without(voter, OTHERS), voter) for voter in self.voters]

        pairs = self._ordered_pairs()
        tracked = log.progress("agreement", pairs, len(pairs), "pairs")
        self.pairs = pd.DataFrame([row for pair in tracked for row in scoring.pooled(*pair)])
        table = pd.DataFrame([row for pair in self.standards for row in scoring.pooled(*pair)])
        self.against_standard = table.assign(pearson_r=scoring.pearson_of_epochs(table).where(table.method == "epoch"))
        self.by_recording = pd.concat(starmap(scoring.by_recording, self.standards)).sort_index(kind="stable")
        self.szcore_has_every_pair = sum(len(reference.seizures) for reference, _ in pairs) <= MAX_SZCORE_EVENTS
        wanted = dict.fromkeys(self.standards + pairs if self.szcore_has_every_pair else self.standards)
        self.szcore = pd.DataFrame([row for pair in wanted if pair[0] is not pair[1] for row in event_scores(*pair)])
        self.disagreements = group.disagreements(self.independent)
        self.summaries = {corpus: self._summary(corpus, members) for corpus, members in self.recordings.groups.items()}

    def _without(self, voter: Rater, name: str) -> Rater:
        others = [other for other in self.voters if other is not voter]
        return group.consensus(name, others, self.rule or "majority", quorum=1)

    def _ordered_pairs(self) -> list[tuple[Rater, Rater]]:
        """A voter meets the built consensus without their own vote in it."""
        fair = {voter: self._without(voter, CONSENSUS) for voter in self.voters if self.built}

        def facing(rater: Rater, other: Rater) -> Rater:
            return fair.get(other, rater) if rater is self.built else rater

        return [(facing(one, other), facing(other, one)) for one, other in product(self.everyone, repeat=2)]

    def _summary(self, corpus: str, members: Mask) -> dict[str, Any]:
        teams = dict.fromkeys(tuple(team) for team in (self.independent, self.voters) if len(team) > 1)
        scores = self.by_recording[members[self.by_recording.index]]
        # A built consensus only repeats its voters, and would add pairs that say nothing new.
        names = [rater.name for rater in self.raters]
        pairs = self.pairs[self.pairs.reference.isin(names) & self.pairs.hypothesis.isin(names)]
        return {
            "recordings": int(members.sum()),
            "hours": self.recordings.hours(members),
            "raters": {rater.name: self._described(rater, members) for rater in self.everyone},
            "fleiss": [group.fleiss(team, members) for team in teams],
            **statistics.paper_statistics(scores, pairs[pairs.corpus == corpus]),
        }

    def _described(self, rater: Rater, members: Mask) -> dict[str, Any]:
        ticks = lengths(within(rater.seizures, members))
        bins = np.bincount(np.searchsorted(list(LENGTH_BINS.values()), ticks / TICKS), minlength=len(LENGTH_BINS))
        return {
            "recordings": int((rater.seen & members).sum()),
            "hours": self.recordings.hours(rater.seen & members),
            "seizures": len(ticks),
            "seizure_s": float(ticks.sum() / TICKS),
            "seizures_by_length_s": dict(zip(LENGTH_BINS, bins.tolist(), strict=True)),
        }
