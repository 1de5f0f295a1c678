import gc

import pytest
from PySide6.QtCore import QEvent, QLocale, QSettings, QTimer

from clinicalc.gui import recovery
from clinicalc.gui.app import prepare
from clinicalc.gui.window import Window
from tests.gui.driving import settle


@pytest.fixture(scope="session")
def app(qapp, tmp_path_factory):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path_factory.mktemp("settings")))
    QLocale.setDefault(QLocale("en_GB"))
    prepare(qapp)
    yield qapp
    qapp.clipboard().clear()  # the off-screen platform would free it after Python has ended


@pytest.fixture
def open_window(app, qtbot, tmp_path, monkeypatch):
    """Opens windows as the app does, with settings and recovery files of their own."""
    monkeypatch.setattr(recovery, "recovery_folder", lambda: tmp_path / "recovery")
    QSettings().clear()
    windows = []

    def start():
        window = Window()
        windows.append(window)
        window.resize(1366, 740)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        settle(window)
        return window

    yield start
    for timer in app.findChildren(QTimer, "answering"):
        timer.stop()
    for window in windows:
        window.model.undo_stack.setClean()
        window.close()
        window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)


@pytest.fixture
def window(open_window):
    return open_window()
