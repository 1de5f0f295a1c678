"""Finds confidence limits that have no closed form."""

import math
from collections.abc import Callable


def crossing(rising: Callable[[float], float], low: float, high: float, guess: float = math.nan) -> float:
    """Where a rising function passes zero between `low` and `high`. The ends themselves are never evaluated.

    From a good `guess`, secant steps take a tenth of the time that halving does. If they stray, halving takes over.
    """
    earlier, height_then = math.nan, math.nan
    for step in range(8):
        if not low < guess < high or not math.isfinite(height := rising(guess)) or height == height_then:
            break
        low, high = (guess, high) if height < 0 else (low, guess)
        move = height * (guess - earlier) / (height_then - height) if step else math.copysign(1e-6, -height)
        beyond = guess + (2e-12 if height < 0 else -2e-12)
        # A small step alone proves nothing where the function is steep, so the sign must change too.
        if abs(move) < 1e-12 and (not low < beyond < high or (rising(beyond) < 0) != (height < 0)):
            return guess + move
        earlier, height_then, guess = guess, height, guess + move
    while high - low > 1e-13 * max(abs(low), abs(high), 1e-3):
        middle = (low + high) / 2
        if rising(middle) < 0:
            low = middle
        else:
            high = middle
    return (low + high) / 2
