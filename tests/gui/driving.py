"""Uses the window as a person does, with real key and mouse events."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox


def settle(window):
    """Waits for the current analysis's outcome, and for the page to show it."""
    for _ in range(6000):
        QApplication.processEvents()
        if window.model.outcome is not None:
            return window.model.outcome
        QTest.qWait(5)
    raise AssertionError("the analysis never finished")


def type_keys(window, text):
    """Types into whatever has the focus. A tab in the text presses Tab."""
    for character in text:
        target = QApplication.focusWidget()
        if character == "\t":
            QTest.keyClick(target, Qt.Key.Key_Tab)
        else:
            QTest.keyClicks(target, character)
    settle(window)


def press(window, keys):
    QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(keys))
    settle(window)


def retype(window, field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    type_keys(window, text)


def click(window, widget):
    assert widget.isVisible()
    assert widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=widget.rect().center())
    settle(window)


def pick(window, drop_down, text):
    """Chooses an item of a drop-down with the arrow keys."""
    drop_down.showPopup()
    index = drop_down.findText(text)
    assert index >= 0, [drop_down.itemText(at) for at in range(drop_down.count())]
    drop_down.view().setCurrentIndex(drop_down.model().index(index, 0))
    QTest.keyClick(drop_down.view(), Qt.Key.Key_Return)
    window.activateWindow()  # with no window manager, the closed list would keep the keyboard
    settle(window)


def shown_rows(card):
    """The table on a result card, from the screen's own model, by each row's first cell."""
    model = card.table.grid.model()
    rows = [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]
    return {cells[0]: cells[1:] for cells in rows}


def answer(*choices):
    """Clicks these buttons in the next message boxes. The returned list gets each box's text."""
    texts, pending = [], list(choices)
    timer = QTimer(QApplication.instance(), interval=10, objectName="answering")

    def look():
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox):
            texts.append(box.text())
            wanted = pending.pop(0)
            if not pending:
                timer.stop()
            buttons = {button.text().replace("&", ""): button for button in box.buttons()}
            QTest.mouseClick(buttons.get(wanted) or box.escapeButton() or box.buttons()[0], Qt.MouseButton.LeftButton)
            assert wanted in buttons, list(buttons)

    timer.timeout.connect(look)
    timer.start()
    return texts
