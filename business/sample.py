"""The costs of many runs."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from decimal import Decimal
from itertools import accumulate


class Sample:
    """Held as the number of runs at each cost, so that a million runs stay small. Figures need at least one run."""

    def __init__(self, counts: Mapping[Decimal, int]) -> None:
        self.counts = dict(sorted(counts.items()))
        self.size = sum(self.counts.values())

    def with_model(self) -> "Sample":
        return Sample({cost: runs for cost, runs in self.counts.items() if cost})

    def mean(self) -> Decimal:
        return sum((cost * runs for cost, runs in self.counts.items()), Decimal(0)) / self.size

    def median(self) -> Decimal:
        return (self._at_rank((self.size + 1) // 2) + self._at_rank(self.size // 2 + 1)) / 2

    def p95(self) -> Decimal:
        return self._at_rank(math.ceil(self.size * Decimal("0.95")))

    def share_over(self, cap: Decimal) -> float:
        return sum(runs for cost, runs in self.counts.items() if cost > cap) / self.size

    def _at_rank(self, rank: int) -> Decimal:
        return list(self.counts)[bisect_left(list(accumulate(self.counts.values())), rank)]
