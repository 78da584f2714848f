"""Rows that are copies or near copies of each other, and so one place, whatever their columns are called.

Near copies form a cluster of the single-linkage tree that is far tighter than its distance to any other
row. Among rows scattered in m dimensions, s rows are r times nearer to each other than to the rest with a
chance of about r^(-m(s-1)). The tests below are on minus the logarithm of that, the cluster's surprise.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
import scipy

from urbanlab.methods.sampling import subsample

_MOST_COLUMNS, _FEWEST_COLUMNS, _FEWEST_ROWS = 100, 3, 30
_FINE = 12  # different values in a column
_CERTAIN, _CERTAIN_RATIO = 10.0, 4.0  # for a cluster alone; the surprise is beyond log(rows)
_LIKELY, _LIKELY_RATIO, _MOST_ROWS = 4.0, 1.15, 0.4  # where that share of all rows is in such clusters
_RATIO_IN_CELLS = 1.4
_AT_ONCE, _CELL, _PROBES, _TREES = 3000, 800, 3, 3


def joined(*labelings: np.ndarray) -> np.ndarray:
    """Label each row by the first of its group, where rows that any labeling calls equal are one group."""
    rows = np.tile(np.arange(len(labelings[0])), len(labelings))
    return _components(rows, np.concatenate([_firsts(labels) for labels in labelings]))


def exact_copies(indicators: pd.DataFrame) -> np.ndarray:
    """Label equal rows alike, unless the indicators are so coarse that rows are equal by chance."""
    rows = np.arange(len(indicators))
    labels = pd.factorize(pd.util.hash_pandas_object(indicators, index=False))[0]
    sizes = np.bincount(labels)[labels]
    if sizes.max() == 1 or labels.max() < _FEWEST_ROWS - 1:
        return rows
    expected = np.full(len(rows), float(len(rows)))
    for _, column in indicators.items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        absent = (column.isna() | column.eq(0)).to_numpy()
        expected *= np.where(absent, 1, (np.bincount(codes)[codes] - sizes + 1) / len(rows))
    # A row that many places share, or one that is mostly empty, is a placeholder.
    copied = (
        (sizes > 1)
        & (sizes <= max(len(rows) / 20, 3))
        & (expected < 0.1)
        & (indicators.notna().mean(axis=1).to_numpy() > 0.5)
    )
    if copied.sum() < 5 * expected.clip(max=0.1).sum():
        return rows
    return np.where(copied, labels, len(rows) + rows)


def near_copies(numbers: pd.DataFrame) -> np.ndarray:
    """Label near copies alike. A large table is searched in cells, and only if its first cells have some."""
    rows = np.arange(len(numbers))
    points, grain = _points(numbers)
    if points.shape[1] < _FEWEST_COLUMNS or len(rows) < _FEWEST_ROWS:
        return rows
    random = np.random.default_rng(0)
    whole = len(rows) <= _AT_ONCE
    probes = [rows] if whole else list(islice(_cells(points, rows, _CELL, random), _PROBES))

    def search(columns: np.ndarray, cells: list[np.ndarray]) -> tuple[np.ndarray, int]:
        labels, found = rows.copy(), 0
        for cell in cells:
            clusters = _clusters(
                points[np.ix_(cell, columns)], float(np.linalg.norm(grain[columns])), len(rows)
            )
            labels[cell] = cell[clusters]
            found += int((clusters != np.arange(len(cell))).sum())
        return labels, found

    trials = [(columns, *search(columns, probes)) for columns in _spaces(points[probes[0]])]
    columns, labels, found = max(trials, key=lambda trial: trial[2])
    if whole or found < 0.01 * sum(map(len, probes)):
        return labels
    alike = points[:, columns]
    return joined(*(search(columns, list(_cells(alike, rows, _CELL, random)))[0] for _ in range(_TREES)))


def _points(numbers: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Normal scores, which no unit or skew changes, and the least distance that each column can show."""
    scores, counts = [], []
    for position in subsample(np.arange(numbers.shape[1]), _MOST_COLUMNS):
        column = numbers.iloc[:, position].to_numpy(dtype=np.float64)
        values = np.unique(subsample(column[~np.isnan(column)], _AT_ONCE))
        if len(values) > 1:
            normal = scipy.special.ndtri((np.arange(len(values)) + 0.5) / len(values))
            scores.append(np.interp(column, values, normal).astype(np.float32))
            counts.append(len(values))
    sizes = np.array(counts)
    used = sizes >= (_FINE if (sizes >= _FINE).sum() >= _FEWEST_COLUMNS else 0)
    return np.reshape(scores, (-1, len(numbers)))[used].T.copy(), 1.25 / sizes[used]


