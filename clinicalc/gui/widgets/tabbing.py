"""The Tab key follows the layout, however late a widget was made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QPushButton, QScrollArea, QWidget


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
        _enter(target, Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)


def next_entry(field: QWidget) -> None:
    """For Enter, which passes over links and buttons: a second Enter would press them."""
    stops = list(tab_stops(field.window()))
    later = stops[stops.index(field) + 1 :] if field in stops else []
    if target := next((stop for stop in later if not isinstance(stop, QPushButton)), None):
        _enter(target, Qt.FocusReason.TabFocusReason)


def _enter(target: QWidget, reason: Qt.FocusReason) -> None:
    target.setFocus(reason)
    outer = target.parentWidget()
    while outer:
        if isinstance(outer, QScrollArea):
            outer.ensureWidgetVisible(target)
        outer = outer.parentWidget()
