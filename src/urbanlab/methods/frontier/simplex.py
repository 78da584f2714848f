"""The revised simplex method, for thousands of small linear programs at once.

A DEA program has a handful of rows, so a general solver spends its time on being called. Here every step
is one array operation over all programs, which also share most of their columns. The few that are
too ill-conditioned for that, as near copies of a place can make them, go to SciPy's HiGHS.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_OPTIMAL, _COSTLY, _PIVOT, _TIE = 1e-11, 1e-9, 1e-9, 1e-13
_CLEARLY_INFEASIBLE, _LARGEST_INVERSE, _MOST_STEPS_PER_ROW = 1e-5, 1e6, 50


@dataclass(frozen=True)
class Vertex:
    """Each program's optimum. Its values are NaN if there is none."""

    own: np.ndarray
    """The values of the program's own variables."""
    columns: np.ndarray
    shared: np.ndarray
    """The values of those shared `columns`. All others are 0."""


def minimise(
    costs: Sequence[np.ndarray], own: np.ndarray, shared: np.ndarray, units: np.ndarray, allowed: np.ndarray
) -> Vertex:
    """For each program p, minimise cost · v where own[p] v + (shared / units[p]) μ = (0, ..., 0, 1).

    v and μ are not negative, and μ is 0 where it is not `allowed`. Each of `costs` breaks the ties of those
    before it. Shapes: a cost (v), `own` (programs, rows, v), `shared` (rows, μ), `units` (programs, rows),
    and `allowed` (programs, μ). `shared` is not negative, and has no column of zeros.
    """
    _, rows, width = own.shape
    simplex = _Simplex(own, shared, units, allowed)
    simplex.minimise(np.r_[np.zeros(width + shared.shape[1]), np.ones(rows)])
    shortfall = np.abs(simplex.values * (simplex.basis >= width + shared.shape[1])).sum(axis=1)
    simplex.feasible = shortfall < _OPTIMAL
    simplex.doubtful |= ~simplex.feasible & (shortfall < _CLEARLY_INFEASIBLE)
    for cost in costs:
        simplex.minimise(np.r_[cost, np.zeros(shared.shape[1] + rows)])
    vertex = simplex.vertex()
    for p in np.flatnonzero(simplex.doubtful):
        values = _by_highs(costs, np.hstack([own[p], shared / units[p, :, None] * allowed[p]]))
        vertex.own[p], mix = values[:width], np.r_[values[width:], np.zeros(rows)]
        largest = np.argsort(-mix, kind="stable")[:rows]
        vertex.columns[p], vertex.shared[p] = largest * (mix[largest] > 0), mix[largest]
    return vertex


def _by_highs(costs: Sequence[np.ndarray], matrix: np.ndarray) -> np.ndarray:
    from scipy.optimize import linprog

    (rows, width), sizes = matrix.shape, matrix[:, len(costs[0]) :].max(axis=0)
    scales = np.r_[np.ones(len(costs[0])), 1 / np.where(sizes > 0, sizes, np.inf)]
    values, upper = np.full(width, np.nan), np.full(width, np.inf)
    for cost in costs:
        padded, bounds = np.pad(cost, (0, width - len(cost))), np.c_[np.zeros(width), upper]
        found = linprog(padded, A_eq=matrix * scales, b_eq=np.eye(rows)[-1], bounds=bounds)
        if not found.success:
            break
        values, upper[found.lower.marginals > _COSTLY] = found.x * scales, 0
    return values


