"""The Methods paragraph of a ROC analysis."""

from functools import lru_cache

from clinicalc.analyses.accuracy.result import FLOW_METHOD, methods_used
from clinicalc.analyses.roc.findings import RocFindings
from clinicalc.analyses.roc.options import rule_text
from clinicalc.report.methods import Method, methods_of
from clinicalc.report.style import listed
from clinicalc.stats.estimate import Estimate, Intervals
from clinicalc.stats.proportions import proportion
from clinicalc.stats.ratios import likelihood_ratio
from clinicalc.stats.roc.bootstrap import RESAMPLES

_DELONG = (
    "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver operating "
    "characteristic curves: a nonparametric approach. Biometrics 1988;44:837–845."
)
_BOOTSTRAP = (
    "Carpenter J, Bithell J. Bootstrap confidence intervals: when, which, what? A practical guide for medical "
    "statisticians. Stat Med 2000;19:1141–1164."
)
_MCCLISH = "McClish DK. Analyzing a portion of the ROC curve. Med Decis Making 1989;9:190–195."
_YOUDEN = "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32–35."
_LEEFLANG = (
    "Leeflang MMG, Moons KGM, Reitsma JB, Zwinderman AH. Bias in sensitivity and specificity caused by data-driven "
    "selection of optimal cutoff values: mechanisms, magnitude, and solutions. Clin Chem 2008;54:729–737."
)
_CURVE = Method(
    "Receiver operating characteristic (ROC) curves are empirical. The area under each (AUC) is the trapezoidal one, "
    "and average precision is summed in steps."
)
_MISSING = Method(
    "Participants with no reference standard were left out, as were those with no value for a marker from the "
    "analysis of that marker; nothing was imputed."
)
_LIMITS = Method("Values reported as beyond a laboratory limit were ranked just beyond that limit.")
_OWN = {
    "delong": Method("Intervals for the AUC are symmetric, with DeLong's variance.", (_DELONG,)),
    "delong-logit": Method("Intervals for the AUC use DeLong's variance on the logit scale.", (_DELONG,)),
    "newcombe-auc": Method(
        "Where DeLong's variance was zero or undefined, the AUC has Newcombe's score interval (method 5).",
        (
            "Newcombe RG. Confidence intervals for an effect size measure based on the Mann–Whitney statistic. "
            "Part 2: asymptotic methods and evaluation. Stat Med 2006;25:559–573.",
        ),
    ),
    "delong-paired": Method(
        "Areas were compared by DeLong's paired, two-sided test in the participants who had both markers, with no "
        "correction for multiple comparisons.",
        (_DELONG,),
    ),
}


def methods(found: RocFindings) -> tuple[Method, ...]:
    markers = [marker for group in found.groups for marker in group.markers]
    differences = [pair.comparison.difference for group in found.groups for pair in group.pairs]
    used = [_CURVE, *methods_of([*(marker.auc for marker in markers), *differences], _OWN)]
    used += [_MISSING] * any(g.no_outcome or m.series.no_value for g in found.groups for m in g.markers)
    used += [_LIMITS] * any(marker.series.beyond_limits for marker in markers)
    resamples = f"{found.style.people(RESAMPLES)} bootstrap resamples, stratified by disease (seed {found.seed})"
    if found.inputs.band != "none":
        text = f"Bands around ROC curves are pointwise percentile intervals for sensitivity from {resamples}."
        used.append(Method(text, (_BOOTSTRAP,)))
    if found.span:
        text = (
            f"Partial areas cover {found.span.text(found.style)}, are also given with McClish's standardisation, "
            f"and have percentile intervals from {resamples}."
        )
        used.append(Method(text, (_MCCLISH, _BOOTSTRAP)))
    used += _choosing(found)
    used += methods_used(*filter(None, [found.at_cutoff]), more=_in_all_cutoffs(found.context.settings.intervals))
    used += [FLOW_METHOD] * bool(found.at_cutoff)
    return tuple(dict.fromkeys(used))


@lru_cache(maxsize=4)
def _in_all_cutoffs(intervals: Intervals) -> tuple[Estimate, ...]:
    """One of each kind of estimate in the table of all cut-offs, whose last likelihood ratio has a zero count."""
    return proportion(1, 2, intervals), *(likelihood_ratio(hits, 2, hits, 2, intervals) for hits in (1, 2))


def _choosing(found: RocFindings) -> list[Method]:
    used, markers = [], [marker for marker in found.main.markers if marker.choice]
    data = "the training part" if found.is_split else "the study's own data"
    for origin in dict.fromkeys(marker.origin for marker in markers):
        names = [marker.series.name for marker in markers if marker.origin == origin]
        subject = f"The cut-off for {'each of ' * (len(names) > 1)}{listed(names)}"
        if origin == "rule" and found.rule:
            text = (
                f"{subject} is the observed value with {rule_text(found.rule, found.style)} in {data}; "
                "ties went to the more sensitive cut-off."
            )
            used.append(Method(text, (_YOUDEN,) * (found.rule.kind == "youden")))
        else:
            how = "pre-specified" if origin == "specified" else f"chosen by inspecting {data}"
            used.append(Method(f"{subject} was {how}."))
    if found.held_out and markers:
        used.append(Method("Each cut-off was then applied unchanged to the held-out part."))
    for marker in markers:
        if marker.choice and (run := marker.choice.validated):
            repeats = f", repeated {run.repeats} times" * (run.repeats > 1)
            text = (
                "As a cut-off flatters the data that it was chosen from, sensitivity and specificity were also "
                f"estimated by stratified {run.folds}-fold cross-validation{repeats} (seed {found.seed}), with the "
                "cut-off chosen afresh in each fold."
            )
            used.append(Method(text, (_LEEFLANG,)))
    return used
