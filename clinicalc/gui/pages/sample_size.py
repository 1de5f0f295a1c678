"""The sample size page."""

from clinicalc.gui.models.binder import Binder
from clinicalc.gui.pages.base import PlainPage
from clinicalc.gui.widgets.basics import Card, captioned, row, tip
from clinicalc.gui.widgets.fields import Faults, TextField
from clinicalc.gui.widgets.results import ResultCard

# Each field's caption, unit, placeholder and meaning.
_FIELDS = {
    "sensitivity": ("Expected sensitivity", "%", "", "Leave it empty to plan for specificity only."),
    "specificity": ("Expected specificity", "%", "", "Leave it empty to plan for sensitivity only."),
    "prevalence": ("Prevalence", "%", "", "The share of the patients you recruit who have the condition."),
    "margin": ("Margin (±)", "points", "", "How far a confidence limit may lie from the estimate."),
    "dropout": ("Drop-out", "%", "0", "The share of recruited patients who will give no usable result."),
}


class SampleSizePage(PlainPage):
    def __init__(self, binder: Binder) -> None:
        super().__init__(binder)
        self.fields, parts = {}, []
        for path, (caption, unit, placeholder, meaning) in _FIELDS.items():
            self.fields[path] = field = TextField(binder, path, caption, placeholder, unit)
            field.setToolTip(tip(meaning))
            parts.append(captioned(caption, field))
        assumptions = Card("Assumptions", row(*parts[:2]), row(*parts[2:]), Faults(binder, *_FIELDS))
        self.protocol = ResultCard(binder, "For the protocol", ("results",), waiting="A sentence for your protocol.")
        self.protocol.setMinimumHeight(190)
        self.lay_out_entries(assumptions, self.protocol)
        self.tables.waiting = "The number of patients appears here as you type."
        self.figures.waiting = "How the margin narrows with more patients."

    def plain_words(self) -> ResultCard:
        return ResultCard(self.binder, "In plain words", ("plain",), waiting="How many patients to recruit, and why.")


PAGE = SampleSizePage
