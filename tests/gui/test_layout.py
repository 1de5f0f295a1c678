"""The window on the screens that wards have. Sizes are what is left of a screen after its scaling."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QDialogButtonBox, QToolButton

from clinicalc.analyses.registry import KINDS, analysis
from clinicalc.gui.help import Manual
from clinicalc.gui.widgets.results import ResultCard
from tests.gui.driving import click, pick, press, settle, type_keys

SMALL = (910, 490)  # 1366×768 at 150%


def show(window, kind, size):
    window.resize(*size)
    window.model.add(kind, analysis(kind).example())
    for _ in range(4):
        settle(window)
    return window.page


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_cut_off_at_the_side(window, kind):
    for size in ((1366, 740), (1280, 690), (960, 520), SMALL):
        page = show(window, kind, size)
        areas = [area for area in (page, *page.findChildren(QAbstractScrollArea)) if area.isVisible()]
        assert [area for area in areas if area.horizontalScrollBar().isVisible()] == [], size
        for card in (card for card in page.findChildren(ResultCard) if card.isVisible()):
            assert card.mapTo(window, card.rect().topRight()).x() < size[0] - 10, size
            assert not any(arrow.isVisible() for arrow in card.tabs.findChildren(QToolButton)), size


def test_a_small_window_keeps_the_answer_beside_the_counts(window):
    grid = show(window, "accuracy", SMALL).tables.table.grid
    assert grid.visibleRegion().boundingRect() == grid.rect()


def test_a_small_window_shows_the_analyses_when_they_are_wanted(window):
    show(window, "accuracy", SMALL)
    assert not window.sidebar.isVisible()
    click(window, window.sidebar_button)
    assert window.sidebar.isVisible()
    click(window, window.sidebar_button)
    press(window, "F2")
    type_keys(window, "Women")
    assert window.model.entry.name == "Women"


def test_a_shortened_choice_shows_in_full_under_the_mouse(window):
    pick(window, window.page.design, "Comparison with an imperfect test")
    QTest.mouseMove(window.windowHandle(), window.page.design.mapTo(window, window.page.design.rect().center()))
    assert "Comparison with an imperfect test" in window.page.design.toolTip()


def test_the_guides_pictures_fit_its_window(window):
    press(window, "F1")
    browser = window.findChild(Manual).browser
    assert "\N{OBJECT REPLACEMENT CHARACTER}" in browser.document().toRawText()
    assert browser.document().size().width() <= browser.viewport().width()


def test_dialog_buttons_have_no_pictures(window):
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, window)
    box.show()
    assert box.buttons()[0].icon().isNull()
