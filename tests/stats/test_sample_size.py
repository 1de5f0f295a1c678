import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clinicalc.stats.estimate import Intervals
from clinicalc.stats.sample_size import buderer, buderer_margin, group_for_margin, needed_to_keep

Z = stats.norm.ppf(0.975)


@pytest.mark.parametrize(
    ("expected", "share", "margin", "total"),
    [(0.9, 0.2, 0.1, 173), (0.85, 0.8, 0.1, 62), (0.99, 0.001, 0.01, 380_305), (0.99, 0.999, 0.01, 381)],
)
def test_buderer_matches_epir(expected, share, margin, total):
    assert buderer(expected, share, margin, Z) == total
    assert buderer_margin(expected, total * share, Z) <= margin < buderer_margin(expected, (total - 1) * share, Z)


@given(st.integers(0, 100), st.integers(1, 400), st.sampled_from([0.8, 0.95, 0.99]))
def test_wilson_size_is_where_the_score_test_rejects_the_far_limit(percent, permille, confidence):
    expected, margin = percent / 100, permille / 1000
    far = max(expected, 1 - expected) - margin
    wanted = math.ceil(stats.norm.ppf(0.5 + confidence / 2) ** 2 * far * (1 - far) / margin**2)
    assert group_for_margin(expected, margin, Intervals(confidence)) == wanted


@pytest.mark.parametrize(("expected", "margin"), [(0.9, 0.1), (0.5, 0.2), (0.99, 0.05), (0.2, 0.1)])
def test_exact_size_is_the_first_that_a_search_finds(expected, margin):
    def reached(n):
        hits = expected * n
        lower, upper = stats.beta.ppf([0.025, 0.975], [hits, hits + 1], [n - hits + 1, n - hits])
        return max(expected - lower, upper - expected) <= margin

    first = next(n for n in range(1, 1000) if reached(n))
    assert group_for_margin(expected, margin, Intervals(methods="classic")) == first


def test_a_perfect_test_still_needs_patients():
    assert group_for_margin(1, 0.05, Intervals(methods="classic")) == math.ceil(math.log(0.025) / math.log(0.95)) == 72


@given(st.integers(1, 10**6), st.integers(1, 100))
def test_rounding_up_ignores_binary_noise(count, percent):
    assert needed_to_keep(count, percent / 100) == -(-count * 100 // percent)
    assert needed_to_keep(count, 1 - (100 - percent) / 100) == -(-count * 100 // percent)