def _cells(
    points: np.ndarray, rows: np.ndarray, most: int, random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Compact sets of rows, from halving along the line between two random rows again and again."""
    if len(rows) <= most:
        yield rows
        return
    inside = np.nan_to_num(points[rows])
    along = inside @ np.subtract(*inside[random.choice(len(rows), 2, replace=False)])
    for half in np.array_split(rows[np.argpartition(along, len(rows) // 2)], 2):
        yield from _cells(points, half, most, random)


def _spaces(points: np.ndarray) -> list[np.ndarray]:
    """All columns, and those in which nearest rows agree: a copy may differ in its date or serial number."""
    every = np.arange(points.shape[1])
    gaps = pd.DataFrame(np.abs(points - points[_distances(points).argmin(axis=1)])).mean().to_numpy()
    steady = every[gaps <= 1.5 * np.nanquantile(gaps, 0.25)]
    return [every, steady] if _FEWEST_COLUMNS <= len(steady) < len(every) else [every]


def _distances(points: np.ndarray) -> np.ndarray:
    """Euclidean, over the cells that both rows have. Rows that share too few are far apart."""
    known, filled = ~np.isnan(points), np.nan_to_num(points).astype(np.float64)
    columns = points.shape[1]
    if known.all():
        squares = (filled**2).sum(axis=1)
        distances = -2 * filled @ filled.T
        distances += squares
        distances += squares[:, None]
    else:
        squares, shared = filled**2 @ known.T, known @ known.T.astype(float)
        distances = (squares + squares.T - 2 * filled @ filled.T) * columns / shared.clip(min=1)
        distances[shared < max(columns / 2, _FEWEST_COLUMNS)] = 2 * columns
    np.fill_diagonal(distances, np.inf)
    return np.sqrt(distances.clip(min=0, out=distances), out=distances)


def _clusters(points: np.ndarray, grain: float, table: int) -> np.ndarray:
    """For each row, the position of a row that stands for its isolated cluster, or else its own."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    rows, distances = len(points), _distances(points)
    tree = linkage(squareform(distances, checks=False), "single")
    children, sizes = tree[:, :2].astype(int), np.r_[np.ones(rows, int), tree[:, 3].astype(int)]
    formed, merged = np.r_[np.full(rows, np.inf), np.hypot(tree[:, 2], grain)], np.zeros(len(sizes))
    merged[children] = tree[:, 2:3]
    ratios = np.where(sizes <= min(table / 6, rows / 3), merged / formed, 0)
    surprise = _dimension(points) * (sizes - 1) * np.log(ratios.clip(min=1))

    order, starts = leaves_list(tree), np.zeros(len(sizes), int)
    for node, (left, right) in zip(range(len(sizes) - 1, 0, -1), children[::-1].tolist(), strict=False):
        starts[left], starts[right] = starts[node], starts[node] + sizes[left]

    def labelled(accepted: np.ndarray) -> np.ndarray:
        """Of nested clusters, the more surprising wins. A certain one is never parted."""
        labels, free = np.arange(rows), np.ones(rows, bool)
        for node in np.flatnonzero(accepted)[np.argsort(-surprise[accepted])]:
            members = order[starts[node] : starts[node] + sizes[node]]
            if free[members].all() or ratios[node] >= _CERTAIN_RATIO:
                labels[members], free[members] = labels[members[0]], False
        return labels

    # A stray row lies well apart from any large cluster, so a large one needs the wider gap.
    least = _LIKELY_RATIO if rows == table else _RATIO_IN_CELLS
    likely = (surprise >= _LIKELY) & (ratios >= np.where(sizes > rows / 20, 1.25 * least, least))
    labels = labelled(likely)
    if (np.bincount(labels)[labels] > 1).mean() < _MOST_ROWS:
        return labelled((surprise >= np.log(rows) + _CERTAIN) & (ratios >= _CERTAIN_RATIO))
    if rows < table:  # a loose row's copies may be in another cell
        return labels
    # Copies are the rule here, so a row as near to another as copies are is one too.
    return _linked(labels, distances, 1.25 * np.quantile(formed[likely], 0.9))


def _linked(labels: np.ndarray, distances: np.ndarray, reach: float) -> np.ndarray:
    """Join each row that is in no cluster to its two nearest rows, where they are about equally near."""
    rows = np.arange(len(labels))
    loose = np.flatnonzero(np.bincount(labels)[labels] == 1)
    nearest = np.argpartition(distances[loose], 2, axis=1)[:, :2]
    first = distances[loose].min(axis=1, keepdims=True)
    near = distances[loose[:, None], nearest] <= np.minimum(reach, 1.25 * first)
    return _components(np.r_[rows, np.repeat(loose, 2)[near.ravel()]], np.r_[labels, nearest[near]])


def _components(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each row, the first row that the links lead to. Every row is in `rows`."""
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(rows)), (rows, others)), shape=(rows.max() + 1,) * 2)
    return _firsts(csgraph.connected_components(links)[1])


def _firsts(labels: np.ndarray) -> np.ndarray:
    codes = pd.factorize(labels)[0]
    return np.unique(codes, return_index=True)[1][codes]


def _dimension(points: np.ndarray) -> float:
    """The participation ratio of the columns' correlations, which errs low."""
    centred = np.nan_to_num(points) - np.nan_to_num(points).mean(axis=0)
    scatter = centred.T @ centred
    return float(np.trace(scatter) ** 2 / max((scatter**2).sum(), 1e-12))
