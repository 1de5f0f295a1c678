"""Ties one page's widgets to the current analysis."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from msgspec.structs import replace

from clinicalc.gui.models.study import StudyModel
from clinicalc.study.evaluate import Outcome


class Binder:
    """A path names one input: "tp", or "scenario.populations.0.prevalence".

    Listeners hear only about analyses of this binder's kind, and only while one is shown.
    """

    def __init__(self, model: StudyModel, kind: str) -> None:
        self.model, self.kind = model, kind
        self._on_inputs: list[Callable[[Any], object]] = []
        self._on_outcome: list[Callable[[Outcome | None], object]] = []
        self._explained: list[Callable[[str], bool]] = []
        model.changed.connect(self.send_inputs)
        model.outcome_changed.connect(self.send_outcome)

    @property
    def active(self) -> bool:
        return self.model.entry.kind == self.kind

    @property
    def inputs(self) -> Any:
        return self.model.entry.inputs

    @property
    def result(self) -> Any:
        """None unless a result belongs to the inputs on screen."""
        return self.model.outcome.result if self.active and self.model.outcome else None

    def on_inputs(self, listener: Callable[[Any], object]) -> None:
        self._on_inputs.append(listener)

    def on_outcome(self, listener: Callable[[Outcome | None], object]) -> None:
        """The listener gets None while a long computation runs."""
        self._on_outcome.append(listener)

    def send_inputs(self) -> None:
        for listener in self._on_inputs if self.active else ():
            listener(self.inputs)

    def send_outcome(self) -> None:
        for listener in self._on_outcome if self.active else ():
            listener(self.model.outcome)

    def explains(self, test: Callable[[str], bool]) -> None:
        """Says that faults in some fields are explained beside them, and need no notice for the whole page."""
        self._explained.append(test)

    def is_explained(self, field: str) -> bool:
        return any(test(field) for test in self._explained)

    def get(self, path: str, default: Any = "") -> Any:
        """`default` serves where a path runs past the end of a list."""
        value = self.inputs
        for step in path.split("."):
            if step.isdigit() and int(step) >= len(value):
                return default
            value = value[int(step)] if step.isdigit() else getattr(value, step)
        return value

    def set(self, path: str, value: object, text: str, run: Hashable = None) -> None:
        self.update({path: value}, text, run)

    def update(self, changes: Mapping[str, object], text: str, run: Hashable = None) -> None:
        """Several changes as one undo step named `text`. Steps with the same `run` join, as a drag's do."""
        if not self.active:
            return
        inputs = self.inputs
        for path, value in changes.items():
            inputs = _changed(inputs, path.split("."), value)
        self.model.set_inputs(inputs, text, run)


def _changed(whole: Any, steps: list[str], value: object) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if step.isdigit():
        index = int(step)
        return (*whole[:index], _changed(whole[index], rest, value), *whole[index + 1 :])
    return replace(whole, **{step: _changed(getattr(whole, step), rest, value)})
