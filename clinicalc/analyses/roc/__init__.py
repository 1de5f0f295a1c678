"""The ROC curve: how well measurements or ratings tell two groups apart, and where to cut them."""

from clinicalc.analyses.base import Analysis
from clinicalc.analyses.roc.command import add_arguments, from_arguments
from clinicalc.analyses.roc.example import example
from clinicalc.analyses.roc.inputs import RocInputs
from clinicalc.analyses.roc.result import RocResult

ANALYSIS = Analysis(
    title="ROC curve",
    summary="The curve, its area and a cut-off, from a table of patients or from counts per rating",
    inputs=RocInputs,
    example=example,
    run=RocResult,
    file="optional",
    add_arguments=add_arguments,
    from_arguments=from_arguments,
)
