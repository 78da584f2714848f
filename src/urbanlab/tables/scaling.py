"""Putting numbers of any unit and skew on one scale."""

from dataclasses import dataclass

import numpy as np

from urbanlab.core.errors import unknown

KINDS = ("none", "minmax", "standard", "log")
CLIP = 6.0
# In medians above the minimum. A small shift gives a true logarithm, a large one leaves the column as it is.
_SHIFTS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0)
_SAMPLE = 4000


@dataclass(frozen=True, eq=False)
class Scaler:
    """(x - centre) / spread, where for `log` x is first log(max(x - floor, 0) + shift).

    The floor is the training minimum, and each column's shift is the one that leaves it least skewed.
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
                shift = _least_skewed_shift(values[:: -(-len(values) // _SAMPLE)] - floor)
                values = np.log(values - floor + shift)
            centre, spread = values.mean(axis=0), values.std(axis=0)
        # Nothing was learned of a constant column, so it stays 0 whatever it holds later.
        return cls(kind, centre, np.where(width > 0, spread, 0), floor, shift)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        if self.kind == "log":
            values = np.log(np.maximum(values - self.floor, 0) + self.shift)
        factor = np.divide(1, self.spread, out=np.zeros_like(self.spread), where=self.spread > 0)
        scaled = (values - self.centre) * factor
        return scaled if self.kind == "none" else scaled.clip(-CLIP, CLIP)


def _least_skewed_shift(heights: np.ndarray) -> np.ndarray:
    typical = np.median(heights, axis=0)
    typical = np.where(typical > 0, typical, heights.mean(axis=0))
    typical = np.where(typical > 0, typical, 1)
    relative = (heights / typical).astype(np.float32)
    skews = []
    for shift in _SHIFTS:
        logs = np.log1p(relative / shift)
        logs -= logs.mean(axis=0)
        squares = logs * logs
        skews.append(np.abs((squares * logs).mean(axis=0)) / (squares.mean(axis=0) ** 1.5 + 1e-30))
    # Rounded, so that a column of two values, which no shift changes, does not choose by noise.
    return np.array(_SHIFTS)[np.round(skews, 3).argmin(axis=0)] * typical
