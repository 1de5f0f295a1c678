"""What each measure of error is called and means, and the methods to cite."""

from typing import NamedTuple

from clinicalc.report.methods import Method


class Measure(NamedTuple):
    name: str
    hint: str


_LIMIT = "About 95% of errors lie between the two limits.\nBias {} 1.96 × standard deviation of the errors"

MEASURES = {
    "rmse": Measure(
        "Root mean squared error (RMSE)",
        "The size of a typical error, with large ones counting most.\n√(mean of error²)",
    ),
    "mae": Measure("Mean absolute error (MAE)", "The average size of an error, whatever its sign.\nMean of |error|"),
    "median_absolute_error": Measure(
        "Median absolute error", "Half of the errors are this size or smaller.\nMedian of |error|"
    ),
    "mse": Measure("Mean squared error (MSE)", "The RMSE squared, in the square of the data's unit.\nMean of error²"),
    "median_absolute_deviation": Measure(
        "Median absolute deviation (unscaled)",
        "How much the errors vary, with bias and outliers set aside.\nMedian of |error − median error|",
    ),
    "bias": Measure(
        "Bias (mean error)", "Above 0, predictions run high; below 0, low.\nMean of (predicted − observed)"
    ),
    "lower_limit": Measure("Lower 95% limit of agreement", _LIMIT.format("−")),
    "upper_limit": Measure("Upper 95% limit of agreement", _LIMIT.format("+")),
    "concordance": Measure(
        "Lin's concordance",
        "How close the points lie to the line of identity: 1 is perfect, 0 is no agreement.\n"
        "2 × covariance / (sum of the two variances + bias²)",
    ),
}

METHODS = (
    Method(
        "Errors were defined as predicted minus observed values, and 95% limits of agreement as their mean ± 1.96 "
        "standard deviations.",
        (
            "Bland JM, Altman DG. Statistical methods for assessing agreement between two methods of clinical "
            "measurement. Lancet 1986;1:307–310.",
        ),
    ),
    Method("The median absolute deviation of the errors is unscaled."),
)
OWN_METHODS = {
    "mean-error": Method("The bias has Student's t interval."),
    "carkeet": Method(
        "Each limit of agreement has an exact interval from the non-central t distribution.",
        (
            "Carkeet A. Exact parametric confidence intervals for Bland-Altman limits of agreement. "
            "Optom Vis Sci 2015;92:e71–e80.",
        ),
    ),
    "bland-altman": Method(
        "Each limit of agreement has the approximate interval of Bland and Altman.",
        (
            "Bland JM, Altman DG. Measuring agreement in method comparison studies. "
            "Stat Methods Med Res 1999;8:135–160.",
        ),
    ),
    "lin": Method(
        "The interval for Lin's concordance correlation coefficient uses Fisher's z transformation.",
        (
            "Lin LI. A concordance correlation coefficient to evaluate reproducibility. Biometrics 1989;45:255–268.",
            "Lin LI. A note on the concordance correlation coefficient. Biometrics 2000;56:324–325.",
        ),
    ),
}
OUTLIER_METHOD = Method(
    "Errors with a modified z-score above 3.5 were named as outliers, and kept in every analysis.",
    ("Iglewicz B, Hoaglin DC. How to Detect and Handle Outliers. ASQC Quality Press; 1993.",),
)
