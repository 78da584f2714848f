"""Putting numbers of any unit and skew on one scale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.core.errors import unknown
from urbanlab.methods.sampling import subsample

KINDS = ("none", "minmax", "standard", "log")
CLIP = 6.0
# In medians above the floor.
_TRUE_LOGARITHM, _NEARLY_LINEAR = 0.02, 1000.0
_SKEWED = 1.0
_FAR, _SAMPLE = 10, 20_000


@dataclass(frozen=True, eq=False)
class Scaler:
    """(x - centre) / spread, where for `log` x is first log(max(x - floor, 0) + shift).

    The floor is 0, or the training minimum of a column with negative values. Such columns are amounts on a
    shifted scale where most of them are skewed to the right. Otherwise they keep their shape.
    """

    kind: str
    centre: np.ndarray
    spread: np.ndarray
    floor: np.ndarray
    shift: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, kind: str) -> "Scaler":
        if kind not in KINDS:
            raise unknown("model.scaling", kind, KINDS)
        floor, width = values.min(axis=0), np.ptp(values, axis=0)
        shift = np.zeros_like(floor)
        if kind == "none":
            return cls(kind, shift, shift + 1, floor, shift)
        if kind == "minmax":
            centre, spread = floor, width
        else:
            if kind == "log":
                floor, shift = _floor_and_shift(values)
                values = np.log(np.maximum(values - floor, 0) + shift)
            usual = _without_far_values(values)
            centre, spread = np.nanmean(usual, axis=0), np.nanstd(usual, axis=0)
        # Nothing was learned of a constant column, so it stays 0 whatever it holds later.
        return cls(kind, centre, np.where(width > 0, spread, 0), floor, shift)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        if self.kind == "log":
            values = np.log(np.maximum(values - self.floor, 0) + self.shift)
        factor = np.divide(1, self.spread, out=np.zeros_like(self.spread), where=self.spread > 0)
        scaled = (values - self.centre) * factor
        return scaled if self.kind == "none" else scaled.clip(-CLIP, CLIP)


def _without_far_values(values: np.ndarray) -> np.ndarray:
    """A few codes such as -9999 would squeeze all the other values together."""
    low, high = np.quantile(subsample(values, _SAMPLE), [0.02, 0.98], axis=0)
    reach = np.where(high > low, _FAR * (high - low), np.inf)
    return np.where((values < low - reach) | (values > high + reach), np.nan, values)


def _floor_and_shift(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    usual = _without_far_values(values)
    floor = np.minimum(np.nanmin(usual, axis=0), 0)
    typical = np.median(values, axis=0) - floor
    typical = np.where(typical > 0, typical, values.mean(axis=0) - floor)
    typical = np.where(typical > 0, typical, 1)
    signed = (floor < 0) & (np.ptp(values, axis=0) > 0)
    if signed.any() and np.median(pd.DataFrame(usual[:, signed]).skew()) < _SKEWED:
        # Well below the minimum, so that a new value beyond it is not cut off.
        floor = np.where(signed, floor - _NEARLY_LINEAR * typical, floor)
    return floor, _TRUE_LOGARITHM * typical
