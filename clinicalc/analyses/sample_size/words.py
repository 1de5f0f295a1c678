"""A sample size in sentences."""

from clinicalc.analyses.sample_size.plan import Plan
from clinicalc.report.style import interval_text, listed
from clinicalc.stats.prevalence import whole_people

SIDES = {"sensitivity": "with", "specificity": "without"}


def interval_name(plan: Plan) -> str:
    return "Wilson" if plan.settings.methods == "score" else "Clopper–Pearson"


def protocol(plan: Plan) -> str:
    style = plan.settings.style
    assumed = [f"a {key} of {style.exact_percent(need.expected).text}" for key, need in plan.needs.items()]
    assumed.append(f"a prevalence of {style.exact_percent(plan.prevalence).text}")
    basis = f"both limits of the {interval_name(plan)} interval within that margin"
    if plan.needs[plan.deciding].buderer == plan.total:
        basis = "Buderer's formula"
    elif plan.buderer:
        basis += f"; Buderer's formula gives {style.people(plan.buderer)}"
    text = (
        f"Assuming {listed(assumed)}, {style.counted(plan.total, 'participant')} will be needed to estimate "
        f"{listed(list(plan.needs))} to within ±{style.exact(plan.margin * 100).text} percentage points with "
        f"{style.exact_percent(style.confidence).text} confidence ({basis})"
    )
    if plan.dropout:
        recruits = style.people(plan.recruits(plan.total))
        text += f". To allow for {style.exact_percent(plan.dropout).text} drop-out, {recruits} will be recruited"
    return text + "."


def plain_words(plan: Plan) -> tuple[str, ...]:
    style, key = plan.settings.style, plan.deciding
    need, side = plan.needs[key], SIDES[key]
    group = need.group if need.reached == need.total else max(need.group, whole_people(need.total * need.share))
    advice = f"Recruit {style.counted(plan.recruits(plan.total), 'patient')}"
    advice += f", so that {style.people(plan.total)} remain after drop-out." if plan.dropout else "."
    advice += (
        f" The {key} sets this number: it needs {style.counted(group, 'patient')} {side} the condition. Chance "
        "may bring fewer, so it is safest to recruit until you have them."
    )
    expected = style.exact_percent(need.expected).text
    if need.buderer is None or need.at_buderer is None:
        caveat = (
            f"At a {key} of {expected} Buderer's formula would ask for nobody, so the number comes from the interval "
            "alone. A single unexpected result would miss the margin: consider planning for a less extreme value."
        )
    elif need.buderer < need.reached:
        caveat = (
            f"Buderer's formula is too hopeful here: it gives {style.counted(need.buderer, 'patient')} for a {key} of "
            f"{expected}, which would then have a {style.interval_label} of "
            f"{interval_text(style.estimate(need.at_buderer, style.percent))}%."
        )
    else:
        caveat = f"Buderer's number is enough here: the {interval_name(plan)} interval reaches the margin with it."
    return advice, caveat
