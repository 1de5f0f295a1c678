"""Names and cites the interval methods that analyses share. An analysis adds its own beside its code."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from clinicalc.stats.estimate import Estimate


class Method(Struct, frozen=True):
    """One or more sentences of a Methods paragraph, and the papers that they cite."""

    text: str
    references: tuple[str, ...] = ()


STARD = (
    "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for reporting "
    "diagnostic accuracy studies. BMJ 2015;351:h5527."
)

_SHARED = {
    "wilson": Method(
        "Intervals for proportions are Wilson score intervals.",
        (
            "Wilson EB. Probable inference, the law of succession, and statistical inference. "
            "J Am Stat Assoc 1927;22:209–212.",
        ),
    ),
    "clopper-pearson": Method(
        "Intervals for proportions are exact Clopper–Pearson intervals.",
        (
            "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of the "
            "binomial. Biometrika 1934;26:404–413.",
        ),
    ),
    "koopman": Method(
        "Koopman's score method gave intervals for likelihood ratios.",
        ("Koopman PAR. Confidence intervals for the ratio of two binomial proportions. Biometrics 1984;40:513–517.",),
    ),
    "log-ratio": Method(
        "The log method gave intervals for likelihood ratios.",
        (
            "Simel DL, Samsa GP, Matchar DB. Likelihood ratios with confidence: sample size estimation for "
            "diagnostic test studies. J Clin Epidemiol 1991;44:763–770.",
        ),
    ),
    "miettinen-nurminen": Method(
        "The Miettinen–Nurminen score method gave the interval for the diagnostic odds ratio.",
        ("Miettinen O, Nurminen M. Comparative analysis of two rates. Stat Med 1985;4:213–226.",),
    ),
    "woolf": Method(
        "Woolf's logit method gave the interval for the diagnostic odds ratio.",
        ("Woolf B. On estimating the relation between blood group and disease. Ann Hum Genet 1955;19:251–253.",),
    ),
    "newcombe-hybrid": Method(
        "Differences between independent proportions, such as Youden's J, have Newcombe's hybrid score interval.",
        (
            "Newcombe RG. Interval estimation for the difference between independent proportions: comparison of "
            "eleven methods. Stat Med 1998;17:873–890.",
        ),
    ),
    "f1": Method("The interval for F1 is that of the proportion S = TP/(TP + FP + FN), transformed by 2S/(1 + S)."),
    "kappa": Method(
        "The interval for Cohen's kappa uses the large-sample variance of Fleiss, Cohen and Everitt.",
        (
            "Fleiss JL, Cohen J, Everitt BS. Large sample standard errors of kappa and weighted kappa. "
            "Psychol Bull 1969;72:323–327.",
        ),
    ),
    "kappa-from-agreement": Method(
        "Where the large-sample variance of Cohen's kappa was zero, its interval is that of the observed agreement, "
        "passed through the formula for kappa."
    ),
    "bayes": Method(
        "Predictive values at a stated prevalence follow from Bayes' rule, and their limits from those of the "
        "likelihood ratios, with the prevalence taken as known.",
        (
            "Mercaldo ND, Lau KF, Zhou XH. Confidence intervals for predictive values with an emphasis to "
            "case–control studies. Stat Med 2007;26:2170–2183.",
        ),
    ),
}


def methods_of(estimates: Iterable[Estimate], own: Mapping[str, Method] | None = None) -> tuple[Method, ...]:
    """The methods that gave these estimates' intervals, each once. `own` names those of a single analysis."""
    known = {**_SHARED, **(own or {})}
    return tuple(known[key] for key in dict.fromkeys(estimate.method for estimate in estimates) if key)


def is_study_wide(method: Method) -> bool:
    """It holds wherever its measure appears, so a report need not say which analyses used it."""
    return method in _SHARED.values()
