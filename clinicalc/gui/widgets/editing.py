"""Editing in lists and tables."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from clinicalc.gui.models.study import StudyModel
from clinicalc.gui.models.table import Index


class LiveDelegate(QStyledItemDelegate):
    """Writes each keystroke to the model, so that results and recovery follow a half-typed cell.

    The model's `setData` passes a `run` to its edit and must not reset itself. Escape puts the old text back.
    """

    def __init__(self, study: StudyModel, parent: QObject) -> None:
        super().__init__(parent)
        self.closeEditor.connect(lambda *_: study.end_run())

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, maxLength=2000)
        editor.textEdited.connect(lambda: self.commitData.emit(editor))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.property("before") is None:
            editor.setText(str(index.data(Qt.ItemDataRole.EditRole) or ""))
            editor.setProperty("before", editor.text())

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if escape and event.type() == QEvent.Type.KeyPress and isinstance(editor, QLineEdit):
            editor.setText(editor.property("before") or "")
            self.commitData.emit(editor)
        return super().eventFilter(editor, event)
