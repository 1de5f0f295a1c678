"""How a rule's cut-off does on patients who had no part in choosing it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clinicalc.progress import Progress, unwatched
from clinicalc.stats.arrays import Whole
from clinicalc.stats.roc.curve import Curve
from clinicalc.stats.roc.cutoffs import Rule, best, candidates

FOLDS = 10
REPEATS = 20
_PATIENTS_DEALT = 100_000  # large samples vary little from one deal to the next, and are dealt less often
_CELLS_AT_ONCE = 100_000


class CrossValidated(NamedTuple):
    sensitivity: float
    specificity: float
    folds: int
    repeats: int
    unmet: int  # folds in which no cut-off met the rule, so that nobody was called positive

    @property
    def youden(self) -> float:
        return round(self.sensitivity + self.specificity - 1, 14)


def cross_validate(curve: Curve, rule: Rule, seed: int, progress: Progress = unwatched) -> CrossValidated | None:
    """Repeated stratified cross-validation that chooses afresh in each fold. None without two in each group."""
    m, n = curve.cases, curve.controls
    folds, repeats = min(FOLDS, m, n), max(1, min(REPEATS, _PATIENTS_DEALT // (m + n)))
    if folds < 2:
        return None
    points = candidates(curve)
    tp, fp = curve.tp[points], curve.fp[points]
    random = np.random.default_rng(seed)
    cases, controls = _deal(tp, m, folds, repeats, random), _deal(fp, n, folds, repeats, random)
    found = alarms = unmet = 0
    step = max(1, _CELLS_AT_ONCE // len(points))
    for start in range(0, folds * repeats, step):
        progress(start / (folds * repeats))
        held_tp, held_cases = _positives(cases[start : start + step], len(points))
        held_fp, held_controls = _positives(controls[start : start + step], len(points))
        kept = tp - held_tp
        observed = np.diff(kept, axis=1, prepend=0) > 0
        marks = best(rule, kept, fp - held_fp, m - held_cases, n - held_controls, observed)
        rows = np.flatnonzero(marks.any(axis=1))
        chosen = len(points) - 1 - marks[rows, ::-1].argmax(axis=1)
        found += int(held_tp[rows, chosen].sum())
        alarms += int(held_fp[rows, chosen].sum())
        unmet += len(marks) - len(rows)
    return CrossValidated(found / (repeats * m), (repeats * n - alarms) / (repeats * n), folds, repeats, unmet)


def _deal(positives: Whole, total: int, folds: int, repeats: int, random: np.random.Generator) -> Whole:
    """One row per fold, holding for each of its patients the first point at which they are positive.

    One past the last point stands for never, and two past it for an empty seat.
    """
    patients = np.repeat(np.arange(len(positives) + 1), np.diff(positives, prepend=0, append=total))
    seats = np.full((repeats, -(-total // folds) * folds), len(positives) + 1)
    seats[:, :total] = patients
    random.permuted(seats[:, :total], axis=1, out=seats[:, :total])
    return seats.reshape(repeats, -1, folds).transpose(0, 2, 1).reshape(repeats * folds, -1)


def _positives(dealt: Whole, points: int) -> tuple[Whole, Whole]:
    """For each fold, how many of its patients are positive at each point, and how many it has."""
    width = points + 2
    places = dealt + np.arange(len(dealt))[:, None] * width
    counts = np.bincount(places.ravel(), minlength=len(dealt) * width).reshape(-1, width).cumsum(axis=1)
    return counts[:, :points], counts[:, points]
