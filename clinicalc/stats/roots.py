"""Finds confidence limits that have no closed form."""

from collections.abc import Callable


def crossing(rising: Callable[[float], float], low: float, high: float) -> float:
    """Where a rising function passes zero between `low` and `high`. The ends themselves are never evaluated."""
    while high - low > 1e-13 * max(abs(low), abs(high), 1e-3):
        middle = (low + high) / 2
        if rising(middle) < 0:
            low = middle
        else:
            high = middle
    return (low + high) / 2
