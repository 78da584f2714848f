"""A target that is computed from indicators: a weighted sum, a product, a ratio or a share of them.

Each form becomes a linear equation, such as y·people = a + b for a sum per head. Its few terms are chosen
by forward selection, on the rows that fit best. The formula counts only if it then gives the target to
within the rounding of the figures, which no honest predictor does.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.methods.sampling import subsample
from urbanlab.methods.sparse_fit import least_trimmed, unexplained

_MOST_ROWS, _FEWEST_ROWS = 500, 20
_FEW_COLUMNS = 24
_TRIED = 2  # pivots, for each form
_EXACT = 1e-3  # as a share of the target's size or spread
_COARSEST = 0.15  # rounding beyond this share of the spread would let a mere fit pass
# Shares of rows. Revised figures leave a formula exact in only many of them, or some for a plain sum.
_NEARLY_ALL, _MANY, _SOME = 0.9, 0.35, 0.15


@dataclass(frozen=True, eq=False)
class _Form:
    """`left` is a weighted sum of the columns of `terms`, which come from the indicators `sources`."""

    left: np.ndarray
    terms: np.ndarray
    sources: np.ndarray
    target_of: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    """The target, from the indicators, the weights of the terms, and the constant."""
    pivot: tuple[int, ...] = ()


def formula_columns(numbers: pd.DataFrame, target: np.ndarray) -> list[str]:
    """The columns of every formula that gives the target, such as both of its breakdowns."""
    rows = subsample(np.random.default_rng(0).permutation(len(target)), _MOST_ROWS)
    numbers, target = numbers.iloc[np.sort(rows)], target[np.sort(rows)]
    numbers = numbers.loc[:, (numbers.count() >= _FEWEST_ROWS) & (numbers.max() > numbers.min())]
    found: list[str] = []
    while len(found) < numbers.shape[1] and len(np.unique(target)) > 3:
        left = numbers.drop(columns=found)
        values = left.to_numpy(dtype=np.float64)
        with np.errstate(all="ignore"):
            used = next(
                filter(None, (_solved(form, values, target) for form in _forms(values, target))), None
            )
        if not used:
            break
        found += list(left.columns[used])
    return found


def _forms(x: np.ndarray, y: np.ndarray) -> Iterator[_Form]:
    every = np.arange(x.shape[1])

    def total(x: np.ndarray, weights: np.ndarray, constant: np.ndarray) -> np.ndarray:
        return x[:, weights != 0] @ weights[weights != 0] + constant

    yield _Form(y, x, every, total)
    yield _Form(np.log(y), np.log(x), every, lambda x, *fit: np.exp(total(np.log(x), *fit)))
    yield _Form(y, np.log(x), every, lambda x, *fit: total(np.log(x), *fit))
    for base in (np.e, 10.0) if np.abs(y).max() < 50 else ():
        yield _Form(base**y, x, every, lambda x, *fit, base=base: np.log(total(x, *fit)) / np.log(base))

    # With one indicator as the pivot: a sum over it, it over a sum, and it times a sum.
    for power, sign in ((1, 1), (-1, 1), (1, -1)):
        core = y**power - (np.nanmedian(y**power) if sign > 0 else 0)
        for pivot in np.argsort(unexplained(x, core[:, None] * x**sign))[:_TRIED].tolist():

            def ratio(
                x: np.ndarray, *fit: np.ndarray, at: int = pivot, p: int = power, s: int = sign
            ) -> np.ndarray:
                return (total(x, *fit) / x[:, at] ** s) ** p

            yield _Form(y**power * x[:, pivot] ** sign, x, every, ratio, (pivot,))

    # A sum over a sum: y·pivot = Σ a·x - Σ b·y·x.
    if not 2 <= len(every) <= _FEW_COLUMNS:
        return
    both = [np.c_[x, y[:, None] * np.delete(x, pivot, axis=1)] for pivot in every]
    left = [unexplained(both[pivot], (y - np.median(y))[:, None] * x[:, [pivot]])[0] for pivot in every]
    for pivot in np.argsort(left)[:_TRIED].tolist():

        def shares(x: np.ndarray, weights: np.ndarray, constant: np.ndarray, at: int = pivot) -> np.ndarray:
            above, below = weights[: x.shape[1]], np.insert(-weights[x.shape[1] :], at, 1)
            return total(x, above, constant) / total(x, below, 0 * constant)

        yield _Form(y * x[:, pivot], both[pivot], np.r_[every, np.delete(every, pivot)], shares, (pivot,))


def _solved(form: _Form, x: np.ndarray, y: np.ndarray) -> list[int] | None:
    """The indicators of the formula, if the form has one that holds."""
    if (fit := least_trimmed(form.terms, form.left)) is None:
        return None

    def used(weights: np.ndarray) -> list[int]:
        return sorted({*form.pivot, *form.sources[weights != 0].tolist()})

    def holds(weights: np.ndarray, constant: np.ndarray) -> bool:
        exact = form.target_of(x, weights, constant)
        slack = [_rounding(y)]
        for column in used(weights):
            nudged = x.copy()
            nudged[:, column] += _rounding(x[:, column])
            slack.append(np.abs(form.target_of(nudged, weights, constant) - exact))
        rounding = np.minimum(np.sum(slack, axis=0), 2 * np.linalg.norm(slack, axis=0))
        return _agrees(exact, y, rounding, int(np.count_nonzero(weights)), _SOME if constant == 0 else _MANY)

    plain = (_as_plain_sum(fit[0]), np.zeros(()))
    holding = next((each for each in (plain, fit) if each[0].any() and holds(*each)), None)
    columns = used(_without_idle_terms(form, *holding)) if holding else []
    return columns if len(columns) > 1 else None


def _as_plain_sum(weights: np.ndarray) -> np.ndarray:
    """Most identities only add and subtract, which a fit to many revised figures comes near but misses."""
    return np.where(np.abs(np.abs(weights) - 1) < 0.4, np.sign(weights), 0)


def _without_idle_terms(form: _Form, weights: np.ndarray, constant: np.ndarray) -> np.ndarray:
    """A term that hardly moves the typical row was chosen for a few wrong rows, and is no part."""
    parts = form.terms[:, weights != 0] * weights[weights != 0]
    errors = np.abs(form.left - parts.sum(axis=1) - constant)
    known = np.isfinite(errors)
    moves = np.quantile(np.abs(parts[known] - np.median(parts[known], axis=0)), 0.9, axis=0)
    floor = max(np.quantile(errors[known], _SOME), 1e-9 * moves.max())
    needed = weights.copy()
    needed[weights != 0] *= moves > 3 * floor
    return needed


def _agrees(computed: np.ndarray, y: np.ndarray, rounding: np.ndarray, terms: int, least: float) -> bool:
    # Rows that share the commonest value, such as zero, would agree with many a formula.
    known = np.isfinite(computed) & np.isfinite(rounding) & (y != pd.Series(y).mode()[0])
    if known.sum() < max(_FEWEST_ROWS - 5, 2 * terms + 5):
        return False
    y, errors, rounding = y[known], np.abs(computed - y)[known], rounding[known]
    spread = np.ptp(np.quantile(y, [0.16, 0.84])) / 2
    exact = _EXACT * np.minimum(np.abs(y), np.abs(y - np.median(y)) + spread) + 1e-9 * spread
    if np.mean(errors <= exact) >= _NEARLY_ALL:
        return True
    allowed = exact + np.minimum(rounding, _COARSEST * (spread + np.abs(y - np.median(y))))
    inside, coarseness = errors <= allowed, np.median(rounding) / spread
    if inside.mean() >= _NEARLY_ALL:
        return bool(coarseness <= _COARSEST)
    # A close fit has as many errors just beyond the rounding as within it.
    beyond = np.sum(~inside & (errors <= 3 * allowed))
    enough = inside.sum() >= max(least * len(y), 3 * terms + 15)
    close = coarseness <= _COARSEST / 5 and np.median(errors) <= _COARSEST / 1.5 * spread
    return bool(enough and close and beyond <= inside.sum() / 4)


def _rounding(values: np.ndarray) -> np.ndarray:
    """The most that each value can be off, by the decimals or the significant digits that its column has."""
    known = values[np.isfinite(values) & (values != 0)]

    def unit(scale: np.ndarray | float, powers: range) -> float:
        steps = (10.0**power for power in powers)
        return next(
            (
                step
                for step in steps
                if np.mean(np.abs((whole := known / scale / step) - whole.round()) < 1e-3) >= 0.9
            ),
            0,
        )

    def leading(each: np.ndarray) -> np.ndarray:
        return 10 ** np.floor(np.log10(np.abs(each)))

    top = int(np.log10(np.median(np.abs(known)))) if len(known) else 0
    decimals, digits = unit(1.0, range(top, top - 9, -1)), unit(leading(known), range(-1, -6, -1))
    return np.maximum(decimals, digits * leading(values)) / 2
