"""The figure of a marker's values in the two groups."""

import math
from typing import NamedTuple

import numpy as np

from clinicalc.analyses.roc.findings import RocFindings
from clinicalc.analyses.roc.series import Series
from clinicalc.analyses.roc.words import whose
from clinicalc.report.axes import log_axis, number_axis
from clinicalc.report.figures import Axis, Band, Colour, Figure, Label, Line, Mark, Points
from clinicalc.report.style import Style
from clinicalc.stats.roc.curve import Floats

_OWN_BARS = 30  # up to so many evenly spaced values each get a bar
_SKEWED = 8  # the top of the range is this many times further from the median than the bottom is
_LARGEST = 1e150


class Histogram(NamedTuple):
    x: Axis
    y: Axis
    logarithmic: bool
    marks: tuple[Mark, ...]

    def place_of(self, value: float) -> float:
        place = (math.log10(value) if value > 0 else -math.inf) if self.logarithmic else value
        return min(max(place, self.x.low), self.x.high)

    def value_at(self, place: float) -> float:
        place = min(max(place, self.x.low), self.x.high)
        return 10**place if self.logarithmic else place


def histogram(found: RocFindings) -> Histogram:
    series, labels = found.active.series, found.inputs.scenario.column_labels
    return found.remember(("histogram", series, labels), lambda: _histogram(series, labels, found.style))


def _histogram(series: Series, labels: tuple[str, str], style: Style) -> Histogram:
    curve = series.curve
    rising = slice(None, None, 1 if curve.lower else -1)
    values = np.clip(curve.values[rising], -_LARGEST, _LARGEST)
    groups = np.diff(curve.tp)[rising], np.diff(curve.fp)[rising]
    middle = values[np.searchsorted(np.cumsum(groups[0] + groups[1]), (curve.cases + curve.controls) / 2)]
    x, edges, logarithmic = _bins(series, values, float(middle), style)
    # The nudge keeps a value such as 0.3 in the bar that starts at it.
    places = (np.log10(values) if logarithmic else values) + 1e-9 * (edges[1] - edges[0])
    bars = np.clip(np.searchsorted(edges, places, "right") - 1, 0, len(edges) - 2)
    shares = [np.bincount(bars, counts, len(edges) - 1) / counts.sum() for counts in groups]
    top = max(float(each.max()) for each in shares)
    y = number_axis("Share of each group", -top, top, style, percent=True, grid=True)
    y = Axis(y.low, y.high, y.label, tuple((place, text.lstrip("−")) for place, text in y.ticks), grid=True)
    marks: list[Mark] = []
    looks: tuple[tuple[int, Colour, str], ...] = ((1, "orange", "above"), (-1, "blue", "below"))
    for share, label, (side, colour, where) in zip(shares, labels, looks, strict=True):
        across, heights = np.repeat(edges, 2), side * np.concatenate([[0], np.repeat(share, 2), [0]])
        marks.append(Band(across, np.zeros(len(across)), heights, colour))
        marks.append(Line(across, heights, colour, width=1.5, legend=f"{label} ({where})"))
    return Histogram(x, y, logarithmic, tuple(marks))


def _bins(series: Series, values: Floats, middle: float, style: Style) -> tuple[Axis, Floats, bool]:
    """The axis, the bars' edges on it, and whether it is logarithmic."""
    low, high = float(values[0]), float(values[-1])
    if len(values) <= _OWN_BARS:
        step = float(np.diff(values).min()) if len(values) > 1 else max(abs(low), 1)
        if high - low <= _OWN_BARS * step and step > 1e-12 * abs(high):
            edges = low + step * (np.arange(round((high - low) / step) + 2) - 0.5)
            named = values.tolist()[:: 1 + len(values) // 12]
            ticks = tuple((value, series.spelled(value, style)) for value in named)
            return Axis(float(edges[0]), float(edges[-1]), series.name, ticks), edges, False
    logarithmic = low > 0 and high > 30 * low and high - middle > _SKEWED * (middle - low)
    name = f"{series.name} (logarithmic scale)" if logarithmic else series.name
    axis = (log_axis if logarithmic else number_axis)(name, low, high, style)
    spans = round(axis.high - axis.low) if logarithmic else len(axis.ticks) - 1
    per_span = 5 if series.curve.cases + series.curve.controls < 2000 else 10
    return axis, np.linspace(axis.low, axis.high, min(spans * per_span, 100) + 1), logarithmic


def distributions_figure(found: RocFindings) -> Figure:
    marker, bars = found.active, histogram(found)
    marks = list(bars.marks)
    caption = f"Values of {marker.series.name}{whose(found)}, with and without {found.inputs.scenario.the_condition}."
    if marker.choice:
        x, y = bars.place_of(marker.choice.cutoff.value), bars.y
        label = Label(x, y.high, marker.label(found.style), side="below-right", pill=True)
        marks += [
            Line((x, x), (y.low, y.high), "ink", "dashed", 1.5),
            Points((x,), (0,), "ink", 15, hollow=True),
            label,
        ]
        caption += " The dashed line marks the cut-off."
    return Figure("distributions", "Distributions", caption, bars.x, bars.y, tuple(marks))
