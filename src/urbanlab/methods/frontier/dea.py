"""Data envelopment analysis: radial efficiency under constant (CCR) or variable (BCC) returns to scale."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

TOLERANCE = 1e-7
# Calling the solver costs more than one place's program, so this many are solved as one.
_BLOCK = 64
_PRICES = 512


@dataclass(frozen=True)
class Envelopment:
    scores: np.ndarray
    """1 on the frontier, less inside it, more beyond it, and NaN where the program has no solution."""
    shares: np.ndarray
    """The λ of each place (rows) on each of the frontier's members (columns)."""


class Frontier:
    """The best practice among some places. Each needs a positive input and a positive output."""

    def __init__(self, inputs: np.ndarray, outputs: np.ndarray, *, variable: bool, orientation: str) -> None:
        self._variable, self._by_input = variable, orientation == "input"
        self._inputs = inputs.shape[1]
        places = np.hstack([inputs, outputs])
        # A place inside the frontier of a few leaders is inside that of all, and no program needs it.
        leaders = _leaders(inputs, outputs, variable)
        outer = np.flatnonzero(~self._inside(places, places[leaders]))
        self.members = outer[~self._inside(places[outer], places[outer])]
        self._reference = places[self.members]

    def measure(self, inputs: np.ndarray, outputs: np.ndarray) -> Envelopment:
        """Input orientation: the least θ with Xλ ≤ θ x and Yλ ≥ y. Output: 1 / φ for the greatest φ
        with Xλ ≤ x and Yλ ≥ φ y. λ ≥ 0, and under variable returns its sum is 1.
        """
        return self._solve(np.hstack([inputs, outputs]), self._reference)

    def _inside(self, places: np.ndarray, reference: np.ndarray) -> np.ndarray:
        return self._solve(places, reference).scores < 1

    def _solve(self, places: np.ndarray, reference: np.ndarray) -> Envelopment:
        blocks = np.split(places, range(_BLOCK, len(places), _BLOCK))
        solved = np.vstack([self._programs(block, reference) for block in blocks])
        factor = np.where(solved[:, 0] > 0, solved[:, 0], np.nan)
        scores = factor if self._by_input else 1 / factor
        return Envelopment(np.where(np.abs(scores - 1) < TOLERANCE, 1, scores), solved[:, 1:])

    def _programs(self, places: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """A row per place: θ or φ, then λ."""
        count, width = len(places), 1 + len(reference)
        is_input = np.arange(places.shape[1]) < self._inputs
        sign, radial = np.where(is_input, 1.0, -1.0), is_input == self._by_input
        # Each constraint is in units of the place's own value, so the solver's tolerances are relative.
        least = np.where(reference > 0, reference, np.inf).min(axis=0)
        unit = np.where(places > 0, places, least)
        own, others = sign * (places > 0), sign * reference / unit[:, None]
        blocks = np.concatenate([-(own * radial)[:, None], others], axis=1).transpose(0, 2, 1)
        convexity = np.tile(np.arange(width) > 0, (count, 1, 1)).astype(float)
        result = linprog(
            np.tile(np.eye(1, width)[0], count) * (1 if self._by_input else -1),
            A_ub=_diagonal(blocks),
            b_ub=(own * ~radial).ravel(),
            A_eq=_diagonal(convexity) if self._variable else None,
            b_eq=np.ones(count) if self._variable else None,
            options={"presolve": False},
        )
        if result.success:
            return result.x.reshape(count, width)
        if count == 1:
            return np.full((1, width), np.nan)
        return np.vstack([self._programs(half, reference) for half in np.array_split(places, 2)])


def _leaders(inputs: np.ndarray, outputs: np.ndarray, variable: bool) -> np.ndarray:
    """The places that do best at some arbitrary prices. They speed the search and change no score."""
    rng = np.random.default_rng(0)

    def worth(amounts: np.ndarray) -> np.ndarray:
        typical = amounts.mean(axis=0)
        return amounts / np.where(typical > 0, typical, 1) @ rng.lognormal(0, 2, (amounts.shape[1], _PRICES))

    cost, revenue = worth(inputs), worth(outputs)
    return np.unique((revenue - cost if variable else revenue / cost).argmax(axis=0))


def _diagonal(blocks: np.ndarray) -> sparse.bsr_array:
    return sparse.bsr_array(
        (np.ascontiguousarray(blocks), np.arange(len(blocks)), np.arange(len(blocks) + 1))
    )
