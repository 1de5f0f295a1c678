"""The likelihood ratios of many cut-offs at once, for a table that may have a million rows."""

import math
from collections.abc import Iterator

import numpy as np

from clinicalc.stats.arrays import Floats, Whole
from clinicalc.stats.estimate import Estimate, Intervals
from clinicalc.stats.ratios import koopman_parts

_STEPS = 5
_CLOSE = 2e-12  # on the log scale, as for a single ratio


def koopman_ratios(
    hits1: Whole, total1: int, hits2: Whole, total2: int, intervals: Intervals
) -> Iterator[Estimate | None]:
    """None wherever `likelihood_ratio` must serve: for the classic methods, a count of 0, or a limit not found."""
    if intervals.methods != "score":
        yield from [None] * len(hits1)
        return
    first, second = hits1.astype(float), hits2.astype(float)

    def score(log: Floats) -> Floats:
        gap, variance = koopman_parts(np.exp(log), first, total1, second, total2)
        return np.asarray(gap / np.sqrt(variance))

    def limit(z: float) -> Floats:
        earlier, guess = np.log(values), np.log(values) - z * spread
        height_then = np.full(len(values), -z)
        for _ in range(_STEPS):
            height = score(guess) - z
            move = np.nan_to_num(height * (guess - earlier) / (height_then - height), posinf=0, neginf=0)
            earlier, height_then, guess = guess, height, guess + move
        return np.where((score(guess - _CLOSE) > z) & (score(guess + _CLOSE) < z), np.exp(guess), math.nan)

    with np.errstate(all="ignore"):
        values = first * total2 / (second * total1)
        spread = np.sqrt(1 / first - 1 / total1 + 1 / second - 1 / total2)
        lowers, uppers = limit(intervals.z), limit(-intervals.z)
    for value, lower, upper in zip(values.tolist(), lowers.tolist(), uppers.tolist(), strict=True):
        yield Estimate(value, lower, upper, "koopman") if lower < value < upper else None