class _Simplex:
    """The variables are v, then μ, then one artificial variable for each row, which starts the basis."""

    def __init__(self, own: np.ndarray, shared: np.ndarray, units: np.ndarray, allowed: np.ndarray) -> None:
        count, rows, self._width = own.shape
        self._own, self._shared, self._per_unit = own, shared, 1 / units
        # Every column is scaled to a size near 1, so that tolerances are relative. A scale of 0 bars it.
        self._scales = np.hstack([np.ones((count, self._width)), allowed / (self._per_unit @ shared)])
        self.basis = np.tile(self._scales.shape[1] + np.arange(rows), (count, 1))
        self._basic_scales = np.ones((count, rows))
        # The basis's inverse, whose last column holds the values, and a vanishing perturbation of them.
        # These programs are highly degenerate, and the perturbation keeps them from cycling.
        start = np.c_[np.eye(rows), np.random.default_rng(0).uniform(1, 2, rows)]
        self._tableau = np.tile(start, (count, 1, 1))
        self.feasible, self.doubtful = np.ones(count, bool), np.zeros(count, bool)

    @property
    def values(self) -> np.ndarray:
        return self._tableau[:, :, -2]

    def minimise(self, cost: np.ndarray) -> None:
        """Step to the optimum, and bar the columns that would lead away from it."""
        active = np.flatnonzero(self.feasible & ~self.doubtful)
        for _ in range(_MOST_STEPS_PER_ROW * self.basis.shape[1]):
            if not len(active):
                return
            gains = self._gains(active, cost)
            entering = gains.argmax(axis=1)
            done = gains[np.arange(len(active)), entering] <= _OPTIMAL
            self._scales[active[done]] *= gains[done] > -_COSTLY
            active = active[~done]
            self._pivot(active, entering[~done])
            active = active[~self.doubtful[active]]
        self.doubtful[active] = True

    def _gains(self, active: np.ndarray, cost: np.ndarray) -> np.ndarray:
        """How fast each column lowers the cost."""
        basis = self.basis[active]
        prices = np.einsum("pi,pij->pj", cost[basis], self._tableau[active, :, :-1])
        gains = self._scales[active]
        gains[:, : self._width] *= np.einsum("pi,pij->pj", prices, self._own[active]) - cost[: self._width]
        gains[:, self._width :] *= (prices * self._per_unit[active]) @ self._shared
        program, row = np.nonzero(basis < gains.shape[1])
        gains[program, basis[program, row]] = 0
        return gains

    def _pivot(self, active: np.ndarray, entering: np.ndarray) -> None:
        each, tableau, scale = np.arange(len(active)), self._tableau[active], self._scales[active, entering]
        column = np.where(
            (entering < self._width)[:, None],
            self._own[active, :, np.minimum(entering, self._width - 1)],
            self._shared.T[np.maximum(entering - self._width, 0)] * self._per_unit[active] * scale[:, None],
        )
        fall = np.einsum("pij,pj->pi", tableau[:, :, :-1], column)
        limiting = fall > _PIVOT * np.abs(fall).max(axis=1, keepdims=True)
        per_fall = 1 / np.where(limiting, fall, 1)
        values = np.maximum(tableau[:, :, -2], 0)
        reach = np.where(limiting, (values + _TIE) * per_fall, np.inf).min(axis=1, keepdims=True)
        first = limiting & (values * per_fall <= reach)
        leaving = np.where(first, tableau[:, :, -1] * per_fall, np.inf).argmin(axis=1)
        row = tableau[each, leaving] * per_fall[each, leaving, None]
        tableau -= np.einsum("pi,pj->pij", fall, row)
        tableau[each, leaving] = row
        self._tableau[active] = tableau
        self.basis[active, leaving], self._basic_scales[active, leaving] = entering, scale
        self.doubtful[active] = ~limiting.any(axis=1) | (np.abs(row[:, :-1]).max(axis=1) > _LARGEST_INVERSE)

    def vertex(self) -> Vertex:
        values = np.where(self.values > _OPTIMAL, self.values * self._basic_scales, 0)
        values[~self.feasible] = np.nan
        own = np.einsum("pi,pij->pj", values, self.basis[:, :, None] == np.arange(self._width))
        is_shared = (self.basis >= self._width) & (self.basis < self._scales.shape[1])
        return Vertex(own, (self.basis - self._width) * is_shared, values * is_shared)
