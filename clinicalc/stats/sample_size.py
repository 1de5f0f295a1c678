"""How many patients it takes to estimate a sensitivity or specificity to within a margin."""

import math
from bisect import bisect_left

from clinicalc.stats.estimate import Estimate, Intervals
from clinicalc.stats.proportions import proportion


def buderer(expected: float, share: float, margin: float, z: float) -> int:
    """Buderer's (1996) total, rounded up once. `share` of the patients belong to the group that the measure needs."""
    return math.ceil(z * z * expected * (1 - expected) / (margin * margin * share))


def buderer_margin(expected: float, group: float, z: float) -> float:
    """The margin that Buderer's formula promises for a group of this size."""
    return z * math.sqrt(expected * (1 - expected) / group)


def expected_interval(expected: float, group: float, intervals: Intervals) -> Estimate:
    """The interval that a group of this size gives if the result is just as expected."""
    return proportion(expected * group, group, intervals)


def reached_margin(expected: float, group: float, intervals: Intervals) -> float:
    """How far the farther limit of that interval lies from the estimate."""
    found = expected_interval(expected, group, intervals)
    return max(abs(limit - expected) for limit in (found.lower, found.upper) if limit is not None)


def group_for_margin(expected: float, margin: float, intervals: Intervals) -> int:
    """The smallest group whose interval has both limits within the margin."""

    def enough(group: int) -> bool:
        return reached_margin(expected, group, intervals) <= margin

    high = 1
    while not enough(high):
        high *= 2
    return bisect_left(range(high), True, high // 2 + 1, key=enough)


def needed_to_keep(count: int, share: float) -> int:
    """The fewest patients of whom `share` makes at least `count`."""
    return math.ceil(count / share * (1 - 1e-12))  # 21 / 0.7 is a hair above 30 in binary
