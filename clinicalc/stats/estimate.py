"""An estimate with its interval, and the choice of interval methods."""

from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist
from typing import Literal

from msgspec import Struct

MethodSet = Literal["score", "classic"]


class Estimate(Struct, frozen=True):
    """`value` is None when it cannot be estimated, and `note` then says why. Any of the numbers may be infinite."""

    value: float | None
    lower: float | None = None
    upper: float | None = None
    method: str = ""  # the key of the interval's method in report/methods
    note: str = ""  # a sentence for a footnote

    def through(self, transform: Callable[[float], float], method: str = "") -> "Estimate":
        """This estimate and its limits after a monotone transform."""
        if self.value is None:
            return self
        if self.lower is None or self.upper is None:
            return Estimate(transform(self.value), note=self.note)
        lower, upper = sorted((transform(self.lower), transform(self.upper)))
        return Estimate(transform(self.value), lower, upper, method or self.method, self.note)


def not_estimable(reason: str) -> Estimate:
    return Estimate(None, note=reason)


class Intervals(Struct, frozen=True):
    """How every interval of a study is made."""

    confidence: float = 0.95
    methods: MethodSet = "score"

    @property
    def z(self) -> float:
        return _two_sided_z(self.confidence)


@lru_cache(maxsize=16)
def _two_sided_z(confidence: float) -> float:
    return NormalDist().inv_cdf(0.5 + confidence / 2)
