"""The scale on which a number is fitted."""

from typing import Any, NamedTuple

import numpy as np

_SKEWED = 1.0
# In spreads from the centre. It keeps a wild prediction of a skewed amount finite.
_FARTHEST = 12.0


class TargetScale(NamedTuple):
    """z = (asinh(y / unit) - centre) / spread, or with no `unit`, (y - centre) / spread.

    Well above the unit, asinh is the logarithm, and it also takes zeros and losses (Burbidge, Magee and
    Robb, 1988). `xp` is numpy or torch.
    """

    unit: float = 0.0
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def fit(cls, values: np.ndarray) -> "TargetScale":
        """Take logarithms of amounts that are skewed to the right, if that makes them less so."""
        unit = 0.0
        if _skew(values) > _SKEWED:
            usual = np.median(np.abs(values[values != 0]))
            trial = values.min() / 100 if values.min() > 0 else usual / 10
            unit = float(trial) if abs(_skew(np.asinh(values / trial))) < _skew(values) else 0.0
        fitted = cls(unit).encode(values)
        return cls(unit, float(fitted.mean()), float(fitted.std()) or 1.0)

    def encode(self, values: Any, xp: Any = np) -> Any:
        return ((xp.asinh(values / self.unit) if self.unit else values) - self.centre) / self.spread

    def decode(self, fitted: Any, xp: Any = np) -> Any:
        if not self.unit:
            return fitted * self.spread + self.centre
        return self.unit * xp.sinh(fitted.clip(-_FARTHEST, _FARTHEST) * self.spread + self.centre)


def smearing(scale: TargetScale, predicted: np.ndarray, truth: np.ndarray) -> float:
    """The factor that turns predictions from a logarithm, which are medians, into means.

    It is Duan's (1983) smearing estimate, but no more than makes the totals agree: large places often have
    smaller relative errors, and would be overshot.

    Examples
    --------
    >>> round(smearing(TargetScale(unit=0.01), np.array([10.0, 10.0]), np.array([5.0, 20.0])), 2)
    1.25
    """
    if not scale.unit or predicted.sum() <= 0:
        return 1.0
    errors = (scale.encode(truth) - scale.encode(predicted)) * scale.spread
    return float(max(min(np.exp(errors).mean(), truth.sum() / predicted.sum()), 1))


def _skew(values: np.ndarray) -> float:
    return float(np.mean((values - values.mean()) ** 3) / (values.std() ** 3 or 1))
