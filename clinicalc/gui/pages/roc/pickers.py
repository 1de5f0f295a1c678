"""The ROC page's own drop-downs."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidgetAction

from clinicalc.analyses.roc.inputs import Look, Marker, RocInputs, Split
from clinicalc.analyses.roc.options import RULES
from clinicalc.analyses.roc.sample import split_labels
from clinicalc.gui.models.binder import Binder
from clinicalc.gui.widgets.fields import Choice, ColumnChoice, DropDown, fault_in, mark_fault
from clinicalc.gui.widgets.groups import GroupsColumn, LevelChoice, likeliest_first

_ORIGINS = {"hand": "Picked by hand", "specified": "Pre-specified"}


class OutcomeChoice(GroupsColumn):
    def changes(self, value: Any) -> dict[str, object]:
        inputs = self.binder.inputs
        # A split may have been planned since the data were chosen.
        return super().changes(value) | ({} if inputs.outcome else {"split": inputs.with_data(inputs.data).split})


class SplitChoice(ColumnChoice):
    def __init__(self, binder: Binder) -> None:
        super().__init__(binder, "split.column", "Split", none="None")

    def choose(self, value: Any) -> None:
        inputs, result = self.binder.inputs, self.binder.result
        if value == inputs.split.column:
            return
        if not value and result and (labels := result.findings.patients.labels):
            inputs = inputs.having_seen((Look(labels.held_out, "any cut-off, with the split switched off", 0),))
        self.binder.model.set_inputs(replace(inputs, split=Split(value)), "change of split")


def split_levels(binder: Binder) -> tuple[LevelChoice, LevelChoice]:
    def training(labels: Sequence[str]) -> str:
        parts = split_labels(labels, binder.inputs.split)
        return parts.training[0] if len(parts.training) == 1 else ""

    def held_out(labels: Sequence[str]) -> str:
        return split_labels(labels, binder.inputs.split).held_out

    first = LevelChoice(binder, "split.training", "Training part", "split.column", training)
    first.setPlaceholderText("All the others")
    return first, LevelChoice(binder, "split.held_out", "Held-out part", "split.column", held_out)


class ActiveChoice(Choice):
    def __init__(self, binder: Binder) -> None:
        super().__init__(binder, "active", "Marker in focus", lambda i: dict(enumerate(m.column for m in i.analysed)))

    def value(self) -> Any:
        return self.binder.inputs.active_index


def turn(binder: Binder, index: int, direction: str) -> None:
    """Puts the marker in focus. A cut-off picked on one curve means nothing on the flipped one, so it is dropped."""
    marker, inputs = binder.inputs.analysed[index], replace(binder.inputs, active=index)
    forgotten = {"origin": "rule", "cutoff": ""} if marker.origin == "hand" and direction != marker.direction else {}
    binder.model.set_inputs(inputs.with_marker(index, direction=direction, **forgotten), "change of direction")


class DirectionChoice(Choice):
    """Shows the direction of the marker in focus, and offers both for every marker."""

    def __init__(self, binder: Binder) -> None:
        def options(inputs: RocInputs) -> dict[tuple[int, str], str]:
            names = [marker.column if len(inputs.analysed) > 1 else "values" for marker in inputs.analysed]
            return {(at, side): f"{side} {name}" for at, name in enumerate(names) for side in ("higher", "lower")}

        super().__init__(binder, "direction", "Disease has", options, "higher values")

    def value(self) -> Any:
        return self.binder.inputs.active_index, self.binder.inputs.active_marker.direction

    def choose(self, value: Any) -> None:
        turn(self.binder, *value)


class RuleChoice(Choice):
    """The rule serves every marker, but for those whose cut-off was picked by hand or pre-specified."""

    cutoff_wanted = Signal()

    def __init__(self, binder: Binder) -> None:
        rules: dict[str, str] = {**{str(kind): words for kind, words in RULES.items()}, **_ORIGINS}
        super().__init__(
            binder, "rule", "Cut-off rule", lambda inputs: rules if inputs.analysed else {}, RULES["youden"]
        )

    def value(self) -> Any:
        origin = self.binder.inputs.active_marker.origin
        return self.binder.inputs.rule if origin == "rule" else origin

    def choose(self, value: Any) -> None:
        inputs, result = self.binder.inputs, self.binder.result
        cutoff = inputs.active_marker.cutoff
        if value not in _ORIGINS:
            inputs = replace(inputs, rule=value).with_marker(inputs.active_index, origin="rule", cutoff="")
        else:
            # A rule's cut-off came from these data, so it is never offered as a pre-specified one.
            if value == "hand" and not cutoff and result:
                cutoff = result.findings.entry
            inputs = inputs.with_marker(inputs.active_index, origin=value, cutoff=cutoff)
        self.binder.model.set_inputs(inputs, "change of cut-off rule")
        if value in _ORIGINS and not cutoff:
            self.cutoff_wanted.emit()


class _Ticks(QListWidget):
    """A click anywhere on a line ticks it, as does the space bar. Enter closes the list."""

    toggled = Signal(str)

    def __init__(self, menu: QMenu) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self._menu = menu
        self.setAccessibleName("Markers")
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setSpacing(2)
        self.itemPressed.connect(lambda item: self.toggled.emit(item.text()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Space and self.currentItem():
                self.toggled.emit(self.currentItem().text())
                return True
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab):
                self._menu.close()
                return True
        return super().event(event)


class MarkersChoice(DropDown):
    """Any number of the data's columns."""

    def __init__(self, binder: Binder) -> None:
        super().__init__("Markers")
        self._binder = binder
        self.setPlaceholderText("Choose…")
        self.menu = QMenu(self)
        self.ticks = _Ticks(self.menu)
        self.ticks.toggled.connect(self._toggle)
        holder = QWidgetAction(self.menu)
        holder.setDefaultWidget(self.ticks)
        self.menu.addAction(holder)
        binder.on_inputs(self._show_inputs)
        binder.on_outcome(lambda outcome: mark_fault(self, fault_in(outcome, "markers")))

    def showPopup(self) -> None:
        inputs: RocInputs = self._binder.inputs
        names = likeliest_first(inputs.data, "number") if inputs.data else []
        others = [name for name in names if name not in (inputs.outcome, inputs.split.column)]
        self.ticks.clear()
        for name in dict.fromkeys([*others, *(marker.column for marker in inputs.markers)]):
            QListWidgetItem(name, self.ticks).setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        self._tick(inputs)
        self.ticks.setCurrentRow(0)
        width = min(max(self.ticks.sizeHintForColumn(0) + 36, self.width()), 600)
        self.ticks.setFixedSize(width, (self.ticks.sizeHintForRow(0) + 4) * min(max(self.ticks.count(), 1), 16) + 4)
        self.menu.removeAction(holder := self.menu.actions()[0])  # so that the menu measures the list again
        self.menu.addAction(holder)
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        self.ticks.setFocus()

    def _toggle(self, name: str) -> None:
        inputs: RocInputs = self._binder.inputs
        markers = tuple(marker for marker in inputs.markers if marker.column != name)
        if len(markers) == len(inputs.markers):
            markers += (Marker(name),)
        active = markers.index(inputs.active_marker) if inputs.active_marker in markers else 0
        self._binder.update({"markers": markers, "active": active}, "change of markers")

    def _tick(self, inputs: RocInputs) -> None:
        chosen = {marker.column for marker in inputs.markers}
        for item in map(self.ticks.item, range(self.ticks.count())):
            item.setCheckState(Qt.CheckState.Checked if item.text() in chosen else Qt.CheckState.Unchecked)

    def _show_inputs(self, inputs: RocInputs) -> None:
        self.setEnabled(inputs.data is not None)
        text = ", ".join(marker.column + " (lower)" * (marker.direction == "lower") for marker in inputs.markers)
        if text != self.currentText():
            self.clear()
            self.addItems([text] if text else [])
            self.setCurrentIndex(0)
            self._tick(inputs)
