"""Fills one of a comparison's two typed tables from a pasted block, whichever way round its labels say that it is."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from clinicalc.analyses.accuracy.pasting import pasted_counts, positive_first
from clinicalc.analyses.accuracy.result import CELLS, AccuracyInputs
from clinicalc.analyses.compare.sources import CompareInputs
from clinicalc.data.blocks import read_count_block
from clinicalc.data.dataset import fold


def pasted_half(inputs: CompareInputs, half: int, text: str) -> CompareInputs:
    """`half` is 0 for the first table and 1 for the second."""
    block = read_count_block(text, 2, 2)
    if inputs.source == "separate":
        table = pasted_counts(AccuracyInputs(), text)
        cells = [getattr(table, cell) for cell in CELLS]
    else:
        rows, columns = ([fold(label) for label in labels] for labels in (block.row_labels, block.column_labels))
        cells = [block.cells[line][at] for line in positive_first(rows, 2) for at in positive_first(columns, 2)]
        first, second = map(fold, inputs.typed_names)
        if _named(rows, second) + _named(columns, first) > _named(rows, first) + _named(columns, second):
            cells[1], cells[2] = cells[2], cells[1]
    counts: list[Any] = list(getattr(inputs, inputs.source))
    counts[4 * half : 4 * half + 4] = cells
    return replace(inputs, **{inputs.source: tuple(counts)})


def _named(labels: Sequence[str], test: str) -> bool:
    return any(f" {test} " in f" {label.rstrip('+-−')} " for label in labels)
