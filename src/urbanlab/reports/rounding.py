"""Scores rounded for reading, on the side of each cut where they truly lie."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

# As tables show any number.
_USUAL, _MOST = 3, 12
# Scores that differ by less are equal, as they are for grades.
_TIE = 1e-12


class Rounding:
    """Never up to a cut that a score misses, or down from one that it reaches. Close cuts get more decimals.

    >>> Rounding([0.6])(pd.Series([0.59996, 0.6, 0.61234])).tolist()
    [0.599, 0.6, 0.612]
    >>> close = Rounding([0.00084, 0.00031])
    >>> close.cuts, close.text(0.00082)
    (['0.0009', '0.0004'], '0.0008')
    """

    def __init__(self, cuts: Sequence[float]) -> None:
        self._cuts = np.array(cuts, dtype=float)
        distinct = len(set(self._raised(_MOST - 1)))
        self.decimals = next(
            each for each in range(_USUAL, _MOST) if len(set(self._raised(each))) == distinct
        )

    @property
    def cuts(self) -> list[str]:
        """The least rounded score that reaches each cut."""
        return [f"{cut:.{self.decimals}f}" for cut in self._raised(self.decimals)]

    def __call__(self, scores: pd.Series) -> pd.Series:
        """The rounded numbers."""
        rounded, step = scores.round(self.decimals), 10.0**-self.decimals
        for cut, shown in zip(self._cuts, self._raised(self.decimals), strict=True):
            reached = scores + _TIE >= cut
            rounded = rounded.clip(lower=shown).where(reached, rounded.clip(upper=shown - step))
        return rounded.round(self.decimals)

    def text(self, score: float) -> str:
        return f"{self(pd.Series([score]))[0]:.{self.decimals}f}"

    def column(self, scores: pd.Series) -> pd.Series:
        """For a table, which shows three decimals of a number, and all of a text."""
        rounded = self(scores)
        return rounded if self.decimals == _USUAL else rounded.map(f"{{:.{self.decimals}f}}".format, "ignore")

    def _raised(self, decimals: int) -> np.ndarray:
        return np.ceil((self._cuts - _TIE) * 10**decimals) / 10**decimals + 0.0
