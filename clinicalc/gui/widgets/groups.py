"""Chooses a column of two groups, and which of them is positive."""

from typing import Any

from PySide6.QtWidgets import QWidget

from clinicalc.data.columns import obvious_positive
from clinicalc.gui.models.binder import Binder
from clinicalc.gui.widgets.basics import captioned, row
from clinicalc.gui.widgets.fields import ColumnChoice, LevelChoice


class _Column(ColumnChoice):
    def choose(self, value: Any) -> None:
        if value != self.value():  # the old column's level means nothing in the new one
            changes = {self.path: value, f"{self.path}_positive": ""}
            self.binder.update(changes, f"change of {self.accessibleName().lower()}")


class _Positive(LevelChoice):
    def value(self) -> Any:
        levels = [level for level, _ in self._shown]
        return super().value() or (obvious_positive(levels) if self.binder.get(self._column_path) else "")


class GroupsChoice(QWidget):
    """For the inputs `path` and "`path`_positive". An obvious level shows without being chosen."""

    def __init__(self, binder: Binder, path: str, name: str, level_caption: str = "Positive is") -> None:
        super().__init__()
        self.column = _Column(binder, path, name)
        self.level = _Positive(binder, f"{path}_positive", f"Positive level of the {name.lower()}", path, lambda _: "")
        self.setLayout(row((captioned(name, self.column), 3), (captioned(level_caption, self.level), 2)))
