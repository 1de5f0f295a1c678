"""The Data drop-down that every page uses."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QPushButton

from clinicalc.gui.data.importing import open_data, paste_data
from clinicalc.gui.models.binder import Binder
from clinicalc.gui.widgets.basics import literal, looking


class DataChoice(QPushButton):
    """`typed_columns` name the columns of the empty grid that "Type…" opens."""

    def __init__(self, binder: Binder, typed_columns: tuple[str, ...] = ()) -> None:
        super().__init__()
        looking(self, "menu").setAccessibleName("Data")
        self._binder = binder
        menu = QMenu(self)
        menu.addAction("Open…", self._open)
        menu.addAction("Paste", lambda: paste_data(self, binder, QApplication.clipboard().text()))
        self.setMenu(menu)
        binder.on_inputs(self._show_inputs)

    def _show_inputs(self, inputs: Any) -> None:
        data = inputs.data
        self.setText(literal(f"{data.name} · {data.rows} rows") if data else "Open, paste or type…")

    def _open(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Open data")[0]:
            open_data(self, self._binder.model, Path(name))
