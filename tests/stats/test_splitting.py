import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clinicalc.data.limits import MAX_ROWS
from clinicalc.stats.splitting import patient_outcomes, quotas, shuffled, split, split_together

weights = st.sampled_from([(3, 1, 1), (3, 2), (1,) * 5, (1,) * 7])


@given(st.integers(0, 500), st.integers(0, 500), weights)
def test_quotas_are_within_one_of_the_exact_shares(cases, controls, weights):
    found = np.array(quotas([cases, controls], weights))
    assert found.sum(axis=1).tolist() == [cases, controls]
    assert np.abs(found - np.outer([cases, controls], weights) / sum(weights)).max() < 1
    if len(set(weights)) == 1:
        assert np.ptp(found.sum(axis=0)) <= 1


def test_the_order_is_the_documented_one_and_needs_no_numpy():
    stream = hashlib.shake_128(b"2024:patients").digest(8 * 500)
    keys = [int.from_bytes(stream[8 * n : 8 * n + 8], "little") >> 24 for n in range(500)]
    order = sorted(range(500), key=keys.__getitem__)
    assert shuffled(500, 2024, "patients").tolist() == order
    assert MAX_ROWS < 2**24

    outcome = np.array([1, 0, 0, 0, 0] * 100, np.int8)
    cases, controls = ([row for row in order if outcome[row] == level] for level in (1, 0))
    assert set(np.flatnonzero(split(outcome, (3, 2), 2024) == 0)) == {*cases[:60], *controls[:240]}


@given(st.lists(st.sampled_from([-1, 0, 1]), max_size=80), weights, st.integers(0, 10**9))
def test_the_split_is_stratified_and_skips_missing_outcomes(outcomes, weights, seed):
    outcome = np.array(outcomes, np.int8)
    parts = split(outcome, weights, seed)
    assert ((parts < 0) == (outcome < 0)).all()
    for level in (0, 1):
        counts = np.bincount(parts[outcome == level], minlength=len(weights))
        assert np.abs(counts - counts.sum() * np.array(weights) / sum(weights)).max() < 1


@pytest.mark.parametrize("sizes", [None, np.arange(1, 21)])
def test_every_patient_has_the_same_chance_of_being_held_out(sizes):
    outcome = np.array([0, 1] * 10, np.int8)
    held_out = sum(split(outcome, (3, 2), seed, sizes) for seed in range(400))
    low, high = stats.binom.interval(0.9999, 400, 0.4)
    assert low <= held_out.min() <= held_out.max() <= high


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(-1, 15)), max_size=80), weights)
def test_a_patients_rows_stay_together(rows, weights):
    outcome, patient = np.array([o for o, _ in rows], np.int8), np.array([p for _, p in rows], np.int32)
    of_rows = split_together(outcome, patient, weights, 7)
    of_patients = np.full(patient.max(initial=-1) + 1, -1)
    np.maximum.at(of_patients, patient[patient >= 0], of_rows[patient >= 0])
    assert of_rows.tolist() == [of_patients[p] if min(o, p) >= 0 else -1 for o, p in rows]
    worst = [max((o for o, p in rows if p == one), default=-1) for one in range(len(of_patients))]
    assert patient_outcomes(outcome, patient).tolist() == worst
    counts = np.bincount(of_patients[np.array(worst) == 1], minlength=len(weights))
    assert np.abs(counts - worst.count(1) * np.array(weights) / sum(weights)).max() < 1


def test_rows_are_balanced_although_patients_differ_in_size():
    sizes = np.repeat([1, 2, 50], [100, 50, 10])
    patient = np.repeat(np.arange(len(sizes)), sizes).astype(np.int32)
    of_rows = split_together(np.zeros(len(patient), np.int8), patient, (3, 1, 1), 3)
    assert np.bincount(of_rows).tolist() == [420, 140, 140]
