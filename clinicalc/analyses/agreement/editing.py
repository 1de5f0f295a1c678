"""Edits to a typed table of counts. Each gives new inputs."""

from collections.abc import Sequence

from msgspec.structs import replace

from clinicalc.analyses.agreement.crosstab import category_key
from clinicalc.analyses.agreement.inputs import AgreementInputs, split_names
from clinicalc.data.blocks import read_count_block, split_block
from clinicalc.errors import InputError

MOST_TYPED = 12  # categories; more do not fit on a screen


def resized(inputs: AgreementInputs, size: int) -> AgreementInputs:
    counts = tuple((*row, *[""] * size)[:size] for row in (*inputs.counts, *[()] * size)[:size])
    names = split_names(inputs.categories)
    shorter = size < len(inputs.counts) == len(names)
    return replace(inputs, categories=_joined(names[:size]) if shorter else inputs.categories, counts=counts)


def _joined(names: Sequence[str]) -> str:
    return ("; " if any("," in name for name in names) else ", ").join(name.replace(";", " ") for name in names)


def is_list_of_cases(text: str) -> bool:
    """Whether pasted text is far longer than wide, as a square table with its titles and totals is not."""
    rows = [row for row in split_block(text[:10_000]) if any(row)]
    width = max(map(len, rows), default=0)
    return width > 1 and len(rows) > width + 4


def pasted_table(inputs: AgreementInputs, text: str) -> AgreementInputs:
    """Where rows and columns share labels, those decide which counts are agreements."""
    block = read_count_block(text)
    labels, counts = block.row_labels or block.column_labels, block.cells
    rows, columns = ([category_key(label) for label in side] for side in (block.row_labels, block.column_labels))
    if set(rows) & set(columns) and len(set(rows)) == len(rows) and len(set(columns)) == len(columns):
        # Programs leave out a category that one rater never used, so the fuller side gives the order.
        sides = sorted((block.row_labels, block.column_labels), key=len, reverse=True)
        spelt = {category_key(label): label for side in sides for label in side}
        if len(spelt) > len(sides[0]):
            raise InputError("The pasted rows and columns name different categories. Give both the same names.")
        cells = {
            (row, column): count
            for row, line in zip(rows, counts, strict=True)
            for column, count in zip(columns, line, strict=True)
        }
        labels = tuple(spelt.values())
        counts = tuple(tuple(cells.get((row, column), "0") for column in spelt) for row in spelt)
    height, width = len(counts), len(counts[0])
    if height != width or not 2 <= height <= MOST_TYPED:
        raise InputError(
            f"The pasted block has {height} × {width} counts, but the table must be square, with 2 to {MOST_TYPED} "
            "categories. For one row per case, choose “From two columns…”."
        )
    named = len({category_key(label) for label in labels if label}) == height
    names = _joined(labels) if named else inputs.categories if len(split_names(inputs.categories)) == height else ""
    return replace(inputs, source="table", categories=names, counts=counts)
