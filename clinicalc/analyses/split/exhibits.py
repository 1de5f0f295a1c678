"""The tables and the figure of a split."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from clinicalc.analyses.split.plan import DESIGNS, TRAINING, Design, Part, Plan, width
from clinicalc.analyses.split.words import RULE, coin_chance
from clinicalc.report.axes import number_axis
from clinicalc.report.blocks import Cell, Heading, LazyRows, Row, Table
from clinicalc.report.diagrams import forest_marks, forest_rows
from clinicalc.report.figures import Figure, Label
from clinicalc.report.style import NOT_ESTIMABLE
from clinicalc.stats.estimate import Estimate

_SHORT: dict[Design, str] = {"60-20-20": "60/20/20", "60-40": "60/40", "cross-validation": "Cross-validation"}
_POOLED = "All folds together. The true uncertainty is greater, since the folds share their training data."


def _assumption(plan: Plan) -> str:
    widest = ", at which the interval is widest" if plan.sensitivity is None else ""
    return f"a sensitivity of {plan.settings.style.exact_percent(plan.assumed).text}{widest}"


def _precision(plan: Plan, part: Part) -> tuple[Cell, Cell]:
    style, interval = plan.settings.style, plan.interval(part)
    if (span := width(interval)) is None:
        return Cell(NOT_ESTIMABLE, note=interval.note), Cell(NOT_ESTIMABLE)
    return style.points(span), coin_chance(part.cases, style)


def _precision_headings(plan: Plan) -> tuple[Heading, Heading]:
    return Heading(f"{plan.settings.style.interval_label} width"), Heading("Coin scores 100%")


def _precision_note(plan: Plan) -> str:
    return (
        f"Widths are in percentage points, for {_assumption(plan)}. A flipped coin calls all n cases right with "
        "chance (1/2)ⁿ."
    )


def designs_table(plan: Plan) -> Table:
    rows = []
    for design in DESIGNS:
        part, pooled = plan.held_out(design), design == "cross-validation"
        status = "recommended" if design == plan.recommended else "chosen" if design == plan.design else ""
        name = Cell(_SHORT[design] + (f" ({status})" if status else ""), note=_POOLED if pooled else "")
        cells = (name, plan.settings.style.count(part.cases), *_precision(plan, part))
        rows.append(Row(cells, design == plan.design, hint=f"{DESIGNS[design]}.\n{RULE}"))
    headings = (Heading("Design", numeric=False), Heading("Cases held out"), *_precision_headings(plan))
    caption = "What each design leaves for estimating sensitivity. Cases are patients with the condition."
    return Table("designs", "Designs", headings, rows, caption, (_precision_note(plan),))


def parts_table(plan: Plan, data_rows: Sequence[int] | None, left_out: str) -> Table:
    """`data_rows` counts each part's rows, if a patient can have several."""
    count = plan.settings.style.count
    extras = [[count(rows)] for rows in (*data_rows, sum(data_rows))] if data_rows else [[]] * (len(plan.parts) + 1)
    rows = []
    for part, extra in zip((*plan.parts, plan.whole), extras, strict=True):
        held_out = part is not plan.whole and part.name != TRAINING
        precision = _precision(plan, part) if held_out else (Cell(""), Cell(""))
        cells = (Cell(part.name.capitalize()), *extra, count(part.total), count(part.cases), count(part.controls))
        rows.append(Row((*cells, *precision)))
    titles = ["Rows"] * bool(data_rows) + ["Patients", "Cases", "Non-cases"]
    headings = (Heading("Part", numeric=False), *map(Heading, titles), *_precision_headings(plan))
    grouping = "A patient is a case if any of their rows has the condition." if data_rows else ""
    notes = tuple(filter(None, (left_out, grouping, _precision_note(plan))))
    return Table("parts", "Parts", headings, rows, f"The parts for {plan.name_of(plan.design)}.", notes)


def rows_table(first_row: int, codes: NDArray[np.int16], labels: Sequence[str], plan: Plan) -> Table:
    count, cells = plan.settings.style.count, [*map(Cell, labels), Cell("")]
    rows = LazyRows(len(codes), lambda index: Row((count(first_row + index), cells[codes[index]])))
    caption = f"The part of each row of the data, to be pasted beside them from row {first_row} on."
    return Table(
        "rows", "Split by row", (Heading("Row", numeric=False), Heading("Split", numeric=False)), rows, caption
    )


def intervals_figure(plan: Plan) -> Figure:
    style = plan.settings.style
    parts = {design: plan.held_out(design) for design in DESIGNS}
    intervals = {design: plan.interval(part) for design, part in parts.items()}
    marks = [
        *forest_marks([Estimate(None) if d == plan.design else e for d, e in intervals.items()], "muted"),
        *forest_marks([e if d == plan.design else Estimate(None) for d, e in intervals.items()]),
    ]
    for row, (design, part) in enumerate(parts.items()):
        chosen = design == plan.design
        text = style.counted(part.cases, "case") + ", in use" * chosen
        marks.append(Label(plan.assumed, -row, text, "blue" if chosen else "muted", "above", strong=chosen))
    caption = f"The {style.interval_label} to expect in the held-out patients of each design, for {_assumption(plan)}."
    limits = [limit for each in intervals.values() for limit in (each.lower, each.upper) if limit is not None]
    low, high = max(min(limits) - 0.05, 0), min(max(limits) + 0.05, 1)
    axes = number_axis("Sensitivity", low, high, style, percent=True, grid=True), forest_rows([*_SHORT.values()])
    return Figure("intervals", "Interval to expect", caption, *axes, tuple(marks), shape=0.42)
