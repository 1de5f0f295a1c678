import numpy as np
import pytest
from statsmodels.stats.proportion import test_proportions_2indep as score_test

from clinicalc.analyses.roc import tables
from clinicalc.stats.estimate import Intervals
from clinicalc.stats.roc.ratios import koopman_ratios
from tests.analyses.test_roc import inputs_of, run


def test_the_score_test_is_just_significant_at_the_limits_of_many_ratios():
    first, second = np.array([3, 40, 2900, 150]), np.array([70, 1, 6500, 150])
    for one, two, found in zip(first, second, koopman_ratios(first, 3000, second, 7000, Intervals()), strict=True):
        for limit in (found.lower, found.upper):
            test = score_test(one, 3000, two, 7000, limit, method="score", compare="ratio", correction=False)
            assert test.pvalue == pytest.approx(0.05, rel=1e-8)


def test_the_rows_in_order_are_those_made_one_by_one(monkeypatch):
    monkeypatch.setattr(tables, "_BATCH", 64)
    random = np.random.default_rng(1)
    inputs = inputs_of(random.normal(1, 1, 100).round(4).tolist(), random.normal(0, 1, 200).round(4).tolist())
    rows = run(inputs).section().find("all-cutoffs").rows

    def cells(rows):
        return [part for row in rows for cell in row.cells for part in (cell, *(cell.limits or ()))]

    together, singly = cells(rows), cells(rows[:])
    assert [cell.text for cell in together] == [cell.text for cell in singly]
    assert [cell.value or 0 for cell in together] == pytest.approx([cell.value or 0 for cell in singly], rel=1e-10)
