"""The Bayesian bootstrap over places (Rubin, 1981), for any score that follows from sums.

Resampling alone finds no doubt about what the rows never showed: a miss in a class of two rows, or an error
larger than all so far. So each draw also adds one unseen place, which turns out well or badly. For a plain
share, the draws' percentiles are then the mid-p interval.
"""

from functools import lru_cache

import numpy as np
import pandas as pd
import scipy

DRAWS = 2000
# More places than this are resampled in random bundles, which are as independent as the places are.
_MOST_UNITS = 2000
_HEAVIEST_TAIL = 2.0


class Sample:
    """The rows as they were observed. Each result has a first axis of length 1."""

    unlucky = np.array([False])

    def sums(self, cells: np.ndarray, size: int, amounts: np.ndarray | float = 1.0) -> np.ndarray:
        """[draws, size]: the rows' amounts summed by cell."""
        return np.bincount(cells, np.broadcast_to(amounts, len(cells)), size)[None]

    def total(self, amounts: np.ndarray) -> np.ndarray:
        return self.sums(np.zeros(len(amounts), dtype=np.int64), 1, amounts)[:, 0]

    def share(
        self, part: np.ndarray, whole: np.ndarray, of: np.ndarray | int | None = None, unseen: float = 1
    ) -> np.ndarray:
        """`part / whole`, where `whole` counts the rows of the class or classes `of`, or else all rows.

        `unseen` weighs the unseen place: under 1 where few rows are all in or all out of `part`.
        """
        return part / whole

    def unbounded_total(self, amounts: np.ndarray, like: np.ndarray) -> np.ndarray:
        """The total of amounts with no upper limit, whose tail may be as heavy as that of `like`."""
        return self.total(amounts)


class Resamples(Sample):
    """The rows as observed, and then `DRAWS` times with random weights for their places.

    The weights depend on the places alone, so two models' results on the same rows are paired. How an unseen
    place turns out is each model's own, and follows from `salt`.
    """

    def __init__(self, places: np.ndarray, truth: np.ndarray, classes: int, salt: int) -> None:
        self._places, names = pd.factorize(places, sort=True)
        self._shared, self._own = np.random.default_rng(0), np.random.default_rng([1, salt])
        units = min(len(names), _MOST_UNITS)
        self._units = self._shared.permutation(len(names))[self._places] % units
        self._weights = _place_weights(units, DRAWS)
        # One luck for a whole draw, since a model that misses one rare class tends to miss the others.
        self._luck = self._shared.random(1 + DRAWS)
        self.unlucky = np.r_[False, self._luck[1:] < 0.5]
        self._counts = np.bincount(truth, minlength=classes)
        self._alike = _design_effects(self._places, truth, classes)
        self._rows_of_place = len(places) / effective_places(places)

    def sums(self, cells: np.ndarray, size: int, amounts: np.ndarray | float = 1.0) -> np.ndarray:
        entries = np.broadcast_to(amounts, len(cells)), (cells, self._units)
        return (scipy.sparse.csr_array(entries, shape=(size, len(self._weights))) @ self._weights).T

    def share(
        self, part: np.ndarray, whole: np.ndarray, of: np.ndarray | int | None = None, unseen: float = 1
    ) -> np.ndarray:
        alike = np.average(self._alike, weights=self._counts) if of is None else self._alike[of]
        weights = unseen * alike * self._unseen_weights(part.shape)
        own, shared = ((self._luck > rng.random(part.shape).T).T for rng in (self._own, self._shared))
        # Two models can differ on all the years of a place, but not on all the buildings of a block. Nor does
        # a class that the rows lack set them apart.
        apart = np.minimum(alike / self._rows_of_place, 1) * (of is None or self._counts[of] > 0)
        shares = (part + weights * (apart * own + (1 - apart) * shared)) / (whole + weights)
        # The draws of a share of a few rows vary less than new samples do, by about this much in simulation.
        seen = whole[0] / alike
        stretched = shares[0] + (shares - shares[0]) * np.sqrt(1 + 4 * seen / (seen + 3) ** 2)
        return np.where(seen > 0, stretched, shares)

    def unbounded_total(self, amounts: np.ndarray, like: np.ndarray) -> np.ndarray:
        """Half the draws take the worst place for a fluke. The others add a worse one, from a Pareto tail."""
        largest = 1 + int(np.sqrt(len(amounts)))
        index = max(_tail_index(each, largest) for each in (amounts, like))
        indices = index * largest / self._shared.gamma(largest, size=1 + DRAWS)
        beyond = self._shared.random(1 + DRAWS) ** -np.minimum(indices, _HEAVIEST_TAIL)
        excess = amounts - amounts.mean()
        by_place = np.bincount(self._places, excess)
        worse = self._unseen_weights((1 + DRAWS,)) * (by_place.max() + excess.max() * (beyond - 1))
        fluke = np.r_[0, self.total(excess * (self._places == by_place.argmax()))[1:]]
        return self.total(amounts) + np.where(self.unlucky, worse, -fluke)

    def _unseen_weights(self, shape: tuple[int, ...]) -> np.ndarray:
        weights = self._shared.standard_exponential(shape)
        weights[0] = 0
        return weights


def effective_places(places: np.ndarray) -> float:
    """How many places of equal size these are worth (Kish, 1965)."""
    rows = np.bincount(pd.factorize(places)[0]).astype(float)
    return float(rows.sum() ** 2 / (rows**2).sum())


@lru_cache(maxsize=1)
def _place_weights(units: int, draws: int) -> np.ndarray:
    weights = np.random.default_rng(3).standard_exponential((units, 1 + draws))
    weights[:, 0] = 1
    return weights


def _tail_index(amounts: np.ndarray, largest: int) -> float:
    """Hill's estimate from that many of the largest amounts. From 1, a Pareto tail has no mean."""
    top = np.sort(amounts[amounts > 0])[-largest - 1 :]
    return float(np.log(top[1:] / top[0]).mean()) if len(top) > 1 else 0.0


def _design_effects(places: np.ndarray, truth: np.ndarray, classes: int) -> np.ndarray:
    """For each class, how many of its rows come as one, such as the years of a place that keeps its class."""
    rows, shares = np.bincount(places).astype(float), np.bincount(truth, minlength=classes) / len(truth)
    counts = scipy.sparse.csr_array((np.ones(len(truth)), (truth, places)), shape=(classes, len(rows)))
    squares = (counts**2).sum(axis=1) - 2 * shares * (counts @ rows) + shares**2 * (rows @ rows)
    if_independent = len(truth) * shares * (1 - shares)
    effects = np.divide(squares, if_independent, out=np.full(classes, rows.mean()), where=if_independent > 0)
    return effects.clip(min=1)
