"""The empirical ROC curve, held as whole counts so that all that follows from it is exact."""

from bisect import bisect_right

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from clinicalc.stats.accuracy import Counts
from clinicalc.stats.arrays import Flags, Floats, Whole


class Curve(Struct, frozen=True, eq=False):
    """At point 0 nobody is positive. At point i, so is everybody with one of the first i `values`."""

    values: Floats  # each observed value once, the most abnormal first
    tp: Whole  # one per point
    fp: Whole
    lower: bool = False  # disease goes with lower values

    @property
    def cases(self) -> int:
        return int(self.tp[-1])

    @property
    def controls(self) -> int:
        return int(self.fp[-1])

    @property
    def last(self) -> int:
        """The point at which everybody is positive."""
        return len(self.values)

    def counts(self, point: int) -> Counts:
        tp, fp = int(self.tp[point]), int(self.fp[point])
        return Counts(tp=tp, fp=fp, fn=self.cases - tp, tn=self.controls - fp)

    def point_at(self, cutoff: float) -> int:
        """The point at which values at or beyond `cutoff` are positive."""
        sign = 1 if self.lower else -1
        return bisect_right(range(self.last), sign * cutoff, key=lambda at: sign * self.values[at])

    def mirrored(self) -> "Curve":
        """The curve for finding the controls, on which sensitivity and specificity change places."""
        return Curve(self.values[::-1], self.controls - self.fp[::-1], self.cases - self.tp[::-1], not self.lower)


def roc_curve(values: Floats, diseased: Flags, lower: bool = False) -> Curve:
    """The curve of patients with these values, none of which is NaN."""
    # Sorting values is several times faster than sorting rows, and one group's counts give the other's.
    ordered = np.sort(values)
    edges = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=edges[1:-1])
    below = np.flatnonzero(edges)
    distinct = ordered[below[:-1]]
    few_cases = 2 * np.count_nonzero(diseased) <= len(values)
    few = values.compress(diseased if few_cases else ~diseased)
    few.sort()
    few_below = np.bincount(np.searchsorted(distinct, few) + 1, minlength=len(below))
    np.cumsum(few_below, out=few_below)
    below -= few_below
    cases, controls = (few_below, below) if few_cases else (below, few_below)
    if lower:
        return Curve(distinct, cases, controls, lower)
    return Curve(distinct[::-1], cases[-1] - cases[::-1], controls[-1] - controls[::-1])


def curve_of_counts(values: ArrayLike, cases: ArrayLike, controls: ArrayLike, lower: bool = False) -> Curve:
    """The curve from how many of each group have each value. The values rise; those that nobody has are dropped."""
    counts = np.array([cases, controls], np.int64)
    seen = np.flatnonzero(counts.sum(axis=0))[:: 1 if lower else -1]
    tp, fp = np.cumulative_sum(counts[:, seen], axis=1, include_initial=True)
    return Curve(np.asarray(values, np.float64)[seen], tp, fp, lower)
