"""What each correction is called, what it promises and whom to cite."""

from typing import NamedTuple

from clinicalc.report.figures import Colour, Dash
from clinicalc.stats.multiplicity import Correction


class About(NamedTuple):
    name: str
    threshold: str  # the formula, for rank k of N tests
    controls_fdr: bool
    holds: str  # when its promise holds
    look: tuple[Colour, Dash]
    references: tuple[str, ...]

    @property
    def rate(self) -> str:
        return "false discovery rate" if self.controls_fdr else "family-wise error rate"

    @property
    def condition(self) -> str:
        """To follow its promise in a sentence."""
        return "" if self.holds == _ANY else f" for {self.holds}"

    @property
    def hint(self) -> str:
        return f"Keeps the {self.rate} at or below α, for {self.holds}. Threshold: {self.threshold}."


_ANY, _POSITIVE = "any tests", "independent or positively related tests"

ABOUT: dict[Correction, About] = {
    "bonferroni": About(
        "Bonferroni",
        "α/N",
        False,
        _ANY,
        ("blue", "solid"),
        ("Dunn OJ. Multiple comparisons among means. J Am Stat Assoc 1961;56:52–64.",),
    ),
    "bh": About(
        "Benjamini–Hochberg",
        "α·k/N",
        True,
        _POSITIVE,
        ("orange", "dashed"),
        (
            "Benjamini Y, Hochberg Y. Controlling the false discovery rate: a practical and powerful approach to "
            "multiple testing. J R Stat Soc B 1995;57:289–300.",
        ),
    ),
    "holm": About(
        "Holm",
        "α/(N − k + 1)",
        False,
        _ANY,
        ("green", "dash-dot"),
        ("Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65–70.",),
    ),
    "hochberg": About(
        "Hochberg",
        "α/(N − k + 1)",
        False,
        _POSITIVE,
        ("purple", "dotted"),
        ("Hochberg Y. A sharper Bonferroni procedure for multiple tests of significance. Biometrika 1988;75:800–802.",),
    ),
    "hommel": About(
        "Hommel",
        "α/h, where h is the largest number of tests that Simes' test cannot reject together",
        False,
        _POSITIVE,
        ("gold", "dashed"),
        (
            "Hommel G. A stagewise rejective multiple test procedure based on a modified Bonferroni test. "
            "Biometrika 1988;75:383–386.",
            "Meijer RJ, Krebs TJP, Goeman JJ. Hommel's procedure in linear time. Biom J 2019;61:73–82.",
        ),
    ),
    "sidak": About(
        "Šidák",
        "1 − (1 − α)^(1/N)",
        False,
        "independent tests",
        ("teal", "dotted"),
        (
            "Šidák Z. Rectangular confidence regions for the means of multivariate normal distributions. "
            "J Am Stat Assoc 1967;62:626–633.",
        ),
    ),
    "by": About(
        "Benjamini–Yekutieli",
        "α·k/(N·(1 + 1/2 + … + 1/N))",
        True,
        _ANY,
        ("pink", "dash-dot"),
        (
            "Benjamini Y, Yekutieli D. The control of the false discovery rate in multiple testing under dependency. "
            "Ann Stat 2001;29:1165–1188.",
        ),
    ),
}
