"""Classes for a map's colours."""

import numpy as np

_MOST_ENDS = 200


def natural_breaks(values: np.ndarray, classes: int) -> np.ndarray:
    """The largest value of each class, for classes that vary least within (Fisher, 1958).

    Few values make fewer classes. Of very many, only evenly spaced ranks and amounts may end a class.

    Examples
    --------
    >>> natural_breaks(np.array([1, 2, 3, 20, 21, 50]), 3)
    array([ 3, 21, 50])
    """
    ends, rising = np.unique(values), np.sort(values)
    if len(ends) <= classes:
        return ends
    if len(ends) > 2 * _MOST_ENDS:
        by_amount = ends.searchsorted(np.linspace(ends[0], ends[-1], _MOST_ENDS), "right") - 1
        ends = ends[np.union1d(by_amount, np.linspace(0, len(ends) - 1, _MOST_ENDS).astype(int))]
    below = np.r_[0, rising.searchsorted(ends, "right")]
    sums = np.r_[0, (rising - rising.mean(dtype=float)).cumsum()][below]
    sizes = below - below[:, None]
    # The sum of squares between classes that a class from one end to a later one adds.
    explained = np.where(sizes > 0, (sums - sums[:, None]) ** 2 / sizes.clip(1), -np.inf)
    best, starts = explained[0], list[np.ndarray]()
    for _ in range(classes - 1):
        totals = best[:, None] + explained
        best, starts = totals.max(axis=0), [totals.argmax(axis=0), *starts]
    chosen = [len(ends)]
    for start in starts:
        chosen.insert(0, start[chosen[0]])
    return ends[np.array(chosen) - 1]
