"""The tables of a correction."""

import math

from clinicalc.analyses.pvalues.catalogue import ABOUT
from clinicalc.analyses.pvalues.findings import SIGNIFICANT, UNDECIDED, Findings
from clinicalc.report.blocks import Cell, Heading, LazyRows, Row, Table
from clinicalc.report.style import Style
from clinicalc.stats.multiplicity import Correction

# The list has these columns, and then these for each correction.
LEADING = ("Label", "p-value", "Rank")
PER_CORRECTION = ("Threshold", "Adjusted p", "Decision")
_COUNTS = (SIGNIFICANT, UNDECIDED)
_NEARLY_ONE = 0.999


def list_table(findings: Findings) -> Table:
    order, style = findings.listing.order, findings.style
    headings = [Heading(title, numeric=title != "Label") for title in LEADING] + [
        Heading(f"{ABOUT[correction].name} {title[0].lower()}{title[1:]}", numeric=title != "Decision")
        for correction in findings.shown
        for title in PER_CORRECTION
    ]
    rows = LazyRows(len(findings.ranked.values), lambda at: list_row(findings, at if order is None else int(order[at])))
    caption = f"P-values corrected for {style.counted(findings.tests, 'test')}."
    return Table("list", "Adjusted p-values", tuple(headings), rows, caption, _notes(findings))


def summary_table(findings: Findings) -> Table:
    count = findings.style.count
    lines = [("No correction", "Nothing", findings.uncorrected)]
    lines += [(ABOUT[key].name, ABOUT[key].rate.capitalize(), tally) for key, tally in findings.tallies.items()]
    width = 4 if any(tally.undecided for *_, tally in lines) else 3
    headings = Heading("Method", numeric=False), Heading("Controls", numeric=False), *map(Heading, _COUNTS)
    rows = [Row((Cell(name), Cell(rate), *map(count, tally))[:width]) for name, rate, tally in lines]
    return Table("summary", "Summary", headings[:width], rows, f"Significant findings at α = {alpha_text(findings)}.")


def alpha_text(findings: Findings) -> str:
    return _as_given(findings.style, findings.alpha, findings.alpha).text


def p_cell(findings: Findings, row: int) -> Cell:
    """The unadjusted p-value."""
    p, bound = float(findings.ranked.values[row]), findings.ranked.bounds[row]
    if row < len(findings.listing.collected):
        return findings.style.p(p, alpha=findings.alpha)
    cell = _as_given(findings.style, p, findings.alpha)
    return Cell(("<" if bound < 0 else ">") + cell.text) if bound else cell


def adjusted_cell(findings: Findings, correction: Correction, row: int) -> Cell:
    """The adjusted p-value, or as much as bounds in the list allow to be said of it."""
    ranked, corrected = findings.ranked, findings.corrected[correction]
    high = float(corrected.highest[ranked.highest.places[row]])
    low = float(corrected.lowest[ranked.lowest.places[row]])
    if not high and row >= len(findings.listing.collected):
        return findings.style.count(0)
    if findings.alpha < _NEARLY_ONE < low and high < 1:
        return Cell(">" + findings.style.exact(_NEARLY_ONE).text)  # Šidák's values would show a dozen nines
    cell = findings.style.p(high, alpha=findings.alpha)
    if ranked.bounds[row] < 0:
        return Cell("≤1" if high == 1 else "<" + _rounded_towards(findings, high, 1))
    if not low or findings.style.p(low, alpha=findings.alpha).text == cell.text:
        return cell
    if ranked.bounds[row] > 0:
        return Cell(">" + _rounded_towards(findings, low, -1))
    # An exact p-value whose adjustment depends on another's bound: show the end that settles its decision.
    decision = findings.decision(correction, row)
    if decision == UNDECIDED:
        return Cell(f"{findings.style.p(low, alpha=findings.alpha).text}–{cell.text}")
    return Cell(
        "≤" + _rounded_towards(findings, high, 1)
        if decision == SIGNIFICANT
        else "≥" + _rounded_towards(findings, low, -1)
    )


def list_row(findings: Findings, row: int) -> Row:
    label, place = Cell(findings.listing.label(row)), int(findings.ranked.highest.places[row])
    if place >= findings.ranked.listed:
        return Row((label, Cell(""), Cell(""), *(Cell(""), Cell(""), Cell("Left out")) * len(findings.shown)))
    cells = [label, p_cell(findings, row), findings.style.count(place + 1)]
    for correction, corrected in findings.corrected.items():
        threshold = _threshold_cell(findings, corrected.thresholds.at(place + 1, findings.alpha), row)
        cells += [threshold, adjusted_cell(findings, correction, row), Cell(findings.decision(correction, row))]
    return Row(tuple(cells))


def _threshold_cell(findings: Findings, threshold: float, row: int) -> Cell:
    """With enough digits not to look equal to a p-value that lies above it."""
    style, p = findings.style, float(findings.ranked.values[row])
    if threshold < 1e-4:
        return style.p(threshold)
    places = max(style.decimals + 3, 1 - math.floor(math.log10(threshold)))
    while places < 10 and round(threshold, 13) < p <= round(threshold + 1e-13, places):
        places += 1
    return style.fixed(threshold, places)


def _as_given(style: Style, p: float, alpha: float) -> Cell:
    """With the digits that were typed, unless they are a program's many."""
    exact = style.exact(p)
    return exact if exact.places <= 6 else style.p(p, alpha=alpha)


def _rounded_towards(findings: Findings, p: float, direction: int) -> str:
    """A bound, rounded so that it stays true: 0.00333 as an upper bound is 0.004."""
    p = float(f"{p:.9g}")
    cell = findings.style.p(p, alpha=findings.alpha)
    places = cell.places - (math.floor(math.log10(p)) if cell.form == "scientific" else 0)
    rounded = direction * math.ceil(round(direction * p * 10.0 ** min(places, 300), 6)) / 10.0 ** min(places, 300)
    return findings.style.p(rounded, alpha=findings.alpha).text


def _notes(findings: Findings) -> tuple[str, ...]:
    formulas = "; ".join(f"{ABOUT[correction].name}, {ABOUT[correction].threshold}" for correction in findings.shown)
    notes = [
        f"Significant means an adjusted p-value of at most α = {alpha_text(findings)}. "
        f"Thresholds for the p-value of rank k among N = {findings.style.people(findings.tests)} tests: {formulas}."
    ]
    if {"bh", "by", "hochberg"} & set(findings.shown):
        notes.append("In a step-up method, every p-value up to the last one that meets its threshold is significant.")
    if "holm" in findings.shown:
        notes.append("Holm's method stops at the first p-value that misses its threshold.")
    if findings.ranked.bounded:
        notes.append(
            "A p-value given as a bound is ranked at the highest it can be, and adjusted values that depend on it "
            "show as a bound or a range."
        )
    return tuple(notes)
