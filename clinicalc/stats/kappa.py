"""Cohen's kappa for a square table of counts."""

import math
from collections.abc import Sequence
from typing import Literal

from clinicalc.stats.estimate import Estimate, Intervals, not_estimable
from clinicalc.stats.proportions import clopper_pearson, wilson

Weights = Literal["none", "linear", "quadratic"]


def kappa(table: Sequence[Sequence[int]], intervals: Intervals, weights: Weights = "none") -> Estimate:
    """Kappa with the interval of Fleiss, Cohen and Everitt (1969), cut to ±1.

    Sums are kept in whole numbers, so that a variance of zero is exactly zero.
    """
    size = range(len(table))
    power = {"none": 0, "linear": 1, "quadratic": 2}[weights]
    full: int = (len(table) - 1) ** power
    credit: list[list[int]] = [[full - abs(i - j) ** power if i != j else full for j in size] for i in size]
    rows = [sum(row) for row in table]
    columns = [sum(column) for column in zip(*table, strict=True)]
    n = sum(rows)
    row_credit = [sum(credit[i][j] * columns[j] for j in size) for i in size]
    column_credit = [sum(credit[i][j] * rows[i] for i in size) for j in size]
    cells = [(i, j, table[i][j]) for i in size for j in size if table[i][j]]
    observed = sum(credit[i][j] * count for i, j, count in cells)
    # Disagreement: `seen` out of full·n, and by `chance` out of full·n².
    seen = full * n - observed
    chance = full * n * n - sum(rows[i] * row_credit[i] for i in size)
    if not chance:
        return not_estimable("Kappa does not exist when all results fall in one category.")
    value = (chance - n * seen) / chance

    terms = [(count, credit[i][j] * chance - (row_credit[i] + column_credit[j]) * seen) for i, j, count in cells]
    spread = n * sum(count * term**2 for count, term in terms) - sum(count * term for count, term in terms) ** 2
    if spread:
        margin = intervals.z * math.sqrt(n * spread / chance**4)
        return Estimate(value, max(value - margin, -1.0), min(value + margin, 1.0), "kappa")

    if intervals.methods == "score":
        limits = wilson(observed / full, n, intervals.z)
    else:
        limits = clopper_pearson(observed / full, n, intervals.confidence)
    lower, upper = (1 - (1 - limit) * full * n * n / chance for limit in limits)
    return Estimate(value, min(max(lower, -1.0), value), max(upper, value), "kappa-from-agreement")
