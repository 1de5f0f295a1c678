"""The line under a page that says what to enter, or what is wrong where no field explains it."""

from PySide6.QtWidgets import QFrame

from clinicalc.analyses.registry import analysis
from clinicalc.data.columns import StrayWord
from clinicalc.errors import Incomplete
from clinicalc.gui.models.binder import Binder
from clinicalc.gui.widgets.basics import label, link, literal, restyle, row
from clinicalc.study.evaluate import Outcome


class Notice(QFrame):
    def __init__(self, binder: Binder) -> None:
        super().__init__()
        self._binder = binder
        self._stray: StrayWord | None = None
        self.text = label(wrap=True)
        self.example = link("Show an example", self._show_example)
        self.mend = link("", self._declare_missing)
        layout = row((self.text, 1), self.mend, self.example)
        layout.setContentsMargins(14, 7, 10, 7)
        self.setLayout(layout)
        binder.on_outcome(self._show_outcome)

    def _show_outcome(self, outcome: Outcome | None) -> None:
        if outcome is None:
            self.mend.hide()
            return
        binder, problems = self._binder, outcome.problems
        self._stray = next((problem for problem in problems.values() if isinstance(problem, StrayWord)), None)
        faults = [
            p for field, p in problems.items() if not isinstance(p, Incomplete) and not binder.is_explained(field)
        ]
        hints = [problem for problem in problems.values() if isinstance(problem, Incomplete)]
        told = faults or ([self._stray] if self._stray else hints)
        self.text.setText("\n".join(list(dict.fromkeys(map(str, told)))[: 3 if faults else 1]))
        restyle(self, "look", "warning" if faults or self._stray else "notice")
        self.example.setVisible(binder.inputs == analysis(binder.kind).inputs())
        self.mend.setVisible(self._stray is not None)
        if self._stray:
            self.mend.setText(literal(f"Treat “{self._stray.word[:30]}” as missing"))
        self.setVisible(bool(told))

    def _show_example(self) -> None:
        model, kind = self._binder.model, analysis(self._binder.kind)
        name = f"Example: {model.entry.name}"  # so that it cannot be mistaken for the user's own numbers
        model.edit(model.study.changing(model.current_id, inputs=kind.example(), name=name), "example")

    def _declare_missing(self) -> None:
        if self._stray and (data := self._binder.inputs.data):
            self._binder.model.replace_data(data, data.with_missing([self._stray.word]), "treat as missing")
