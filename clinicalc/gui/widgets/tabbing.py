"""The Tab key follows the layout, however late a widget was made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.isHidden() or not widget.isEnabled():
        return
    if isinstance(widget, QScrollArea) and (content := widget.widget()):
        yield from tab_stops(content)
    elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    elif layout := widget.layout():
        yield from _within(layout)


def _within(layout: QLayout) -> Iterator[QWidget]:
    for index in range(layout.count()):
        item = layout.itemAt(index)
        if item and (widget := item.widget()):
            yield from tab_stops(widget)
        elif item and (inner := item.layout()):
            yield from _within(inner)


def move_focus(root: QWidget, forward: bool) -> None:
    stops, focused = list(tab_stops(root)), root.window().focusWidget()
    here = (at for at, stop in enumerate(stops) if focused and (stop is focused or stop.isAncestorOf(focused)))
    if stops:
        target = stops[(next(here, -1 if forward else 0) + (1 if forward else -1)) % len(stops)]
        target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
