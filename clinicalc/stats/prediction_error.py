"""How far predicted values lie from observed ones. An error is predicted minus observed."""

import math

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from clinicalc.stats.arrays import Floats
from clinicalc.stats.estimate import Estimate, Intervals, not_estimable

# Limits of agreement hold 95% of errors whatever the confidence level, which sets only their intervals.
_COVERAGE_Z = Intervals(0.95).z
_OUTLYING_Z = 3.5
_DRIVING_FALL = 0.2
_NO_SPREAD = "Every error is the same, so the data give no interval."


class Outliers(Struct, frozen=True, eq=False):
    places: NDArray[np.intp]  # the largest error first
    share: float  # of the summed squared errors
    rmse_without: float


class ErrorSummary(Struct, frozen=True):
    """All that does not depend on the interval settings."""

    n: int
    mse: float
    mae: float
    median_absolute_error: float
    median_absolute_deviation: float
    bias: float
    sd: float
    spreads: tuple[float, float]  # the standard deviations of predicted and observed, with n as divisor
    covariance: float
    outliers: Outliers | None

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)


def summarise(predicted: Floats, observed: Floats) -> ErrorSummary:
    """For at least two complete pairs."""
    errors, n = predicted - observed, len(predicted)
    # 0.3 − 0.1 and 0.5 − 0.3 differ in binary. A result within that noise is zero.
    noise = 2 * math.ulp(float(np.median(np.maximum(np.abs(predicted), np.abs(observed)))))

    def clean(value: float | np.floating) -> float:
        return float(value) if abs(float(value)) > 4 * noise else 0.0

    sizes, deviations = np.abs(errors), np.abs(errors - np.median(errors))
    mad, sd = clean(np.median(deviations)), clean(errors.std(ddof=1))
    spreads = clean(predicted.std()), clean(observed.std())
    covariance = np.mean((predicted - predicted.mean()) * (observed - observed.mean())) if all(spreads) else 0
    return ErrorSummary(
        n=n,
        mse=float(np.mean(errors**2)),
        mae=float(sizes.mean()),
        median_absolute_error=float(np.median(sizes)),
        median_absolute_deviation=mad,
        bias=clean(errors.mean()),
        sd=sd,
        spreads=spreads,
        covariance=float(covariance),
        outliers=_driving_outliers(sizes, deviations, mad) if sd else None,
    )


def _driving_outliers(sizes: Floats, deviations: Floats, mad: float) -> Outliers | None:
    """The few errors with a modified z-score above 3.5, if the RMSE falls by a fifth without them."""
    n = len(sizes)
    scale = mad / 0.6745 or float(deviations.mean()) * 1.2533  # each estimates a normal distribution's SD
    far = np.flatnonzero(deviations > _OUTLYING_Z * scale)
    far = far[np.argsort(-sizes[far], kind="stable")][: min(max(3, n // 20), n // 5)]
    total, rest = float(np.sum(sizes**2)), float(np.sum(np.delete(sizes, far) ** 2))
    without = math.sqrt(rest / (n - len(far)))
    return Outliers(far, 1 - rest / total, without) if without < (1 - _DRIVING_FALL) * math.sqrt(total / n) else None


def bias(summary: ErrorSummary, intervals: Intervals) -> Estimate:
    """The mean error, with Student's t interval."""
    if not summary.sd:
        return Estimate(summary.bias, note=_NO_SPREAD)
    margin = _t(summary.n, intervals) * summary.sd / math.sqrt(summary.n)
    return Estimate(summary.bias, summary.bias - margin, summary.bias + margin, "mean-error")


def limits_of_agreement(summary: ErrorSummary, intervals: Intervals) -> tuple[Estimate, Estimate]:
    """The lower and upper 95% limit, with exact intervals (Carkeet 2015) or classic ones (Bland and Altman 1999)."""
    from scipy.special import nctdtrit

    n = summary.n
    if not summary.sd:
        return (Estimate(summary.bias, note=_NO_SPREAD),) * 2
    if intervals.methods == "classic":
        margin = _t(n, intervals) * math.sqrt(1 / n + _COVERAGE_Z**2 / (2 * (n - 1)))
        reach = Estimate(_COVERAGE_Z, _COVERAGE_Z - margin, _COVERAGE_Z + margin, "bland-altman")
    else:
        tail = (1 - intervals.confidence) / 2
        near, far = nctdtrit(n - 1, _COVERAGE_Z * math.sqrt(n), [tail, 1 - tail]) / math.sqrt(n)
        reach = Estimate(_COVERAGE_Z, float(near), float(far), "carkeet")
    return (
        reach.through(lambda sds: summary.bias - sds * summary.sd),
        reach.through(lambda sds: summary.bias + sds * summary.sd),
    )


def concordance(summary: ErrorSummary, intervals: Intervals) -> Estimate:
    """Lin's (1989, 2000) coefficient, with its interval on Fisher's z scale."""
    first, second = summary.spreads
    total = first**2 + second**2 + summary.bias**2
    if not total:
        return not_estimable("Concordance does not exist when all values are the same.")
    if not first or not second:
        return Estimate(0.0, note="One column does not vary, so the data give no interval.")
    value = max(-1.0, min(2 * summary.covariance / total, 1.0)) if summary.mse else 1.0
    if summary.n < 3:
        return Estimate(value, note="An interval needs at least three pairs.")
    # Lin divides by r. Written with the ratio of the coefficient to r instead, the variance exists at r = 0 too.
    r, ratio, shift = summary.covariance / first / second, 2 * first * second / total, summary.bias**2 / first / second
    rest, unexplained = 1 - value**2, 1 - r**2 if abs(r) < 1 - 1e-14 else 0.0
    spread = unexplained * ratio**2 * rest + value**2 * ratio * shift * (2 * (1 - value) - ratio * shift / 2)
    if spread <= 0 or not rest:
        return Estimate(value, note="The points lie on a straight line, so the data give no interval.")
    centre, margin = math.atanh(value), intervals.z * math.sqrt(spread / (summary.n - 2)) / rest
    return Estimate(value, math.tanh(centre - margin), math.tanh(centre + margin), "lin")


def _t(n: int, intervals: Intervals) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, 0.5 + intervals.confidence / 2))
