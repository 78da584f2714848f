"""From a model's features back to rows that could stand in the user's table."""

from typing import TypedDict

import numpy as np
import pandas as pd

from urbanlab.tables.features.scaling import Scaler
from urbanlab.tables.features.transform import Transform

# So few different numbers, each seen several times, are codes or steps with nothing between them.
_FEW_VALUES, _REPEATS = 12, 3
_MOST_DECIMALS = 6
# In a column with this share of zeros, zero means absent, and what is present has a least size.
_OFTEN_ZERO = 0.2
# What single precision can tell apart, as a share of a column's range.
_RESOLUTION = 1e-7


class Domain(TypedDict):
    """The values that a column of numbers can take. Plain, so that it is saved with the weights."""

    values: list[float]
    """All of them if `listed`, or else the least and the greatest. Empty for a column with no value."""
    listed: bool
    decimals: int
    gap: float
    """No value lies between 0 and this."""


def domains_of(training: pd.DataFrame) -> dict[str, Domain]:
    """Every indicator in the table's order. A column of categories has an empty domain."""
    numbers = training.select_dtypes("number")
    return {
        name: domain_of(numbers[name].dropna().to_numpy(float) if name in numbers else [])
        for name in training
    }


def decode(features: np.ndarray, transform: Transform, domains: dict[str, Domain]) -> pd.DataFrame:
    """The inverse of `transform`, moved to the nearest possible value. No cell is left missing."""
    numbers = unscaled(features[:, : len(transform.numbers)].astype(float), transform.scalers[0])
    columns = {
        name: nearest_possible(values, domains[name])
        for name, values in zip(transform.numbers, numbers.T, strict=True)
    }
    start = len(transform.numbers) * len(transform.scalers) + len(transform.flagged)
    for name, labels in transform.categories.items():
        hot = features[:, start : start + len(labels)]
        chosen = np.array(labels, dtype=object)[hot.argmax(axis=1)] if labels else [None] * len(hot)
        columns[name] = pd.array(chosen, dtype="str")
        start += len(labels)
    return pd.DataFrame(columns)[list(domains)]


def unscaled(scaled: np.ndarray, scaler: Scaler) -> np.ndarray:
    values = scaled * scaler.spread + scaler.centre
    return np.exp(values) - scaler.shift + scaler.floor if scaler.kind == "log" else values


def domain_of(values: np.ndarray | list[float]) -> Domain:
    seen = np.unique(values)
    if len(seen) < 2 or len(seen) <= min(_FEW_VALUES, len(values) / _REPEATS):
        return Domain(values=seen.tolist(), listed=True, decimals=0, gap=0.0)
    exact = (n for n in range(_MOST_DECIMALS + 1) if np.allclose(seen, seen.round(n), rtol=1e-14, atol=0))
    resolved = max(int(-np.log10(_RESOLUTION * np.ptp(seen))), 0)
    gap = float(seen[1]) if seen[0] == 0 and np.equal(values, 0).mean() >= _OFTEN_ZERO else 0.0
    return Domain(values=seen[[0, -1]].tolist(), listed=False, decimals=next(exact, resolved), gap=gap)


def nearest_possible(values: np.ndarray, domain: Domain) -> np.ndarray:
    known = np.array(domain["values"])
    if not len(known):
        return np.full(len(values), np.nan)
    if domain["listed"]:
        values, whole = known[np.searchsorted((known[1:] + known[:-1]) / 2, values)], (known % 1 == 0).all()
    else:
        # Adding zero turns -0.0 into 0.0.
        values = values.round(domain["decimals"]).clip(*known) + 0.0
        if gap := domain["gap"]:
            values = np.where(values < gap / 2, 0, values.clip(gap))
        whole = domain["decimals"] == 0 and (known % 1 == 0).all()
    return values.astype(np.int64) if whole and np.abs(known).max() < 2**53 else values


def labelled(rows: pd.DataFrame, **columns: object) -> pd.DataFrame:
    """The rows with our own columns after them. An indicator of the same name gets a suffix."""
    taken = {*rows.columns, *columns}
    renamed = {}
    for name in rows.columns.intersection(list(columns)):
        renamed[name] = f"{name}_indicator"
        while renamed[name] in taken:
            renamed[name] += "_"
    return pd.concat([rows.rename(columns=renamed), pd.DataFrame(columns, index=rows.index)], axis=1)
