"""Rules that choose a cut-off. Ties are found in whole numbers, where rounding cannot make or hide one."""

from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from clinicalc.stats.arrays import Flags, Whole
from clinicalc.stats.roc.curve import Curve

RuleKind = Literal["youden", "corner", "sensitivity", "specificity", "f1", "cost"]


class Rule(NamedTuple):
    kind: RuleKind = "youden"
    at_least: Fraction = Fraction(0)  # the sensitivity or specificity wanted
    miss_cost: Fraction = Fraction(1)  # how many false alarms are as bad as one miss
    prevalence: Fraction | None = None  # for the cost; None is the sample's


def choose(curve: Curve, rule: Rule) -> Whole:
    """The points that meet the rule best, the most sensitive first. There are none if its target is out of reach."""
    points = candidates(curve)
    tp, fp, sizes = curve.tp[None, points], curve.fp[None, points], np.array([[curve.cases], [curve.controls]])
    return points.compress(best(rule, tp, fp, sizes[0], sizes[1], np.ones(tp.shape, bool))[0])[::-1]


def candidates(curve: Curve) -> Whole:
    """The points at a case's value. Any other point only adds false alarms to the one before it."""
    return np.flatnonzero(curve.tp[1:] > curve.tp[:-1]) + 1


def best(rule: Rule, tp: Whole, fp: Whole, cases: Whole, controls: Whole, allowed: Flags) -> Flags:
    """Marks the best of the allowed points in each row. A row is one curve, with its own numbers of patients."""
    if rule.kind == "sensitivity":
        allowed = allowed & (tp >= _at_least(rule.at_least, cases))
    elif rule.kind == "specificity":
        allowed = allowed & (fp <= controls[:, None] - _at_least(rule.at_least, controls))
    top, bottom = _loss(rule, *(counts.astype(float) for counts in (tp, fp, cases[:, None], controls[:, None])))
    loss = np.where(allowed, top / bottom, np.inf)
    # Floats narrow the field, and whole numbers of any size decide among what is left.
    near: Flags = allowed & (loss <= loss.min(axis=1, keepdims=True) * (1 + 1e-12))
    for row in np.flatnonzero(np.count_nonzero(near, axis=1) > 1).tolist():
        places, sizes = np.flatnonzero(near[row]), (int(cases[row]), int(controls[row]))
        pairs = zip(tp[row, places].tolist(), fp[row, places].tolist(), strict=True)
        exact = [Fraction(*_loss(rule, *pair, *sizes)) for pair in pairs]
        least = min(exact)
        near[row, places] = [each == least for each in exact]
    return near


def beaten_by_nobody(curve: Curve, rule: Rule, point: int) -> bool:
    """Whether calling nobody positive would cost less than this point."""
    tp, fp, m, n = int(curve.tp[point]), int(curve.fp[point]), curve.cases, curve.controls
    return rule.kind == "cost" and _loss(rule, 0, 0, m, n) < _loss(rule, tp, fp, m, n)


def _at_least(share: Fraction, totals: Whole) -> Whole:
    return np.array([[-(-share.numerator * total // share.denominator)] for total in totals.tolist()])


def _loss(rule: Rule, tp: Any, fp: Any, m: Any, n: Any) -> tuple[Any, Any]:
    """What the rule minimises, as numerator and denominator. It serves arrays of floats and Python's integers."""
    fn = m - tp
    match rule.kind:
        case "youden":
            return fn * n + fp * m, 1
        case "corner":
            return (fn * n) ** 2 + (fp * m) ** 2, 1
        case "sensitivity":
            return fp * (m + 1) + fn, 1
        case "specificity":
            return fn * (n + 1) + fp, 1
        case "f1":
            return fn + fp, m + tp + fp
        case "cost":
            if rule.prevalence is None:
                return fn * rule.miss_cost.numerator + fp * rule.miss_cost.denominator, 1
            weight = rule.miss_cost * rule.prevalence / (1 - rule.prevalence)
            return fn * n * weight.numerator + fp * m * weight.denominator, 1
