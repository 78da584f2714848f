"""The training places, as those among which any row finds its neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.methods.nearest import Others
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.periods import period_ranks

NEAREST = 32
# More periods than this share a search, among what was known at the first of them.
_MOST_SEARCHES, _ROWS_AT_ONCE = 48, 20_000
# As a share of the map. It orders places that share a point, among which a search would be slow.
_JITTER = 1e-7


@dataclass(frozen=True, eq=False)
class KnownPlaces:
    """An entry for each training place in each of its periods."""

    points: np.ndarray
    places: np.ndarray
    periods: np.ndarray
    """Positions in `period_names`."""
    period_names: np.ndarray
    keys: np.ndarray
    """Sorted hashes by which a row is known to be of a training place, which `owners` then names."""
    owners: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset, rows: np.ndarray, columns: list[str]) -> tuple["KnownPlaces", np.ndarray]:
        """From located training rows. Also returns each row's entry. `columns` help to recognise a row."""
        assert dataset.location
        groups, time = dataset.groups, np.zeros(len(dataset)) if dataset.time is None else dataset.time
        periods, names = pd.factorize(time[rows], sort=True)
        pairs, entries = np.unique(groups[rows] * len(names) + periods, return_inverse=True)
        points = pd.DataFrame(dataset.location.points[rows]).groupby(entries).mean().to_numpy()
        jitter = _JITTER * np.ptp(points, axis=0).max() * np.random.default_rng(0).normal(size=points.shape)
        own = np.isin(groups, groups[rows])
        keys = [each[own] for each in _keys(dataset, columns)]
        owners = pd.Series(np.tile(groups[own], len(keys)), np.concatenate(keys))
        if len(np.unique(groups[own])) == own.sum():  # only where places repeat does a point stand for one
            owners = owners.iloc[: -own.sum()]
        span = owners.groupby(level=0).agg(["min", "max"])
        sure = span["min"][span["min"] == span["max"]]
        places, periods = np.divmod(pairs, len(names))
        arrays = np.asarray(names, dtype=str), sure.index.to_numpy(), sure.to_numpy()
        return cls(points + jitter, places, periods, *arrays), entries

    def owner(self, dataset: Dataset, columns: list[str]) -> np.ndarray:
        """The training place that each row is of, or -1."""
        owners, index = np.full(len(dataset), -1), pd.Index(self.keys)
        for keys in _keys(dataset, columns):
            owners = np.where(owners < 0, np.append(self.owners, -1)[index.get_indexer(keys)], owners)
        return owners

    def near(
        self, dataset: Dataset, rows: np.ndarray, own: np.ndarray, groups: np.ndarray | None = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Some of the rows at a time, as positions in `rows`, with their neighbours' distances and entries.

        A neighbour is a place outside the row's `own` group, as it was in the row's period or last before
        it. The entries' `groups` are their places, unless they are given.
        """
        assert dataset.location
        groups, points = self.places if groups is None else groups, dataset.location.points[rows]
        known, asked = self._in_time(dataset, rows)
        order = np.argsort(known, kind="stable")
        for period in np.unique(asked):
            past = order[known[order] <= period]
            latest = np.sort(past[~pd.Series(self.places[past]).duplicated(keep="last").to_numpy()])
            others = Others(self.points[latest], groups[latest], latest)
            now = np.flatnonzero((asked == period) & ~np.isnan(points[:, 0]))
            for start in range(0, len(now), _ROWS_AT_ONCE):
                part = now[start : start + _ROWS_AT_ONCE]
                yield part, *others.nearest(points[part], own[part], NEAREST)

    def _in_time(self, dataset: Dataset, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rank of each entry's period, and of the period in which each row looks for neighbours."""
        count = len(self.period_names)
        if dataset.time is None or count == 1:
            codes, new = np.full(len(rows), -1), []
        else:
            codes, new = pd.factorize(dataset.time[rows])
        ranks = period_ranks([*self.period_names, *new])
        trained = np.unique(ranks[:count])
        searched = trained[np.linspace(0, len(trained) - 1, min(len(trained), _MOST_SEARCHES)).astype(int)]
        asked = np.append(ranks[count:], trained[-1])[codes]
        return ranks[self.periods], searched[(np.searchsorted(searched, asked, side="right") - 1).clip(0)]


def _keys(dataset: Dataset, columns: list[str]) -> list[np.ndarray]:
    """Hashes of each row's content, of its id if it has one, and of its point: the surest first."""
    assert dataset.location
    point = pd.DataFrame(dataset.location.coordinates.astype(np.float32))
    content = pd.concat([point, dataset.indicators[columns].astype(np.float32)], axis=1, ignore_index=True)
    named = [pd.Series(dataset.ids, dtype=object)] if dataset.id_column else []
    return [pd.util.hash_pandas_object(each, index=False).to_numpy() for each in (content, *named, point)]
