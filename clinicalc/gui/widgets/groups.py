"""Chooses a column of two groups, and which of them is positive."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from clinicalc.data.columns import Kind, categories, kind_of
from clinicalc.data.dataset import Dataset
from clinicalc.data.groups import obvious_positive
from clinicalc.errors import InputError
from clinicalc.gui.models.binder import Binder
from clinicalc.gui.widgets.basics import captioned, row
from clinicalc.gui.widgets.fields import Choice, ColumnChoice, Options

_MOST_LEVELS = 200
_SORTED_COLUMNS = 100  # with more, finding what each holds would keep the user waiting


def likeliest_first(data: Dataset, kind: Kind) -> list[str]:
    """The data's column names, beginning with those that hold `kind`."""
    if len(data.names) > _SORTED_COLUMNS:
        return list(data.names)
    return sorted(data.names, key=lambda name: kind_of(data, name) != kind)


class GroupsColumn(ColumnChoice):
    """Lists the columns of two groups first. `level_path` is the input that names the positive one."""

    def __init__(self, binder: Binder, path: str, name: str, level_path: str) -> None:
        super().__init__(binder, path, name)
        self._level_path = level_path
        self._order: list[str] = []

    def names(self, data: Dataset) -> Sequence[str]:
        return self._order if set(self._order) == set(data.names) else data.names

    def showPopup(self) -> None:
        if data := self.binder.inputs.data:  # only now, as it reads every column
            self._order = likeliest_first(data, "two groups")
            self._show_inputs(self.binder.inputs)
        super().showPopup()

    def changes(self, value: Any) -> dict[str, object]:
        return {self.path: value, self._level_path: ""}  # the old column's level means nothing in the new one


class LevelChoice(Choice):
    """One of a column's levels. While none is chosen, it shows the one that `obvious` finds among them."""

    def __init__(
        self,
        binder: Binder,
        path: str,
        name: str,
        column_path: str,
        obvious: Callable[[Sequence[str]], str | None] = lambda labels: obvious_positive(labels[:3]),
    ) -> None:
        super().__init__(binder, path, name, self._levels)
        self._column_path, self._obvious = column_path, obvious
        binder.on_outcome(lambda _: self._show_inputs(binder.inputs))

    def value(self) -> Any:
        try:
            return super().value() or ((labels := self._labels()) and self._obvious(labels)) or ""
        except InputError:
            return ""  # the page's notice explains it

    def _show_inputs(self, inputs: Any) -> None:
        # Once there is an outcome, the analysis has read the column, and its levels cost nothing.
        if self.binder.model.outcome:
            super()._show_inputs(inputs)

    def _labels(self) -> Sequence[str]:
        data, name = self.binder.inputs.data, self.binder.get(self._column_path)
        try:
            return categories(data, name).labels if data and name else ()
        except InputError:
            return ()

    def _levels(self, _: Any) -> Options:
        return {each: each for each in (*self._labels()[:_MOST_LEVELS], self.value()) if each}


class GroupsChoice(QWidget):
    """For the inputs `path` and "`path`_positive". An obvious level shows without being chosen."""

    def __init__(self, binder: Binder, path: str, name: str, level_caption: str = "Positive is") -> None:
        super().__init__()
        self.column = GroupsColumn(binder, path, name, f"{path}_positive")
        self.level = LevelChoice(binder, f"{path}_positive", f"Positive level of the {name.lower()}", path)
        self.setLayout(row((captioned(name, self.column), 3), (captioned(level_caption, self.level), 2)))
