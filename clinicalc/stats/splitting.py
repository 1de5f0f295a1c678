"""Divides patients at random into parts of given relative sizes, keeping the outcome's share in each."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_PLACE_BITS = 24  # room for the place of any row that a dataset can hold


def quotas(strata: Sequence[int], weights: Sequence[int]) -> list[list[int]]:
    """How many of each stratum go to each part.

    Those left over go to the largest remainders, and on a tie to the part that has had least so far.
    """
    whole, parts = sum(weights), range(len(weights))
    surplus, found = [0] * len(weights), []
    for size in strata:
        counts = [size * weight // whole for weight in weights]
        claims = sorted((-(size * weights[part] % whole), surplus[part], part) for part in parts)
        for *_, part in claims[: size - sum(counts)]:
            counts[part] += 1
        surplus = [surplus[part] + counts[part] * whole - size * weights[part] for part in parts]
        found.append(counts)
    return found


def shuffled(count: int, seed: int, purpose: str) -> NDArray[np.intp]:
    """0 to count − 1 in random order.

    The order comes from SHAKE-128, which a standard fixes, and not from numpy's generators, which may change.
    """
    keys = np.frombuffer(hashlib.shake_128(f"{seed}:{purpose}".encode()).digest(8 * count), "<u8")
    # With its place in the low bits every key is unique, so any sorting algorithm gives the same order.
    unique = keys >> _PLACE_BITS << _PLACE_BITS | np.arange(count, dtype=np.uint64)
    return np.asarray(np.sort(unique) & ((1 << _PLACE_BITS) - 1), np.intp)


def patient_outcomes(outcome: NDArray[np.int8], patient: NDArray[np.int32]) -> NDArray[np.int8]:
    """For each patient: 1 if any row has the condition, 0 if none has, and -1 without a row of known outcome."""
    found = np.full(patient.max(initial=-1) + 1, -1, np.int8)
    for level in (0, 1):
        found[patient[(outcome == level) & (patient >= 0)]] = level
    return found


def split(
    outcome: NDArray[np.int8], weights: Sequence[int], seed: int, sizes: NDArray[np.intp] | None = None
) -> NDArray[np.int16]:
    """Each patient's part, or -1 where the outcome (1 or 0) is missing (-1).

    Patients of similar `sizes` are spread evenly over the parts.
    """
    parts = np.full(len(outcome), -1, np.int16)
    order = shuffled(len(outcome), seed, "patients")
    if sizes is not None:
        order = order[np.argsort(-sizes[order], kind="stable")]
    ordered = outcome[order]
    strata = [order[ordered == level] for level in (1, 0)]
    for name, members, counts in zip(("cases", "controls"), strata, quotas([*map(len, strata)], weights), strict=True):
        if sizes is None:
            parts[members] = np.repeat(np.arange(len(weights)), counts)
        else:
            parts[members] = _in_blocks(counts, weights, shuffled(len(members), seed, name))
    return parts


def _in_blocks(counts: Sequence[int], weights: Sequence[int], ranks: NDArray[np.intp]) -> NDArray[np.intp]:
    """Permuted blocks: neighbours in the order are spread over all parts."""
    names, length = np.arange(len(weights)), sum(weights)
    blocks = len(ranks) // length
    left_over = np.repeat(names, np.array(counts) - blocks * np.array(weights))
    dealt = np.concatenate((np.tile(np.repeat(names, weights), blocks), left_over))
    return dealt[np.argsort(np.arange(len(ranks)) // length * len(ranks) + ranks)]


def split_together(
    outcome: NDArray[np.int8], patient: NDArray[np.int32], weights: Sequence[int], seed: int
) -> NDArray[np.int16]:
    """Each row's part, the same for all rows of a patient, or -1 for a row without an outcome or a patient."""
    known = (outcome >= 0) & (patient >= 0)
    outcomes = patient_outcomes(outcome, patient)
    rows, cases = (np.bincount(patient[which], minlength=len(outcomes)) for which in (known, known & (outcome == 1)))
    of_patients = split(outcomes, weights, seed, cases << _PLACE_BITS | rows)
    of_rows = np.full(len(outcome), -1, np.int16)
    of_rows[known] = of_patients[patient[known]]
    return of_rows
