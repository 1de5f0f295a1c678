"""The margin against the number of patients."""

from msgspec.structs import replace

from clinicalc.analyses.sample_size.plan import Plan
from clinicalc.analyses.sample_size.words import interval_name
from clinicalc.report.axes import number_axis
from clinicalc.report.figures import Colour, Dash, Figure, Label, Line, Mark, Points
from clinicalc.stats.sample_size import buderer_margin, reached_margin

_LOOKS: dict[str, tuple[Colour, Dash]] = {"sensitivity": ("orange", "solid"), "specificity": ("blue", "dash-dot")}
_STEPS = 60


def margin_figure(plan: Plan) -> Figure:
    style, intervals, wanted = plan.settings.style, plan.settings.intervals, plan.margin * 100
    x = number_axis("Patients analysed", 0, max(plan.total * 1.5, 6), style)
    y = number_axis("Margin, in percentage points", 0, min(wanted * 3, 100), style, grid=True)
    totals = [x.high * (step / _STEPS) ** 2.5 for step in range(1, _STEPS + 1)]  # closest where the curves bend most
    marks: list[Mark] = [Line((0, x.high), (wanted, wanted), "muted", "dashed", 1)]
    for key, need in plan.needs.items():
        colour, dash = _LOOKS[key]
        margins = [reached_margin(need.expected, total * need.share, intervals) * 100 for total in totals]
        marks.append(Line(totals, margins, colour, dash, legend=key.capitalize()))
        if need.buderer and key == plan.deciding:
            margins = [buderer_margin(need.expected, total * need.share, intervals.z) * 100 for total in totals]
            marks.append(Line(totals, margins, colour, "dotted", 1.5, f"{key.capitalize()} by Buderer's formula"))
            marks.append(Points((need.buderer,), (wanted,), colour, 8, hollow=True))
            marks.append(Label(need.buderer, wanted, style.people(need.buderer), colour, "below"))
        marks.append(Points((need.reached,), (wanted,), colour, 9))
        marks.append(Label(need.reached, wanted, style.people(need.reached), colour, "above", strong=True))
    caption = (
        f"Distance from the estimate to the farther limit of its {style.interval_label} ({interval_name(plan)}), "
        f"against the number of patients analysed. The level line is the wanted margin of {style.exact(wanted).text} "
        "points."
    )
    ticks = tuple((place, style.people(round(place))) for place, _ in x.ticks)
    return Figure("margin", "Margin by sample size", caption, replace(x, ticks=ticks), y, tuple(marks))
