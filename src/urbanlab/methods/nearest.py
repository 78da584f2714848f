"""The nearest points that belong to others."""

import numpy as np
import scipy

# A group of up to this many points is skipped by asking for that many more.
_SMALL_GROUP = 32


class Others:
    """Finds, for any point, the nearest of `points` that are outside its own group.

    Large groups, such as regions, are halved again and again, and each half looks in the other. So a search
    takes n log n time for any size of group.

    Examples
    --------
    >>> line, groups = np.array([[0.0], [1.0], [3.0]]), np.array([0, 0, 1])
    >>> Others(line, groups).nearest(line, groups, 1)[1].ravel()
    array([2, 2, 1])
    """

    def __init__(self, points: np.ndarray, groups: np.ndarray, positions: np.ndarray | None = None) -> None:
        positions = np.arange(len(points)) if positions is None else positions
        self._tree = scipy.spatial.KDTree(points, balanced_tree=False, compact_nodes=True)
        self._groups, self._positions = np.append(groups, -1), np.append(positions, -1)
        names, sizes = np.unique(groups, return_counts=True)
        self._largest, self._halves = sizes.max(initial=0), []
        self._only = names[0] if len(names) == 1 else None
        if self._largest > _SMALL_GROUP and len(names) > 1:
            self._middle = names[len(names) // 2]
            sides = groups < self._middle, groups >= self._middle
            self._halves = [Others(points[side], groups[side], positions[side]) for side in sides]

    def nearest(self, points: np.ndarray, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Distances and positions, as [points, count] with the nearest first, or inf and -1 past the last.

        Groups are numbered from 0, and a point of group -1 has none.
        """
        distances, positions = np.full((len(points), count), np.inf), np.full((len(points), count), -1)
        free = groups < 0 if self._only is None else groups != self._only
        distances[free], found = self._query(points[free], count)
        positions[free] = self._positions[found]
        if self._halves:
            sides = ~free & (groups < self._middle), groups >= self._middle
            for rows, own, other in zip(sides, self._halves, self._halves[::-1], strict=True):
                within, found = own.nearest(points[rows], groups[rows], count)
                beyond, more = other._query(points[rows], count)
                distances[rows], positions[rows] = _least(
                    np.c_[within, beyond], np.c_[found, other._positions[more]], count
                )
        elif self._only is None:
            every, found = self._query(points[~free], count + self._largest)
            every[self._groups[found] == groups[~free, None]] = np.inf
            distances[~free], positions[~free] = _least(every, self._positions[found], count)
        return distances, positions

    def _query(self, points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        return self._tree.query(points, np.arange(1, count + 1))


def _least(distances: np.ndarray, positions: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    order = distances.argsort(axis=1, kind="stable")[:, :count]
    distances, positions = (np.take_along_axis(each, order, axis=1) for each in (distances, positions))
    return distances, np.where(np.isinf(distances), -1, positions)
