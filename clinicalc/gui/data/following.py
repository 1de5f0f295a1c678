"""How the analyses follow when their data are renamed or replaced."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from clinicalc.analyses.base import Inputs
from clinicalc.data.dataset import Dataset, quoted_list
from clinicalc.errors import InputError
from clinicalc.study.model import Study


def with_renamed_columns(study: Study, old: Dataset, new: Dataset) -> Study:
    """With `new` for `old`, and each analysis pointing at its columns under their new names."""
    for entry in study.entries:
        if entry.inputs.data is old:
            inputs = entry.inputs
            for before, after in zip(old.names, new.names, strict=False):
                inputs = (
                    _following(inputs, before, after) if before not in new.names and after not in old.names else inputs
                )
            study = study.changing(entry.id, inputs=inputs)
    return study.replacing_data(old, new)


def _following(inputs: Inputs, old: str, new: str) -> Inputs:
    # A setting can be spelled like a column by chance, so each change has to show in the columns used.
    for changed in _with_one_changed(inputs, old, new):
        if changed.columns_used().count(new) > inputs.columns_used().count(new):
            return _following(changed, old, new)
    return inputs


def _with_one_changed(value: Any, old: str, new: str) -> Iterator[Any]:
    if isinstance(value, Struct):
        for field, part in asdict(value).items():
            yield from (replace(value, **{field: changed}) for changed in _with_one_changed(part, old, new))
    elif isinstance(value, tuple):
        for at, part in enumerate(value):
            yield from ((*value[:at], changed, *value[at + 1 :]) for changed in _with_one_changed(part, old, new))
    elif value == old:
        yield new


def lost_by_replacing(study: Study, old: Dataset, new: Dataset) -> list[str]:
    """What the user should know before `new` takes the place of `old`."""
    used = [name for entry in study.entries if entry.inputs.data is old for name in entry.inputs.columns_used()]
    typed = [column.name for column in old.columns if column.typed and _lacks(new, column.name)]
    needed = [name for name in dict.fromkeys(used) if name and name not in typed and _lacks(new, name)]
    cautions = {
        f"The analyses use {quoted_list(needed)}, which this file lacks. You must choose other columns.": needed,
        f"Columns made in clinicalc are not carried over, since the rows may differ: {quoted_list(typed)}.": typed,
    }
    return [caution for caution, names in cautions.items() if names]


def _lacks(data: Dataset, name: str) -> bool:
    try:
        data.column(name)
    except InputError:
        return True
    return False
