"""The score intervals against their textbook formulas, solved in 70 digits so that nothing cancels."""

from decimal import Decimal, localcontext
from itertools import product

import pytest

from clinicalc.stats.estimate import Intervals
from clinicalc.stats.ratios import likelihood_ratio, odds_ratio

Z = Decimal("1.959963984540054")
TABLES = [t for t in product([0, 3, 10**9], repeat=4) if all((t[0] + t[1], t[2] + t[3], t[0] + t[2], t[1] + t[3]))]


def koopman(ratio, a, b, c, d):
    m, n = a + c, b + d
    linear = ratio * (m + b) + a + n
    second = (linear - (linear**2 - 4 * ratio * (m + n) * (a + b)).sqrt()) / (2 * ratio * (m + n))
    first = ratio * second
    return (a / m - ratio * b / n) / (first * (1 - first) / m + ratio**2 * second * (1 - second) / n).sqrt()


def miettinen_nurminen(ratio, a, b, c, d):
    m, n = a + c, b + d
    square, linear = n * (ratio - 1), m * ratio + n - (a + b) * (ratio - 1)
    second = ((linear**2 + 4 * square * (a + b)).sqrt() - linear) / (2 * square)
    first = second * ratio / (1 + second * (ratio - 1))
    information = 1 / (m * first * (1 - first)) + 1 / (n * second * (1 - second))
    return (a - m * first) * (information * (m + n - 1) / (m + n)).sqrt()


@pytest.mark.parametrize("score", [koopman, miettinen_nurminen])
def test_the_score_passes_z_at_each_limit(score):
    for a, b, c, d in TABLES:
        how = Intervals()
        found = likelihood_ratio(a, a + c, b, b + d, how) if score is koopman else odds_ratio(a, b, c, d, how)
        for limit, z in ((found.lower, Z), (found.upper, -Z)):
            if limit in (0, float("inf")):
                assert limit == found.value
                continue
            with localcontext(prec=70):
                near = [Decimal(limit) * Decimal(step) for step in ("0.99999999", "1.00000001")]
                below, above = (score(ratio, *map(Decimal, (a, b, c, d))) for ratio in near)
            assert below > z > above, (a, b, c, d)
