from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests

from clinicalc.stats.multiplicity import (
    CORRECTIONS,
    Thresholds,
    adjust,
    adjust_ordered,
    chance_of_false_positive,
    count_significant,
    extremes,
)

NAMES = {"hochberg": "simes-hochberg", "bh": "fdr_bh", "by": "fdr_by"}
pytestmark = pytest.mark.filterwarnings("ignore:divide by zero:RuntimeWarning:statsmodels")

p_lists = st.lists(
    st.sampled_from([0, 1e-300, 1e-9, 0.001, 0.01, 0.025, 0.05, 0.5, 1])
    | st.integers(0, 100).map(lambda k: k / 1000)
    | st.floats(1e-200, 1),
    min_size=1,
    max_size=40,
)


@pytest.fixture(autouse=True, scope="module")
def no_collection():
    """statsmodels collects garbage after every Holm correction, which takes far longer than the correction."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gc.collect", lambda *_: 0)
        yield


def reference(p, correction):
    return multipletests(np.array(p, float), method=NAMES.get(correction, correction))[1]


@given(p_lists, st.sampled_from([0, 0, 1, 7, 60]))
def test_matches_statsmodels_with_ties_and_with_unlisted_tests_as_ones(p, unlisted):
    for correction, adjusted in adjust(p, tests=len(p) + unlisted).items():
        np.testing.assert_allclose(adjusted, reference(p + [1] * unlisted, correction)[: len(p)], rtol=1e-11)


steps = np.arange(1, 1501) / 1500


@pytest.mark.parametrize(
    "p",
    [
        steps**3,
        np.sqrt(steps),
        steps / 20,
        np.minimum(steps**2, 0.3),
        np.round(steps**2, 2),
        np.full(1500, 0.04),
        np.zeros(1500),
        10 ** (-300 * steps),
        np.random.default_rng(1).beta(0.2, 1, 1500),
    ],
    ids=["convex", "concave", "straight", "convex-then-flat", "stairs", "equal", "zeros", "vast-range", "random"],
)
def test_long_lists_of_awkward_shape(p):
    for correction, adjusted in adjust(p, ["hommel", "by"]).items():
        np.testing.assert_allclose(adjusted, reference(p, correction), rtol=1e-10)


def test_blanks_are_not_tests():
    np.testing.assert_allclose(adjust([0.04, np.nan, 0.01])["holm"], [0.04, np.nan, 0.02])


def test_a_billion_tests_need_no_padding():
    adjusted = adjust([1e-12, 0.5], tests=10**9)
    assert adjusted["hommel"] == pytest.approx([1e-3, 1])
    assert adjusted["by"][0] == pytest.approx(1e-3 * 21.300481502347944)  # the billionth harmonic number


@pytest.mark.parametrize("alpha", ["0.05", "0.01", "0.1", "0.025"])
def test_a_p_value_on_its_threshold_is_significant(alpha):
    for tests in range(1, 120):
        on_line = np.array([float(Fraction(alpha) * k / tests) for k in range(1, tests + 1)])
        for k in (1, tests // 2 + 1, tests):
            ordered = np.full(k, on_line[k - 1])
            assert count_significant(adjust_ordered(ordered, "bh", tests), float(alpha)) == k
            assert count_significant(adjust_ordered(ordered * (1 + 1e-9), "bh", tests), float(alpha)) == 0
        assert count_significant(adjust_ordered(on_line, "bonferroni", tests), float(alpha)) == 1


@given(p_lists, st.sampled_from([0, 5]), st.sampled_from([0.0123, 0.0517, 0.317]))
def test_stepping_through_the_thresholds_gives_the_same_decisions(p, unlisted, alpha):
    ordered, tests = np.sort(np.array(p, float)), len(p) + unlisted
    for correction in CORRECTIONS:
        thresholds = Thresholds(ordered, correction, tests)
        under = [value <= thresholds.at(rank, alpha) for rank, value in enumerate(ordered, 1)]
        last_under = max((rank for rank, passes in enumerate(under, 1) if passes), default=0)
        expected = [*under, False].index(False) if correction == "holm" else last_under
        assert count_significant(adjust_ordered(ordered, correction, tests), alpha) == expected


def test_extremes_bracket_whatever_lies_behind_the_bounds():
    p, bounds = np.array([0.01, 0.004, 0.03, 0.05, 0.045]), np.array([-1, 0, 0, 1, 0], np.int8)
    lowest, highest = (adjust(end) for end in extremes(p, bounds))
    for small, large in product([1e-9, 0.003, 0.0099], [0.0501, 0.2, 1]):
        for correction in CORRECTIONS:
            true = reference([small, 0.004, 0.03, large, 0.045], correction)
            assert (lowest[correction] <= true * (1 + 1e-12)).all()
            assert (true <= highest[correction] * (1 + 1e-12)).all()


def test_chance_of_a_false_positive():
    assert chance_of_false_positive(0.05, 20) == pytest.approx(1 - 0.95**20)
