"""A report's table as a Qt model."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from clinicalc.gui.widgets.basics import tip
from clinicalc.report.blocks import Table
from clinicalc.report.layout import Layout, Printed

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.laid_out = Layout(Table("", "", (), ()))
        self._rows: dict[int, list[Printed]] = {}

    def show_table(self, table: Table) -> None:
        """Keeps the scroll position and the current row if the table keeps its shape."""
        new, old = Layout(table), self.laid_out
        same_shape = (len(new), new.titles, new.table.key) == (len(old), old.titles, old.table.key)
        if not same_shape:
            self.beginResetModel()
        self.laid_out, self._rows = new, {}
        if not same_shape:
            self.endResetModel()
        elif len(new):
            self.dataChanged.emit(self.index(0, 0), self.index(len(new) - 1, len(new.titles) - 1))

    def row(self, index: int) -> list[Printed]:
        if index not in self._rows:
            if len(self._rows) > 500:
                self._rows.clear()
            self._rows[index] = self.laid_out.row(index)
        return self._rows[index]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.laid_out)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.laid_out.titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.row(index.row())[index.column()].text
        if role == Qt.ItemDataRole.ToolTipRole:
            hint = self.laid_out.table.rows[index.row()].hint
            return tip(hint or self.row(index.row())[index.column()].text) or None
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return self.laid_out.table.rows[index.row()].hint
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.laid_out.titles):
            return None
        title = self.laid_out.titles[section]
        if role == Qt.ItemDataRole.DisplayRole:
            return title.text
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if title.right else Qt.AlignmentFlag.AlignLeft
            return int(side | Qt.AlignmentFlag.AlignBottom) | int(Qt.TextFlag.TextWordWrap)
        return None
