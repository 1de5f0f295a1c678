"""The report of a sample size."""

from typing import Any

from clinicalc.analyses.base import Context, Result
from clinicalc.analyses.sample_size.figure import margin_figure
from clinicalc.analyses.sample_size.plan import Plan, SampleSizeInputs, read_plan
from clinicalc.analyses.sample_size.words import SIDES, interval_name, plain_words, protocol
from clinicalc.report.blocks import Cell, Heading, Row, Section, Table, Text, facts_table
from clinicalc.report.methods import Method, methods_of
from clinicalc.report.style import NOT_ESTIMABLE
from clinicalc.stats.sample_size import expected_interval

_METHOD = Method(
    "The sample size is the larger of Buderer's number and the smallest number at which both confidence limits lie "
    "within the margin if the results and the prevalence are as expected.",
    (
        "Buderer NMF. Statistical methodology: I. Incorporating the prevalence of disease into the sample size "
        "calculation for sensitivity and specificity. Acad Emerg Med 1996;3:895–900.",
    ),
)
_NO_FORMULA = "Buderer's formula has no answer for an expected value of 0% or 100%."


class SampleSizeResult(Result):
    def __init__(self, inputs: SampleSizeInputs, context: Context) -> None:
        self._name = context.name
        self.plan = read_plan(inputs, context.settings)

    def values(self) -> dict[str, Any]:
        plan = self.plan
        by_formula: dict[str, Any] = {f"for_{key}": None for key in SIDES}
        reached = dict(by_formula)
        for key, need in plan.needs.items():
            by_formula[f"for_{key}"], reached[f"for_{key}"] = need.buderer, need.reached
            reached[f"{SIDES[key]}_condition"] = need.group
        return {
            **by_formula,
            "total": plan.buderer,
            "with_dropout": plan.buderer and plan.recruits(plan.buderer),
            "margin_reached": {**reached, "total": plan.reached, "with_dropout": plan.recruits(plan.reached)},
            "recommended": {"analysed": plan.total, "recruited": plan.recruits(plan.total)},
        }

    def section(self) -> Section:
        plan, settings = self.plan, self.plan.settings
        style = settings.style
        facts = [(f"Expected {key}", style.exact_percent(need.expected)) for key, need in plan.needs.items()]
        facts += [
            ("Prevalence", style.exact_percent(plan.prevalence)),
            ("Margin, in percentage points", style.exact(plan.margin * 100)),
            ("Drop-out", style.exact_percent(plan.dropout)),
        ]
        blocks = (
            Text("results", "For the protocol", (protocol(plan),)),
            _sizes_table(plan),
            Text("plain", "In plain words", plain_words(plan)),
            margin_figure(plan),
            facts_table("inputs", "Inputs", facts, "Inputs."),
        )
        return Section(self._name, blocks, (_METHOD, *methods_of([expected_interval(0.5, 1, settings.intervals)])))


def _sizes_table(plan: Plan) -> Table:
    style, name = plan.settings.style, interval_name(plan)

    def row(label: str, by_formula: int | None, reached: int, hint: str, strong: bool = False) -> Row:
        first = Cell(NOT_ESTIMABLE, note=_NO_FORMULA) if by_formula is None else style.count(by_formula)
        return Row((Cell(label), first, style.count(reached)), strong, hint=hint)

    rows = [
        row(
            f"For a {key} of {style.exact_percent(need.expected).text}",
            need.buderer,
            need.reached,
            f"All patients, so that enough of them are {SIDES[key]} the condition.\nBuderer: z² × {key} × (1 − {key}) "
            f"/ (margin² × {'prevalence' if key == 'sensitivity' else '(1 − prevalence)'})",
        )
        for key, need in plan.needs.items()
    ]
    hint = "Patients with a usable result: the largest number above."
    rows.append(row("To analyse", plan.buderer, plan.reached, hint, strong=not plan.dropout))
    if plan.dropout:
        label = f"To recruit, with {style.exact_percent(plan.dropout).text} drop-out"
        hint = "Enough to leave that many after drop-out.\nto analyse / (1 − drop-out)"
        rows.append(row(label, plan.buderer and plan.recruits(plan.buderer), plan.recruits(plan.reached), hint, True))
    margin = style.exact(plan.margin * 100).text
    headings = (Heading("Patients", numeric=False), Heading("Buderer's formula"), Heading(f"Margin reached ({name})"))
    note = (
        f"Margin reached: the fewest patients at which both limits of the {style.interval_label} lie within {margin} "
        "points of the estimate, if results are as expected."
    )
    caption = f"Patients needed for a margin of ±{margin} percentage points."
    return Table("sizes", "Patients needed", headings, rows, caption, (note,))
