"""New, Open, Save and recent files."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from clinicalc.analyses.registry import KINDS
from clinicalc.errors import InputError
from clinicalc.gui.models.study import StudyModel
from clinicalc.gui.settings import local_settings
from clinicalc.gui.tasks import run_task
from clinicalc.gui.widgets.basics import ask, literal, tell
from clinicalc.progress import Cancelled
from clinicalc.study.model import SUFFIX, Study

_FOLDER = "folder"
_MOST_RECENT = 8
Stamp = tuple[int, int] | None  # a file's size and time of last change


def new_study() -> Study:
    return Study(settings=local_settings()).adding(KINDS[0])


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def last_folder() -> str:
    """Where every file dialog starts."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(QSettings().value(_FOLDER, documents))


def remember_folder(file: Path) -> None:
    QSettings().setValue(_FOLDER, str(file.absolute().parent))


def recent_files() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


class Documents(QObject):
    def __init__(self, window: QWidget, model: StudyModel) -> None:
        super().__init__(window)
        self._window, self._model = window, model
        self.stamp: Stamp = None  # of the file as it was opened or last saved

    def may_close(self) -> bool:
        """Offers to save first, if there is anything to lose."""
        if self._model.undo_stack.isClean():
            return True
        headline = f"Save the changes to “{self._model.title}”?"
        answer = ask(self._window, headline, "They will be lost otherwise.", "Save", "Don't save", "Cancel")
        return self.save() if answer == "Save" else answer != "Cancel"

    def new(self) -> None:
        if self.may_close():
            self.stamp = None
            self._model.load(new_study(), None)

    def choose_file(self) -> Path | None:
        from clinicalc.data.reading import SUFFIXES

        data = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        kinds = f"Studies and data (*{SUFFIX} {data});;clinicalc studies (*{SUFFIX});;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a study or data", last_folder(), kinds)
        return Path(name) if name else None

    def open(self, path: Path) -> None:
        path = path.absolute()
        stamp, study = stamp_of(path), self.read(path)
        if study is None or not self.may_close():
            return
        if stamp_of(path) != stamp:  # the open study has just been saved to this very file
            self.open(path)
            return
        self.stamp = stamp
        self._model.load(study, path)
        _remember(path)

    def read(self, path: Path) -> Study | None:
        from clinicalc.study.file import open_study

        try:
            return run_task(self._window, "Opening the study…", partial(open_study, path))
        except InputError as error:
            tell(self._window, "The study could not be opened.", str(error))
        except Cancelled:
            pass
        return None

    def save(self) -> bool:
        path = self._model.path
        if path is None:
            return self.save_as()
        if stamp_of(path) not in (None, self.stamp):
            text = "Another window or person has saved it since you opened it. Replacing it would lose their changes."
            answer = ask(self._window, f"“{path.name}” has changed.", text, "Save as…", "Replace it", "Cancel")
            if answer != "Replace it":
                return answer != "Cancel" and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        from clinicalc.gui.output.dialogs import ask_path

        try:
            return self._write(ask_path(self._window, "Save the study", self._model.title, {SUFFIX: "clinicalc study"}))
        except Cancelled:
            return False

    def _write(self, path: Path) -> bool:
        from clinicalc.study.file import save_study

        try:
            run_task(self._window, "Saving the study…", partial(save_study, self._model.study, path))
        except InputError as error:
            tell(self._window, "The study was not saved.", f"{error} Your work is still open.")
            return False
        except Cancelled:
            return False
        self.stamp = stamp_of(path)
        self._model.saved_as(path)
        _remember(path)
        return True

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(literal(f"{path.stem}  ({path.parent})"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent studies").setEnabled(False)


def _remember(path: Path) -> None:
    remember_folder(path)
    paths = list(dict.fromkeys([path, *recent_files()]))[:_MOST_RECENT]
    QSettings().setValue("recent", "\n".join(map(str, paths)))
