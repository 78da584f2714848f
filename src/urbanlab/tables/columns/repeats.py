"""Places that repeat, found by how a table is built and not by the names of its columns.

A column holds such places where it forms a grid with the periods, or where its rows are much alike.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.methods.sampling import subsample
from urbanlab.tables.columns.keys import (
    distinct_pairs,
    holds_labels,
    holds_years,
    is_called_place,
    is_serial,
    is_whole,
    may_name_places,
    parts_of_key,
)
from urbanlab.tables.columns.resemblance import Pairs
from urbanlab.tables.splits import FEWEST_PLACES
from urbanlab.tables.target import Target

_MOST_ROWS, _MOST_COLUMNS, _MOST_PARTNERS = 50_000, 64, 24
# Intraclass correlations. Cities of one province reach about 0.5.
_SOME, _MUCH, _COPIES, _SAME = 0.25, 0.6, 0.75, 0.9
# The share of a grid's cells that have a row.
_SPARSE, _HALF, _FULL = 0.25, 0.5, 0.8


@dataclass(frozen=True, eq=False)
class Repeats:
    labels: pd.Series
    column: str | None
    """The column that holds the labels, where they are names or codes as they stand."""
    evidence: str


@dataclass(frozen=True, eq=False)
class _Candidate:
    repeats: Repeats
    size: int
    named: bool
    alike: float
    clashes: float


def find_repeats(frame: pd.DataFrame, time: pd.Series | None, target: Target | None) -> Repeats | None:
    """The places of a panel. None where no column, part of a key or order of the rows shows any."""
    frame = frame.drop(columns=[] if time is None else [time.name], errors="ignore").reset_index(drop=True)
    sample = np.sort(np.random.default_rng(0).permutation(len(frame))[:_MOST_ROWS])
    names = [name for name in frame if may_name_places(frame[name])]
    keys = [name for name in names if frame[name].is_unique]
    amounts = frame.columns.difference(names, sort=False)
    repeated = (name for name in amounts if _repeats_often(frame[name]))
    columns = [*(name for name in names if name not in keys), *repeated][:_MOST_COLUMNS]
    places = [Repeats(frame[name], _if_label(frame[name]), f"column '{name}'") for name in columns]
    periods = {name: frame[name] for name in columns}
    for name in keys[:3]:
        for number, parts in enumerate(parts_of_key(frame[name])):
            places.append(Repeats(parts["place"], None, f"a part of column '{name}'"))
            periods[f"{name}\0{number}"] = parts["period"]
    periods = dict(sorted(periods.items(), key=lambda item: not may_name_places(item[1]))[:_MOST_PARTNERS])
    counters = [name for name in periods if name in columns and _if_label(frame[name])]
    by_order = [each for name in counters for each in _by_order(frame[name])]
    dates = {name for name, column in periods.items() if holds_years(column)}
    if time is not None:
        periods[str(time.name)] = time = time.reset_index(drop=True)
        dates.add(str(time.name))
        by_order += _by_order(time)
    if not places and not by_order:
        return None

    ranks = frame[subsample(amounts.to_numpy(), _MOST_COLUMNS)].iloc[sample].rank(pct=True)
    grid = pd.DataFrame({name: pd.factorize(column.iloc[sample])[0] for name, column in periods.items()})
    keyed = not all(is_serial(frame[name]) for name in keys)
    judge = _Judge(sample, ranks, grid, dates, target, keyed, any(map(is_called_place, keys)))
    places = [each for each in places if each.labels.name not in dates]
    found = [candidate for each in places if (candidate := judge.of_column(each))]
    return _best(found) if found else next(filter(judge.of_order, by_order), None)


@dataclass(frozen=True, eq=False)
class _Judge:
    sample: np.ndarray
    ranks: pd.DataFrame
    grid: pd.DataFrame
    dates: set[str]
    target: Target | None
    keyed: bool
    """Each row has a name or code of its own, so only strong evidence makes several rows one place."""
    places_keyed: bool
    """That key is called a place, so another column that is called one is a wider area."""

    def of_column(self, repeats: Repeats) -> _Candidate | None:
        labels = repeats.labels
        sizes = labels.value_counts()
        if len(sizes) < 3 or (measured := self._measure(labels)) is None:
            return None
        pairs, features, target = measured
        named = repeats.column is not None and holds_labels(labels)
        crossed = pairs.crossed_with(self.grid.drop(columns=[labels.name], errors="ignore"))
        cells = {others: math.prod(self.grid[other].max() + 1 for other in others) for others in crossed}
        fill = sizes.mean() / min(cells.values(), default=np.inf)
        dated = any(self.dates & {*others} and (len(others) == 1 or fill >= _SPARSE) for others in crossed)
        # A shared name needs its state to make a grid with the years, and its code does not.
        clashes = min((share + 0.1 * (len(others) - 1) for others, share in crossed.items()), default=1)
        alike, coded = max(features, target), named or labels.dtype != "float64"

        if len(sizes) < FEWEST_PLACES:
            sure = fill >= _SPARSE and features >= _COPIES
        elif dated and coded:
            sure = True
        elif fill < (_HALF if dated else _SPARSE):
            sure = False
        elif (self.keyed or repeats.column is None) and not dated:
            sure = features >= _MUCH or target >= _SAME
        else:
            sure = alike >= _SOME or (labels.dtype != "float64" and named and fill >= _FULL)
        # Among copies of rows, every amount repeats as a code would.
        if (
            not sure
            and len(sizes) >= FEWEST_PLACES
            and (named or not pairs.mostly_equal(self.ranks.to_numpy()))
        ):
            titled = is_called_place(str(labels.name)) and not self.places_keyed
            called = named and (len(sizes) >= 0.7 * len(labels) or titled)
            sure = (called and alike >= _SOME) or self._without_grid(sizes, features, target)
        return _Candidate(repeats, len(sizes), named, alike, clashes) if sure else None

    def _without_grid(self, sizes: pd.Series, features: float, target: float) -> bool:
        """Groups of like size whose rows are near copies, or which have one target each."""
        if sizes.max() > max(3 * sizes.mean(), 12) or are_the_classes(len(sizes), self.target):
            return False
        if features >= _COPIES and self.ranks.shape[1] >= 3:
            return True
        balanced = sizes.max() <= 1.5 * sizes.mean()
        return target >= _SAME and (not self.keyed or features >= (_SOME if balanced else _MUCH))

    def of_order(self, repeats: Repeats) -> bool:
        if repeats.labels.nunique() < FEWEST_PLACES or (measured := self._measure(repeats.labels)) is None:
            return False
        return max(measured[1:]) >= 1.5 * _SOME

    def _measure(self, labels: pd.Series) -> tuple[Pairs, float, float] | None:
        """Pairs of rows with one label, and how alike their indicators and their targets are."""
        codes, values = pd.factorize(labels.iloc[self.sample], sort=True)
        if len(values) < 2 or len((pairs := Pairs.of(codes)).rows) < 5:
            return None
        numbers = pd.api.types.is_numeric_dtype(labels)
        features = pairs.resemblance(
            self.ranks.drop(columns=[labels.name], errors="ignore").to_numpy(), numbers
        )
        if self.target is None:
            return pairs, features, 0.0
        ranks = pd.DataFrame(self.target.values[self.sample]).rank(pct=True).to_numpy()
        return pairs, features, pairs.resemblance(ranks, numbers, classes=not self.target.ordered)


def are_the_classes(groups: int, target: Target | None) -> bool:
    """So few groups of like rows are well-separated classes, and no places."""
    return bool(target and not target.cuts and groups <= 2 * len(target.classes))


def _best(found: list[_Candidate]) -> Repeats:
    """The column that fits a grid best, and of those that do, a name or code whose rows are most alike."""

    def is_part(one: _Candidate, other: _Candidate) -> bool:
        """As a place's several names or areas are parts of it."""
        wider = (
            other.size < one.size and other.clashes <= min(one.clashes, 0.5) and other.size >= FEWEST_PLACES
        )
        return wider and distinct_pairs(one.repeats.labels, other.repeats.labels) <= 1.05 * one.size

    found = [one for one in found if not any(is_part(one, other) for other in found)]
    most = max(each.alike for each in found)
    return min(
        found,
        key=lambda each: (
            each.alike < most - 0.4,
            each.clashes,
            not each.named,
            -each.size,
            each.repeats.labels.dtype == "float64",
        ),
    ).repeats


def _if_label(column: pd.Series) -> str | None:
    return str(column.name) if column.dtype != "float64" or is_whole(column) else None


def _repeats_often(column: pd.Series) -> bool:
    values = column.to_numpy()
    if len(values) > _MOST_ROWS and not is_whole(column):
        return bool(pd.Series(values).isin(values[:100]).sum() >= 140) and not np.isnan(values).any()
    return not np.isnan(values).any() and len(pd.unique(values)) <= 0.7 * len(values)


def _by_order(period: pd.Series) -> Iterator[Repeats]:
    """The places, if rows come in the same order in each period, or each place's periods in a run."""
    evidence = f"the order of the rows and column '{period.name}'"
    counts = period.value_counts(dropna=False)
    if len(counts) > 1 and counts.min() == counts.max():
        yield Repeats(period.groupby(period, dropna=False).cumcount(), None, evidence)
    if period.dtype == "float64" and (period.diff() == 1).mean() >= 0.4:
        yield Repeats((period.diff() <= 0).cumsum().rename(None), None, evidence)
