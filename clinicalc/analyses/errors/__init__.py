"""Prediction error: how far predicted or newly measured values lie from observed ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from clinicalc.analyses.base import Analysis, Loader
from clinicalc.analyses.errors.pairs import OBSERVED, PREDICTED, ErrorInputs
from clinicalc.analyses.errors.result import ErrorResult
from clinicalc.data.dataset import Column, Dataset
from clinicalc.errors import InputError

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def _example() -> ErrorInputs:
    random = np.random.RandomState(7)  # unlike newer generators, its numbers never change with numpy's version
    observed = random.normal(128, 18, 60).round()
    predicted = (observed + random.normal(2, 6, 60)).round()
    columns = Column.of_numbers(PREDICTED, predicted), Column.of_numbers(OBSERVED, observed)
    return ErrorInputs(data=Dataset("Simulated blood pressures", columns), unit="mmHg")


def _add_arguments(parser: ArgumentParser) -> None:
    for name, what in (("predicted", "the prediction or new method"), ("observed", "the truth or reference method")):
        described = f"{what}: a column of FILE, or the numbers themselves"
        parser.add_argument(f"--{name}", nargs="+", required=True, metavar="COLUMN", help=described)
    parser.add_argument("--unit", default="", help="such as mmHg, for the text and figures")


def _from_arguments(options: Namespace, load: Loader) -> ErrorInputs:
    predicted, observed = options.predicted, options.observed
    if options.file or len(predicted) == len(observed) == 1:
        names = " ".join(predicted), " ".join(observed)
        return ErrorInputs(data=load(names), predicted=names[0], observed=names[1], unit=options.unit)
    if len(predicted) != len(observed):
        raise InputError(f"There are {len(predicted)} predicted values but {len(observed)} observed ones.")
    return ErrorInputs(
        data=Dataset.typed("Typed values", {PREDICTED: predicted, OBSERVED: observed}), unit=options.unit
    )


ANALYSIS = Analysis(
    title="Prediction error",
    summary="RMSE, bias, Bland–Altman limits and concordance of predicted against observed values",
    inputs=ErrorInputs,
    example=_example,
    run=ErrorResult,
    file="optional",
    add_arguments=_add_arguments,
    from_arguments=_from_arguments,
)
