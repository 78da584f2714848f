"""Scores rounded for reading, on the side of each cut where they truly lie."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

DECIMALS = 3
# Scores that differ by less are equal, as they are for grades.
_TIE = 1e-12


def rounded_within(scores: pd.Series, cuts: Sequence[float]) -> pd.Series:
    """Round the scores, but never up to a cut that they miss, or down from one that they reach.

    >>> rounded_within(pd.Series([0.59996, 0.6, 0.61234]), [0.6]).tolist()
    [0.599, 0.6, 0.612]
    """
    rounded, step = scores.round(DECIMALS), 10.0**-DECIMALS
    for cut in cuts:
        reached, seems = scores + _TIE >= cut, rounded + _TIE >= cut
        rounded = (rounded + step * (reached.astype(int) - seems.astype(int))).round(DECIMALS)
    return rounded


def shown_cuts(cuts: Sequence[float]) -> list[float]:
    """The least score of each grade as `rounded_within` shows it.

    >>> shown_cuts([0.6, 0.4121])
    [0.6, 0.413]
    """
    return (np.ceil((np.array(cuts) - _TIE) * 10**DECIMALS) / 10**DECIMALS).tolist()
