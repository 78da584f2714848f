"""Whether a column of new rows is in other units than in training.

A change of units moves one column's values by a large factor and keeps their relative spread. Growth
moves many columns, each by its own factor. A choice of big places narrows the spread, and stays in range.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

# All in powers of ten. Between columns that really changed, the factors rise in smaller steps than `_STEP`.
_FACTOR, _STEP, _BEYOND = math.log10(6), math.log10(4.5), math.log10(3)
_BY_CHANCE = 6
_FAST_GROWTH = math.log10(1.12)
_ENOUGH_ROWS, _OUTSIDE = 10, 0.02
_QUARTILES = (0, 0.25, 0.5, 0.75, 1)


def magnitudes_of(numbers: pd.DataFrame) -> dict[str, list[float]]:
    """The extremes and quartiles of each column's log10 |x|, without zeros."""
    logs = ((name, _logs(column)) for name, column in numbers.items())
    return {str(name): np.quantile(each, _QUARTILES).tolist() for name, each in logs if len(each)}


def other_units(
    numbers: pd.DataFrame, magnitudes: Mapping[str, Sequence[float]], years_later: float = 0
) -> dict[str, float]:
    """The columns that seem to be in other units, with the factor by which they differ from training."""
    logs = {name: each for name in magnitudes if name in numbers and len(each := _logs(numbers[name]))}
    shifts = {name: float(np.median(each)) - magnitudes[name][2] for name, each in logs.items()}
    others, growth = np.array([*shifts.values()]), years_later * _FAST_GROWTH
    factors = {}
    for name, shift in shifts.items():
        grown = max(growth * np.sign(shift), 0)
        unexplained = abs(shift) >= _FACTOR and abs(shift) > _reach(others * np.sign(shift), grown)
        if unexplained and _is_rescaled(logs[name], magnitudes[name], shift, grown):
            factors[name] = 10**shift
    return factors


def _logs(column: pd.Series) -> np.ndarray:
    sizes = np.abs(column.to_numpy(dtype=np.float64))
    return np.log10(sizes[sizes > 0])


def _reach(shifts: np.ndarray, growth: float) -> float:
    """The largest shift that small steps lead to, from growth through the shifts of other columns."""
    rising = np.sort(np.r_[growth, shifts[shifts > growth], np.inf])
    steps = np.where(rising[1:] < _FACTOR, np.inf, np.maximum(_STEP, rising[:-1]))
    return float(rising[(np.diff(rising) >= steps).argmax()])


def _is_rescaled(logs: np.ndarray, trained: Sequence[float], shift: float, grown: float) -> bool:
    """Whether the typical row is far beyond the training range, or the same spread of rows overhangs it."""
    least, lower, middle, upper, greatest = trained
    edge, rows = (greatest - middle if shift > 0 else middle - least), len(logs)
    far = abs(shift) - grown - edge >= max(_BEYOND, edge / math.sqrt(rows))
    # In a column that reaches zero, such as a rate, one value in a thousand is a thousandth of the usual.
    if shift < 0 and edge > max(0.75, 1.5 * (greatest - middle)):
        as_fractions = greatest <= 2 and abs(shift + 2) <= math.log10(2)
        far = (far or as_fractions) and rows * (middle - logs.max()) >= _BY_CHANCE
    if far:
        return True
    outside = np.sum(logs > greatest if shift > 0 else logs < least)
    spread = np.ptp(np.quantile(logs, [0.25, 0.75]))
    return bool(
        rows >= _ENOUGH_ROWS and outside >= max(_OUTSIDE * rows, 2) and spread >= 0.6 * (upper - lower)
    )
