"""Who is compared with whom, and all the figures that come of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd

from common import log
from common.agreement import group, statistics
from common.agreement.intervals import TICKS, Mask, lengths, within
from common.agreement.panel import Rater, Recordings
from common.agreement.scoring import compare
from common.agreement.szcore import event_scores

CONSENSUS = "consensus"
OTHERS = "the others"
MAX_SZCORE_EVENTS = 500_000  # Summed over pairs. The library takes about ten seconds for as many.


@dataclass(frozen=True)
class Study:
    raters: Sequence[Rater]
    gold: Rater | None
    supplied: Rater | None  # A consensus that was reached elsewhere.
    rule: str | None  # For building one.

    @property
    def recordings(self) -> Recordings:
        return self.raters[0].recordings

    @cached_property
    def voters(self) -> list[Rater]:
        return [rater for rater in self.raters if rater not in (self.gold, self.supplied)]

    @cached_property
    def independent(self) -> list[Rater]:
        """Those whose opinions do not come from each other's, unless that leaves nobody to compare."""
        raters = [rater for rater in self.raters if rater is self.gold or rater is not self.supplied]
        return raters if len(raters) > 1 else list(self.raters)

    @cached_property
    def built(self) -> Rater | None:
        return group.consensus(CONSENSUS, self.voters, self.rule, quorum=2) if self.rule else None

    @cached_property
    def everyone(self) -> list[Rater]:
        return [*self.raters, *filter(None, [self.built])]

    def _without(self, voter: Rater, name: str) -> Rater:
        others = [other for other in self.voters if other is not voter]
        return group.consensus(name, others, self.rule or "majority", quorum=1)

    @cached_property
    def ordered_pairs(self) -> list[tuple[Rater, Rater]]:
        """A voter meets the built consensus without their own vote in it."""
        fair = {voter: self._without(voter, CONSENSUS) for voter in self.voters if self.built}

        def facing(rater: Rater, other: Rater) -> Rater:
            return fair.get(other, rater) if rater is self.built else rater

        return [(facing(one, other), facing(other, one)) for one, other in product(self.everyone, repeat=2)]

    @cached_property
    def standards(self) -> list[tuple[Rater, Rater]]:
        """Each voter, after the reference that the paper's statistics hold them to."""
        fixed = self.gold or (self.supplied if len(self.voters) == 1 else None)
        return [(fixed or self._without(voter, OTHERS), voter) for voter in self.voters]

    @cached_property
    def pairs(self) -> pd.DataFrame:
        pairs = log.progress("agreement", self.ordered_pairs, len(self.ordered_pairs), "pairs")
        return pd.DataFrame([row for pair in pairs for row in compare(*pair).pooled()])

    @cached_property
    def against_standard(self) -> pd.DataFrame:
        table = pd.DataFrame([row for pair in self.standards for row in compare(*pair).pooled()])
        return table.assign(pearson_r=statistics.pearson_of_epochs(table).where(table.method == "epoch"))

    @cached_property
    def by_recording(self) -> pd.DataFrame:
        scores = [statistics.by_recording(compare(*pair)) for pair in self.standards]
        return pd.concat(scores).sort_index(kind="stable")

    @cached_property
    def szcore_has_every_pair(self) -> bool:
        return sum(len(reference.seizures) for reference, _ in self.ordered_pairs) <= MAX_SZCORE_EVENTS

    @cached_property
    def szcore(self) -> pd.DataFrame:
        wanted = [*self.standards, *(self.ordered_pairs if self.szcore_has_every_pair else [])]
        pairs = dict.fromkeys(pair for pair in wanted if pair[0] is not pair[1])
        return pd.DataFrame([row for pair in pairs for row in event_scores(*pair)])

    @cached_property
    def disagreements(self) -> pd.DataFrame:
        return group.disagreements(self.independent)

    @cached_property
    def summaries(self) -> dict[str, dict[str, Any]]:
        """By group of recordings."""
        return {corpus: self._summary(corpus, members) for corpus, members in self.recordings.groups.items()}

    def _summary(self, corpus: str, members: Mask) -> dict[str, Any]:
        teams = dict.fromkeys(tuple(team) for team in (self.independent, self.voters) if len(team) > 1)
        scores = self.by_recording[members[self.by_recording.index]]
        # A built consensus only repeats its voters, and would add pairs that say nothing new.
        names = [rater.name for rater in self.raters]
        pairs = self.pairs[self.pairs.reference.isin(names) & self.pairs.hypothesis.isin(names)]
        return {
            "recordings": int(members.sum()),
            "hours": self._hours(members),
            "raters": {rater.name: self._described(rater, members) for rater in self.everyone},
            "fleiss": [group.fleiss(team, members) for team in teams],
            **statistics.paper_statistics(scores, pairs[pairs.corpus == corpus]),
        }

    def _described(self, rater: Rater, members: Mask) -> dict[str, Any]:
        seizures = within(rater.seizures, members)
        return {
            "recordings": int((rater.seen & members).sum()),
            "hours": self._hours(rater.seen & members),
            "seizures": len(seizures),
            "seizure_s": float(lengths(seizures).sum() / TICKS),
            "seizures_by_length_s": statistics.seizure_lengths(rater, members),
        }

    def _hours(self, members: Mask) -> float:
        return float(self.recordings.durations[members].sum() / TICKS / 3600)
