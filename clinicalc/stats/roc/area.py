"""Areas under a curve, and the comparison of two of them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clinicalc.stats.arrays import Flags, Floats, Whole
from clinicalc.stats.estimate import Estimate, Intervals, not_estimable
from clinicalc.stats.roc.curve import Curve
from clinicalc.stats.roots import crossing

Ranks = NDArray[np.int32]

_NEWCOMBE = "Newcombe's score interval, since DeLong's variance {}."
_TOO_FEW = "DeLong's test needs at least two cases and two controls who have both markers."
_NO_VARIANCE = "DeLong's variance of this difference is zero, so there is no interval or test."
_SAME_RANKS = "The two markers separate these patients in exactly the same way."


def auc(curve: Curve, intervals: Intervals) -> Estimate:
    """The area, with the variance of DeLong et al. (1988). Ties count a half. Neither group may be empty."""
    m, n, z = curve.cases, curve.controls, intervals.z
    # At each value: how many of a group have it, and twice the number of the other group who are more abnormal.
    cases, controls_beyond = np.diff(curve.tp), curve.fp[1:] + curve.fp[:-1]
    controls, cases_beyond = np.diff(curve.fp), curve.tp[1:] + curve.tp[:-1]
    pairs = int(controls @ cases_beyond)
    area = pairs / (2 * m * n)
    if min(m, n) < 2:
        return _newcombe(area, m, n, z, "needs two patients in each group")
    variance = _squares(controls_beyond, cases, (2 * m * n - pairs) / m) / (4 * n * n * m * (m - 1))
    variance += _squares(cases_beyond, controls, pairs / n) / (4 * m * m * n * (n - 1))
    if not variance:
        return _newcombe(area, m, n, z, "is zero")
    margin = z * math.sqrt(variance)
    if intervals.methods == "classic":
        return Estimate(area, max(area - margin, 0.0), min(area + margin, 1.0), "delong")
    factor = math.exp(margin / (area * (1 - area)))
    lower, upper = area / (area + (1 - area) * factor), area / (area + (1 - area) / factor)
    return Estimate(area, lower, upper, "delong-logit")


def _squares(values: Whole, counts: Whole, mean: float) -> float:
    gaps = values - mean
    gaps *= gaps
    gaps *= counts
    return float(gaps.sum())


def _newcombe(area: float, m: int, n: int, z: float, reason: str) -> Estimate:
    """Method 5 of Newcombe (2006)."""
    k = (m + n) / 2 - 1

    def margin(theta: float) -> float:
        shape = 1 + k * (1 - theta) / (2 - theta) + k * theta / (1 + theta)
        return z * math.sqrt(theta * (1 - theta) * shape / (m * n))

    lower = crossing(lambda theta: theta + margin(theta) - area, 0.0, area)
    upper = crossing(lambda theta: theta - margin(theta) - area, area, 1.0)
    return Estimate(area, lower, upper, "newcombe-auc", _NEWCOMBE.format(reason))


def average_precision(curve: Curve) -> float:
    """The mean, over the cases, of the PPV at each one's value: the area under steps, never under straight lines."""
    tp = curve.tp[1:]
    return float((tp / (tp + curve.fp[1:]) * np.diff(curve.tp)).sum() / curve.cases)


def partial_area(curve: Curve, low: float, high: float) -> float:
    """The area between two specificities."""
    left, right = (1 - high) * curve.controls, (1 - low) * curve.controls
    crossed = np.flatnonzero((curve.fp[1:] > left) & (curve.fp[:-1] < right) & (curve.fp[1:] > curve.fp[:-1]))
    x0, x1, y0, y1 = curve.fp[crossed], curve.fp[crossed + 1], curve.tp[crossed], curve.tp[crossed + 1]
    start, end = np.maximum(x0, left), np.minimum(x1, right)
    heights = y0 + (y1 - y0) * ((start + end) / 2 - x0) / (x1 - x0)
    return float((heights * (end - start)).sum() / (curve.cases * curve.controls))


def standardised(area: float, low: float, high: float) -> float:
    """McClish (1989): a partial area on the scale where chance gives 0.5 and a perfect test 1."""
    chance = (high - low) * (1 - (low + high) / 2)
    return (1 + (area - chance) / (high - low - chance)) / 2


class Comparison(NamedTuple):
    difference: Estimate
    p: float | None
    cases: int  # who have both markers
    controls: int


def ranks(values: Floats, lower: bool = False) -> Ranks:
    """Each patient's place among the distinct values, rising with abnormality, or -1 for NaN."""
    known = ~np.isnan(values)
    found = np.full(len(values), -1, np.int32)
    present = values[known]
    found[known] = np.unique(-present if lower else present, return_inverse=True)[1]
    return found


def compare(first: Ranks, second: Ranks, diseased: Flags, intervals: Intervals) -> Comparison:
    """First area minus second, by DeLong's paired test on the patients who have both markers."""
    both = (first >= 0) & (second >= 0)
    groups = np.flatnonzero(both & diseased), np.flatnonzero(both & ~diseased)
    m, n = len(groups[0]), len(groups[1])
    if min(m, n) < 2:
        return Comparison(not_estimable(_TOO_FEW), None, m, n)
    cases, controls = (
        _placements(first[own], first[other]) - _placements(second[own], second[other])
        for own, other in (groups, groups[::-1])
    )
    value = int(cases.sum()) / (2 * m * n)
    error = math.sqrt(cases.var(ddof=1) / (4 * n * n * m) + controls.var(ddof=1) / (4 * m * m * n))
    if not error:
        return Comparison(Estimate(value, note=_NO_VARIANCE if value else _SAME_RANKS), None if value else 1.0, m, n)
    margin = intervals.z * error
    difference = Estimate(value, max(value - margin, -1.0), min(value + margin, 1.0), "delong-paired")
    return Comparison(difference, math.erfc(abs(value) / error / math.sqrt(2)), m, n)


def _placements(own: Ranks, others: Ranks) -> Whole:
    """For each patient, twice the number of the other group who rank lower, with ties counted once."""
    at = np.bincount(others, minlength=int(own.max()) + 1)
    return (2 * np.cumsum(at) - at)[own]
