"""Cells that are out of line with their own row, where a place has no series to compare them with.

Amounts such as output, loans and people span orders of magnitude, so a tenfold misprint may lie well within
its column. But they rise together, and the misprint breaks with the others.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

FEWEST_PLACES = 30
LEAST_CORRELATION = 0.7
SPREADS, FACTOR = 5, 5
"""A cell is this many spreads, and this factor, from what each of its two closest columns implies."""


class Misfit(NamedTuple):
    column: str
    place: int
    expected: float
    peers: tuple[str, ...]


def misfits(amounts: pd.DataFrame) -> Iterator[Misfit]:
    """`amounts` has a row for each place, in one period."""
    logs = np.log(amounts.where(amounts > 0))
    logs = logs.loc[:, (logs.count() >= FEWEST_PLACES) & (amounts.lt(0).sum() == 0) & (_spread(logs) > 0)]
    centre, spread = logs.median(), _spread(logs)
    scores = (logs - centre) / spread
    # Limiting the scores keeps the misprints from spoiling the correlations.
    alike = scores.clip(-2, 2).corr(min_periods=FEWEST_PLACES)
    for name in logs:
        peers = alike[name].drop(name).nlargest(2)
        if len(peers) < 2 or not (peers >= LEAST_CORRELATION).all():
            continue
        implied = centre[name] + spread[name] * scores[peers.index] * peers
        errors = implied.rsub(logs[name], axis=0)
        limits = np.maximum(SPREADS * _spread(errors), np.log(FACTOR))
        for place in np.flatnonzero((errors > limits).all(axis=1) | (errors < -limits).all(axis=1)).tolist():
            # Beyond the range of the others, the line itself is in doubt.
            if (scores[peers.index].iloc[place].abs() < 4).all():
                yield Misfit(name, place, float(np.exp(implied.iloc[place].mean())), tuple(peers.index))


def _spread(frame: pd.DataFrame) -> pd.Series:
    return (frame.quantile(0.75) - frame.quantile(0.25)) / 1.349
