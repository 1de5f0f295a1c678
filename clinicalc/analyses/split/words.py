"""A split in sentences."""

from clinicalc.analyses.split.plan import ENOUGH, Part, Plan
from clinicalc.analyses.split.rows import Sample
from clinicalc.report.blocks import Cell
from clinicalc.report.methods import Method
from clinicalc.report.style import Style, interval_text, listed

RULE = (
    f"The rule: every held-out part needs {ENOUGH} patients with the condition and {ENOUGH} without. Use 60/20/20 if "
    "that allows it, else 60/40, else cross-validation."
)
_CAVEAT = (
    "No independent test set {} held out. Cross-validated results describe the procedure rather than one final "
    "cut-off or model, their confidence intervals tend to be too narrow, and they need confirming in new patients."
)
_RULE_METHOD = Method(
    f"A held-out part was taken to need at least {ENOUGH} participants with the condition and {ENOUGH} without.",
    (
        "Vergouwe Y, Steyerberg EW, Eijkemans MJC, Habbema JDF. Substantial effective sample sizes were required for "
        "external validation studies of predictive logistic regression models. J Clin Epidemiol 2005;58:475–483.",
        "Collins GS, Ogundimu EO, Altman DG. Sample size considerations for the external validation of a "
        "multivariable prognostic model: a resampling study. Stat Med 2016;35:214–226.",
    ),
)
_RAREST_COIN = 26  # the last number of cases whose chance is above a millionth of a percent


def coin_chance(cases: int, style: Style) -> Cell:
    """The chance that flipping a coin calls every one of so many cases right."""
    if cases > _RAREST_COIN:
        return Cell("<" + style.exact_percent(1e-8).text)
    return style.exact_percent(float(f"{0.5**cases * (1 + 1e-9):.{2 if cases > 4 else 3}g}"))


def left_out(plan: Plan, sample: Sample | None) -> str:
    counts = {"outcome": sample.no_outcome, "patient identifier": sample.no_patient} if sample else {}
    rows = [f"{plan.settings.style.counted(n, 'row')} with no {what}" for what, n in counts.items() if n]
    return f"Left out of every part: {listed(rows)}." if rows else ""


def results(plan: Plan, sample: Sample | None, seed: int) -> tuple[str, ...]:
    style, whole = plan.settings.style, plan.whole
    about = "" if sample else "about "
    if plan.design == "cross-validation":
        sizes = " or ".join(map(style.people, sorted({part.total for part in plan.parts})))
        parts = f"{plan.folds} folds of {sizes} for cross-validation"
    else:
        sets = [(part.name, style.people(part.total), style.people(part.cases)) for part in plan.parts]
        parts = listed([f"a {name} set of {size} ({about}{cases} with the condition)" for name, size, cases in sets])
    text = (
        f"The {style.people(whole.total)} participants, {about}{style.people(whole.cases)} of them with the condition, "
        f"{'were' if sample else 'will be'} divided at random{f' (seed {seed})' if sample else ''}, stratified by "
        f"outcome, into {parts}."
    )
    caveat = _CAVEAT.format("was" if sample else "will be")
    sentences = (text, left_out(plan, sample), caveat if plan.design == "cross-validation" else "")
    return (" ".join(filter(None, sentences)),)


def plain_words(plan: Plan, in_rows: list[Part]) -> tuple[str, ...]:
    style, part = plan.settings.style, plan.held_out(plan.design)
    advice = f"Recommended: {plan.name_of(plan.recommended)}."
    if plan.design != plan.recommended:
        advice += f" You have chosen {plan.name_of(plan.design)}."
    paragraphs = [f"{advice} {RULE}"]
    if part.cases:
        where = "Over all folds there are" if part is plan.whole else f"The {part.name} part holds"
        limits = interval_text(style.estimate(plan.interval(part), style.percent))
        chance = coin_chance(part.cases, style).text.replace("<", "below ")
        assumed = style.exact_percent(plan.assumed).text
        for_ten = "" if part.cases == 10 else f" (for ten cases it is {coin_chance(10, style).text})"
        paragraphs.append(
            f"{where} {style.counted(part.cases, 'case')}, so a sensitivity of {assumed} would have a "
            f"{style.interval_label} of about {limits}%. The chance that flipping a coin scores 100% on "
            f"them is {chance}{for_ten}."
        )
    if bare := [each.name for each in in_rows if not (each.cases and each.controls)]:
        which = listed(bare) if len(bare) <= 3 else f"{len(bare)} folds"
        paragraphs.append(f"Only one outcome occurs in {which}, so sensitivity or specificity cannot be found there.")
    if plan.design == "cross-validation":
        paragraphs.append("Report that there was no independent test set: the result needs confirming in new patients.")
    else:
        paragraphs.append("Choose the cut-off on the training part. A held-out part is good for one look only.")
    return tuple(paragraphs)


def methods(plan: Plan, sample: Sample | None) -> tuple[Method, ...]:
    if sample is None:
        return (_RULE_METHOD,)
    text = "Participants were allocated to parts in a seeded random order, separately for each outcome."
    if sample.patient is not None:
        text += (
            " All rows of a participant went to one part, in permuted blocks of participants with similar numbers of "
            "rows with the condition and in all; a participant counted as having the condition if any row did."
        )
    return _RULE_METHOD, Method(text)
