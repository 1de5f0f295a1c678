"""Edits to the list of p-values. Each gives new inputs."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from clinicalc.analyses.pvalues.inputs import LABEL, P_VALUE, PValueInputs, typed_list
from clinicalc.data.dataset import Column, find_name, unused_name
from clinicalc.errors import InputError


def cell_text(inputs: PValueInputs, row: int, name: str) -> str:
    data = inputs.data
    try:
        return data.column(name).text(row) if data is not None and name and row < data.rows else ""
    except InputError:
        return ""  # the column is gone, as the page says beside its choice


def written(inputs: PValueInputs, row: int, labels: Sequence[str] = (), values: Sequence[str] = ()) -> PValueInputs:
    """With labels, p-values or both put in from `row` down. A column that is lacking is added."""
    data, names = inputs.data or typed_list(), {}
    for field, title, cells in (("labels", LABEL, labels), ("column", P_VALUE, values)):
        if cells:
            try:
                place = find_name(getattr(inputs, field), data.names)
            except InputError:
                place, data = len(data.names), data.with_column(Column.of_texts(unused_name(title, data.names), ()))
            names[field] = data.names[place]
            data = data.with_cells(row, place, [(cell,) for cell in cells])
    return replace(inputs, data=data, **names)


def is_empty(inputs: PValueInputs, row: int) -> bool:
    return inputs.data is not None and row < inputs.data.rows and not any(c.text(row) for c in inputs.data.columns)


def without(inputs: PValueInputs, rows: Iterable[int]) -> PValueInputs:
    data = inputs.data and inputs.data.without_rows(rows)
    return replace(inputs, data=data) if data and data.rows else emptied(inputs)


def emptied(inputs: PValueInputs) -> PValueInputs:
    return replace(inputs, data=None, column=P_VALUE, labels=LABEL)
