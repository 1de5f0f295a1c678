"""From a file or pasted text to the current analysis's data."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from clinicalc.analyses.registry import analysis
from clinicalc.data.dataset import Dataset
from clinicalc.data.reading import read_file, read_text
from clinicalc.gui.models.binder import Binder
from clinicalc.gui.models.study import StudyModel
from clinicalc.gui.tasks import run_task


def use_data(model: StudyModel, data: Dataset) -> None:
    """Gives the data to the current analysis, or to a new ROC analysis if this one takes none."""
    if analysis(model.entry.kind).file == "none":
        model.add("roc", analysis("roc").inputs().with_data(data))
    else:
        model.set_inputs(model.entry.inputs.with_data(data), "choice of data")


def open_data(parent: QWidget, model: StudyModel, path: Path) -> None:
    use_data(model, run_task(parent, "Reading the file…", lambda progress: read_file(path, progress=progress)).dataset)


def paste_data(parent: QWidget, binder: Binder, text: str) -> None:
    if analysis(binder.kind).file != "none":
        use_data(binder.model, read_text(text).dataset)
