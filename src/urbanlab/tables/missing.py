"""Numbers such as -999 and 9999 that stand for "no value"."""

import re
from collections.abc import Sequence

import numpy as np

from urbanlab.core.wording import counted, listing

_RUNS = [int(digit * length) for digit in "6789" for length in range(3, 13)]
_NINES = [10**length - short for length in range(3, 13) for short in (0.1, 0.01, 2, 3)]
# After the runs of one digit: the US Census's codes, and the least 16- and 32-bit integers.
_OTHERS = [-222222222, -333333333, -555555555, -32768, -2147483648, 99, -99, -99.9, -99.99, -88, -77, -9, -1]
CODES = np.sort([*_RUNS, *_NINES, *np.negative([*_RUNS, *_NINES]), *_OTHERS]).round(2)


def _look_like_codes(values: np.ndarray) -> np.ndarray:
    return CODES.take(CODES.searchsorted(values), mode="clip") == values


def codes_beyond(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """Which values look like a code and lie far outside the range of the real ones, from `low` to `high`."""
    reach = np.where(values > 0, max(high, 0), max(-low, 0))
    far = np.abs(values) > np.where(np.abs(values) < 100, 5, 3) * reach
    # A rate can fall to -1 or -9, but not from a hundred or more.
    return _look_like_codes(values) & far & ((np.abs(values) > 9) | (low > 0 and high >= 100))


def find_codes(column: np.ndarray) -> list[float]:
    """The codes in a column. One that repeats need not lie as far away."""
    suspect = _look_like_codes(column)
    rest = column[~suspect & np.isfinite(column)]
    codes, counts = np.unique(column[suspect], return_counts=True)
    if not len(codes) or len(rest) < 3:
        return []
    low, high, repeats = rest.min(), rest.max(), counts > 1
    found = codes_beyond(codes, low, high) & ((np.abs(codes) > 100) | (len(rest) > 7))
    often = (counts > 2) & (codes > 0) & (len(np.unique(rest[:1000])) > 7)
    found |= (often | (repeats & (codes > 9000))) & ((codes > 1.5 * high) | (3 * codes < low))
    found |= repeats & (codes < 0) & (low >= 0) & (-codes > high) & (codes < -1)
    found |= repeats & (codes < 0) & (low > 0 and len(np.unique(rest[:1000])) > 9)
    return codes[found].tolist()


def blank_codes(
    names: list[str], block: np.ndarray, stated: Sequence[float | str] | None, find: bool = True
) -> list[str]:
    """Set the stated codes, and those that are found, to NaN in a block with one row for each column."""
    if stated is not None and not len(stated):
        return []
    given = [float(code) for code in stated or () if re.fullmatch(r"-?\d[\d.]*(e[-+]?\d+)?", str(code))]
    ends = np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)
    suspects = _look_like_codes(np.array(ends)).any(axis=0) | bool(given)
    found = []
    for at in np.flatnonzero(suspects):
        others = block[at][~np.isin(block[at], given)]
        if (where := np.isin(block[at], given + (find_codes(others) if find else []))).any():
            codes = listing(f"{code:.12g}" for code in np.unique(block[at, where]))
            found.append(f"{names[at]} ({codes} in {counted(int(where.sum()), 'row')})")
            block[at, where] = np.nan
    advice = "" if stated else " If they are real values, set the option missing=[]."
    return [f"Left out as codes for no value: {listing(found, 40)}.{advice}"] if found else []
