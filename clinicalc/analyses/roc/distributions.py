"""The figure of a marker's values in the two groups."""

import math
from typing import NamedTuple

import numpy as np

from clinicalc.analyses.roc.figures import handle
from clinicalc.analyses.roc.findings import RocFindings
from clinicalc.analyses.roc.series import Cutoff, Series
from clinicalc.analyses.roc.words import whose
from clinicalc.report.axes import log_axis, number_axis
from clinicalc.report.figures import Axis, Band, Colour, Figure, Line, Mark
from clinicalc.report.style import Style
from clinicalc.stats.arrays import Floats

_OWN_BARS = 30  # up to so many evenly spaced values each get a bar
_SKEWED = 8  # the top of the range is this many times further from the median than the bottom is
_LARGEST = 1e150


class Scale(NamedTuple):
    """The axis of values, and the bars on it."""

    x: Axis
    edges: Floats
    logarithmic: bool = False
    own_bars: bool = False  # each value has one

    def place_of(self, series: Series, cutoff: Cutoff) -> float:
        place = cutoff.value
        if self.own_bars:  # between the bars, so that each lies wholly on its side
            edge = series.cutoff_at(series.point_of(cutoff))
            place = edge.value + (self.edges[1] - self.edges[0]) * (0.5 if series.curve.lower != edge.strict else -0.5)
        elif self.logarithmic:
            place = math.log10(place) if place > 0 else -math.inf
        return min(max(place, self.x.low), self.x.high)

    def value_at(self, place: float) -> float:
        place = min(max(place, self.x.low), self.x.high)
        return 10**place if self.logarithmic else place


class Histogram(NamedTuple):
    scale: Scale
    y: Axis
    marks: tuple[Mark, ...]


def histogram(found: RocFindings) -> Histogram:
    series, labels = found.active.series, found.inputs.scenario.column_labels
    return found.remember(("histogram", series, labels), lambda: _histogram(series, labels, found.style))


def _histogram(series: Series, labels: tuple[str, str], style: Style) -> Histogram:
    curve = series.curve
    rising = slice(None, None, 1 if curve.lower else -1)
    values = np.clip(curve.values[rising], -_LARGEST, _LARGEST)
    groups = np.diff(curve.tp)[rising], np.diff(curve.fp)[rising]
    middle = values[np.searchsorted(np.cumsum(groups[0] + groups[1]), (curve.cases + curve.controls) / 2)]
    scale = _scale(series, values, float(middle), style)
    edges = scale.edges
    # The nudge keeps a value such as 0.3 in the bar that starts at it.
    places = (np.log10(values) if scale.logarithmic else values) + 1e-9 * (edges[1] - edges[0])
    bars = np.clip(np.searchsorted(edges, places, "right") - 1, 0, len(edges) - 2)
    shares = [np.bincount(bars, counts, len(edges) - 1) / counts.sum() for counts in groups]
    top = max(float(each.max()) for each in shares)
    half = number_axis("Share of each group", 0, min(top * 1.1, 1), style, percent=True)
    ticks = sorted({(side * place, text) for place, text in half.ticks for side in (1, -1)})
    y = Axis(-half.high, half.high, half.label, tuple(ticks), grid=True)
    marks: list[Mark] = []
    looks: tuple[tuple[int, Colour, str], ...] = ((1, "orange", "above"), (-1, "blue", "below"))
    for share, label, (side, colour, where) in zip(shares, labels, looks, strict=True):
        across, heights = np.repeat(edges, 2), side * np.concatenate([[0], np.repeat(share, 2), [0]])
        marks.append(Band(across, np.zeros(len(across)), heights, colour))
        marks.append(Line(across, heights, colour, width=1.5, legend=f"{label} ({where})"))
    return Histogram(scale, y, tuple(marks))


def _scale(series: Series, values: Floats, middle: float, style: Style) -> Scale:
    low, high = float(values[0]), float(values[-1])
    if len(values) <= _OWN_BARS:
        step = float(np.diff(values).min()) if len(values) > 1 else max(abs(low), 1)
        if high - low <= _OWN_BARS * step and step > 1e-12 * abs(high):
            edges = low + step * (np.arange(round((high - low) / step) + 2) - 0.5)
            ticks = tuple((value, series.spelled(value, style)) for value in values.tolist())
            return Scale(Axis(float(edges[0]), float(edges[-1]), series.name, ticks), edges, own_bars=True)
    logarithmic = low > 0 and high > 30 * low and high - middle > _SKEWED * (middle - low)
    name = f"{series.name} (logarithmic scale)" if logarithmic else series.name
    axis = (log_axis if logarithmic else number_axis)(name, low, high, style)
    spans = round(axis.high - axis.low) if logarithmic else len(axis.ticks) - 1
    per_span = 5 if series.curve.cases + series.curve.controls < 2000 else 10
    return Scale(axis, np.linspace(axis.low, axis.high, min(spans * per_span, 100) + 1), logarithmic)


def distributions_figure(found: RocFindings) -> Figure:
    marker, bars = found.active, histogram(found)
    marks = list(bars.marks)
    caption = f"Values of {marker.series.name}{whose(found)}, with and without {found.inputs.scenario.the_condition}."
    if marker.choice:
        x, y = bars.scale.place_of(marker.series, marker.choice.cutoff), bars.y
        marks += [Line((x, x), (y.low, y.high), "ink", "dashed", 1.5), handle(found, x, 0)]
        caption += " The dashed line marks the cut-off."
    return Figure("distributions", "Distributions", caption, bars.scale.x, bars.y, tuple(marks))
