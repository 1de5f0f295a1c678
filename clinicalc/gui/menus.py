"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from clinicalc.gui.theme import Choice, apply_theme, theme

if TYPE_CHECKING:
    from clinicalc.gui.window import Window

_KEY = QKeySequence.StandardKey
_THEMES: dict[Choice, str] = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


def _add(menu: QMenu, text: str, action: Callable[[], object], keys: str | QKeySequence.StandardKey = "") -> QAction:
    item = menu.addAction(text)
    item.setShortcut(QKeySequence(keys))
    item.triggered.connect(lambda: action())
    return item


def build_menus(window: Window) -> list[QAction]:
    """Returns the commands that need the current analysis's whole result."""
    bar, documents, sidebar = window.menuBar(), window.documents, window.sidebar

    menu = bar.addMenu("&File")
    _add(menu, "&New study", documents.new, _KEY.New)
    _add(menu, "&Open a study or data…", window.choose_and_open, _KEY.Open)
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(documents.fill_recent, recent))
    _add(menu, "&Save", documents.save, _KEY.Save)
    _add(menu, "Save &as…", documents.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    needy = [_add(menu, "&Export this analysis…", window.export, "Ctrl+E")]
    _add(menu, "Export the &whole study…", partial(window.export, whole=True), "Ctrl+Shift+E")
    needy.append(_add(menu, "&Print this analysis…", window.print_out, _KEY.Print))
    _add(menu, "Prin&t the whole study…", partial(window.print_out, whole=True), "Ctrl+Shift+P")
    handout = _add(menu, "Print &for a patient…", window.print_handout)
    menu.aboutToShow.connect(lambda: handout.setEnabled(window.page.handout() is not None))
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q")

    menu = bar.addMenu("&Edit")
    undo, redo = window.model.undo_stack.createUndoAction(window), window.model.undo_stack.createRedoAction(window)
    undo.setShortcuts(_KEY.Undo)
    redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
    menu.addActions([undo, redo])
    menu.addSeparator()
    _add(menu, "&Copy the main table", window.copy_main_table, "Ctrl+Shift+C")
    _add(menu, "Pas&te", window.paste, _KEY.Paste)
    menu.addSeparator()
    menu.addMenu(sidebar.add_menu)
    menu.addActions(sidebar.list.actions())
    menu.addSeparator()
    menu.addMenu(window.settings.choices)

    menu = bar.addMenu("&View")
    _add(menu, "&Next analysis", partial(sidebar.step, 1), "Ctrl+PgDown")
    _add(menu, "&Previous analysis", partial(sidebar.step, -1), "Ctrl+PgUp")
    themes, group = menu.addMenu("&Theme"), QActionGroup(window)
    for choice, text in _THEMES.items():
        item = group.addAction(_add(themes, text, partial(_choose_theme, choice)))
        item.setCheckable(True)
        item.setChecked(choice == theme.choice)

    menu = bar.addMenu("&Help")
    _add(menu, "&Guide", partial(window.show_help, "guide.md"), "F1")
    _add(menu, "M&ethods and formulas", partial(window.show_help, "methods/README.md"))
    _add(menu, "&About clinicalc", window.show_about)
    return needy


def _choose_theme(choice: Choice) -> None:
    QSettings().setValue("theme", choice)
    apply_theme(choice)
