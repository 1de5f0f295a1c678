"""Two tests' sensitivities and specificities side by side, in the same patients or in separate groups."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from clinicalc.stats.accuracy import Counts
from clinicalc.stats.estimate import Estimate, Intervals, not_estimable
from clinicalc.stats.proportions import difference, proportion
from clinicalc.stats.roots import crossing

_SUMMED_UP_TO = 2000  # discordant pairs; up to here, adding whole numbers is far quicker than loading scipy


class Pairs(NamedTuple):
    """One group of patients, by which of the two tests were positive."""

    both: int
    first_only: int
    second_only: int
    neither: int


class Paired(Struct, frozen=True):
    cases: Pairs
    controls: Pairs

    def tables(self) -> dict[str, Counts]:
        """The 2×2 table of each test, and of the two ways to use them as one."""
        return {
            "first": self._table(lambda group: group.both + group.first_only),
            "second": self._table(lambda group: group.both + group.second_only),
            "both_positive": self._table(lambda group: group.both),
            "either_positive": self._table(lambda group: sum(group) - group.neither),
        }

    def _table(self, positives: Callable[[Pairs], int]) -> Counts:
        tp, fp = positives(self.cases), positives(self.controls)
        return Counts(tp=tp, fp=fp, fn=sum(self.cases) - tp, tn=sum(self.controls) - fp)


class Contrast(Struct, frozen=True):
    """One measure in both tests."""

    first: Estimate
    second: Estimate
    difference: Estimate  # first minus second
    p: float | None = None
    test: str = ""  # the key of the p-value's method


def paired_contrast(right: Pairs, intervals: Intervals, if_empty: str) -> Contrast:
    """`right` counts one group's patients by which tests were right."""
    total, gains, losses = sum(right), right.first_only, right.second_only
    first, second = (proportion(right.both + only, total, intervals, if_empty) for only in (gains, losses))
    if not total:
        return Contrast(first, second, not_estimable(if_empty))
    return Contrast(first, second, tango(gains, losses, total, intervals.z), mcnemar(gains, losses), "mcnemar")


def separate_contrast(first: tuple[int, int], second: tuple[int, int], intervals: Intervals, if_empty: str) -> Contrast:
    """Each pair is the right results and the patients. The test is chosen by Campbell's (2007) rule."""
    rates = proportion(*first, intervals, if_empty), proportion(*second, intervals, if_empty)
    if not first[1] or not second[1]:
        return Contrast(*rates, not_estimable(if_empty))
    gap = difference(*first, *second, intervals)
    hits, total = first[0] + second[0], first[1] + second[1]
    if min(hits, total - hits) * min(first[1], second[1]) < total:  # an expected count is below 1
        return Contrast(*rates, gap, fisher(*first, *second), "fisher")
    return Contrast(*rates, gap, n_minus_one(*first, *second), "n-1-chi-squared")


def tango(gains: int, losses: int, total: int, z: float) -> Estimate:
    """(gains − losses)/total for paired results, with Tango's (1998) score interval."""

    def upper(b: int, c: int) -> float:
        return 1.0 if b == total else crossing(lambda gap: -z - _tango_score(b, c, total, gap), (b - c) / total, 1)

    return Estimate((gains - losses) / total, -upper(losses, gains), upper(gains, losses), "tango")


def _tango_score(gains: int, losses: int, total: int, gap: float) -> float:
    if gap < 0:  # mirrored, so that no term below cancels another
        return -_tango_score(losses, gains, total, -gap)
    # The likeliest share of losses under this gap is the larger root of a quadratic.
    linear = (2 * total - gains + losses) * gap - gains - losses
    constant = losses * gap * (1 - gap)
    root = math.sqrt(linear * linear + 8 * total * constant)
    share = 2 * constant / (root + linear) if linear > 0 else (root - linear) / (4 * total)
    return (gains - losses - total * gap) / math.sqrt(total * (2 * share + gap * (1 - gap)))


def mcnemar(gains: int, losses: int) -> float:
    """The exact two-sided p-value: twice the smaller binomial tail of the discordant pairs."""
    fewer, pairs = min(gains, losses), gains + losses
    if pairs - 2 * fewer <= 1:
        return 1.0
    if pairs > _SUMMED_UP_TO:
        from scipy.special import betainc

        return 2 * float(betainc(pairs - fewer, fewer + 1, 0.5))
    ways = tail = 1
    for count in range(fewer):
        ways = ways * (pairs - count) // (count + 1)
        tail += ways
    return tail / (1 << (pairs - 1))


def n_minus_one(hits1: int, total1: int, hits2: int, total2: int) -> float:
    """The p-value of the ‘N − 1’ chi-squared test. There must be both hits and misses."""
    hits, total = hits1 + hits2, total1 + total2
    squared = (hits1 * total2 - hits2 * total1) ** 2 * (total - 1) / (total1 * total2 * hits * (total - hits))
    return math.erfc(math.sqrt(squared / 2))


def fisher(hits1: int, total1: int, hits2: int, total2: int) -> float:
    """The two-sided p-value of Fisher's exact test. The work grows with the table's smallest margin."""
    total = total1 + total2
    if 2 * (hits1 + hits2) > total:
        hits1, hits2 = total1 - hits1, total2 - hits2
    hits = hits1 + hits2
    seen, size = (hits1, total1) if total1 <= total2 else (hits2, total2)
    # The cell of both smaller margins can be 0, and each table's chance follows from the one before.
    count = np.arange(min(hits, size), dtype=np.float64)
    steps = np.log((hits - count) * (size - count) / ((count + 1) * (total - hits - size + count + 1)))
    logs = np.concatenate(([0.0], np.cumsum(steps)))
    chances = np.exp(logs - logs.max())
    return min(float(chances[logs <= logs[seen] + 1e-9].sum() / chances.sum()), 1.0)
