"""The measures of a 2×2 table."""

import math

from msgspec import Struct

from clinicalc.stats import ratios
from clinicalc.stats.estimate import Estimate, Intervals, not_estimable
from clinicalc.stats.kappa import kappa
from clinicalc.stats.proportions import difference, proportion

NO_CASES = "Nobody in the table has the condition."
NO_CONTROLS = "Everybody in the table has the condition."
NO_POSITIVES = "Nobody tested positive."
NO_NEGATIVES = "Nobody tested negative."
_NOBODY = "The table is empty."
_ONLY_TRUE_NEGATIVES = "Nobody has the condition or tested positive."


class Counts(Struct, frozen=True, kw_only=True):
    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def cases(self) -> int:
        return self.tp + self.fn

    @property
    def controls(self) -> int:
        return self.fp + self.tn

    @property
    def positives(self) -> int:
        return self.tp + self.fp

    @property
    def negatives(self) -> int:
        return self.fn + self.tn

    @property
    def total(self) -> int:
        return self.cases + self.controls


def fractions(counts: Counts) -> dict[str, tuple[int, int, str]]:
    """The measures that are one count out of another, each with the reason for a denominator of 0."""
    return {
        "sensitivity": (counts.tp, counts.cases, NO_CASES),
        "specificity": (counts.tn, counts.controls, NO_CONTROLS),
        "ppv": (counts.tp, counts.positives, NO_POSITIVES),
        "npv": (counts.tn, counts.negatives, NO_NEGATIVES),
        "accuracy": (counts.tp + counts.tn, counts.total, _NOBODY),
        "prevalence": (counts.cases, counts.total, _NOBODY),
        "false_positive_rate": (counts.fp, counts.controls, NO_CONTROLS),
        "false_negative_rate": (counts.fn, counts.cases, NO_CASES),
    }


def measures(counts: Counts, intervals: Intervals, beta: float = 2) -> dict[str, Estimate]:
    """Every measure by its name. Those that do not exist carry the reason."""
    c = counts
    found = {name: proportion(hits, total, intervals, why) for name, (hits, total, why) in fractions(c).items()}
    no_group = NO_CASES if not c.cases else NO_CONTROLS if not c.controls else ""
    no_margin = no_group or (NO_POSITIVES if not c.positives else NO_NEGATIVES if not c.negatives else "")

    found["lr_positive"] = likelihood_ratio(c.tp, c.fp, c, intervals, NO_POSITIVES)
    found["lr_negative"] = likelihood_ratio(c.fn, c.tn, c, intervals, NO_NEGATIVES)
    if no_margin:
        found["odds_ratio"] = found["mcc"] = not_estimable(no_margin)
    else:
        found["odds_ratio"] = ratios.odds_ratio(c.tp, c.fp, c.fn, c.tn, intervals)
        cross = c.tp * c.tn - c.fp * c.fn
        squared = cross * cross / (c.cases * c.controls * c.positives * c.negatives)
        found["mcc"] = Estimate(math.copysign(math.sqrt(squared), cross))
    youden = not_estimable(no_group) if no_group else difference(c.tp, c.cases, c.fp, c.controls, intervals)
    found["youden"] = youden
    found["balanced_accuracy"] = youden.through(lambda j: (1 + j) / 2)
    overlap = proportion(c.tp, c.tp + c.fp + c.fn, intervals, _ONLY_TRUE_NEGATIVES)
    found["f1"] = overlap.through(lambda j: 2 * j / (1 + j), "f1")
    found["f_beta"] = f_score(c.tp, c.fp, c.fn, beta)
    found["kappa"] = kappa([[c.tp, c.fp], [c.fn, c.tn]], intervals) if c.total else not_estimable(_NOBODY)
    return found


def likelihood_ratio(in_cases: int, in_controls: int, counts: Counts, intervals: Intervals, if_none: str) -> Estimate:
    """The likelihood ratio of a result that so many of the table's cases and controls have."""
    if not counts.cases or not counts.controls:
        return not_estimable(NO_CONTROLS if counts.cases else NO_CASES)
    if not in_cases + in_controls:
        return not_estimable(if_none)
    return ratios.likelihood_ratio(in_cases, counts.cases, in_controls, counts.controls, intervals)


def f_score(tp: float, fp: float, fn: float, beta: float = 1) -> Estimate:
    if not tp + fp + fn:
        return not_estimable(_ONLY_TRUE_NEGATIVES)
    found = (1 + beta * beta) * tp
    return Estimate(found / (found + beta * beta * fn + fp))


def measures_from_rates(sensitivity: float, specificity: float) -> dict[str, Estimate]:
    """What follows from a leaflet's two rates. Without counts there are no intervals."""

    def ratio(top: float, bottom: float, reason: str) -> Estimate:
        return Estimate(top / bottom if bottom else math.inf) if top or bottom else not_estimable(reason)

    missed, alarmed = 1 - sensitivity, 1 - specificity
    one_result = NO_NEGATIVES if sensitivity else NO_POSITIVES
    return {
        "sensitivity": Estimate(sensitivity),
        "specificity": Estimate(specificity),
        "false_positive_rate": Estimate(alarmed),
        "false_negative_rate": Estimate(missed),
        "lr_positive": ratio(sensitivity, alarmed, NO_POSITIVES),
        "lr_negative": ratio(missed, specificity, NO_NEGATIVES),
        "odds_ratio": ratio(sensitivity * specificity, missed * alarmed, one_result),
        "youden": Estimate(round(sensitivity - alarmed, 14)),
        "balanced_accuracy": Estimate((sensitivity + specificity) / 2),
    }
