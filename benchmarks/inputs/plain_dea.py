"""Each measure of efficiency as its paper prints it, in one call of SciPy's `linprog`.

`place` and `others` are each (inputs, outputs, undesirable outputs), with a row for each of the others.
"""

import numpy as np
from scipy.optimize import linprog


def _least(cost, at_most, limits, equal, amounts, bounds=(0, None)):
    found = linprog(cost, at_most, limits, equal, amounts, bounds)
    return found.fun if found.success else np.nan


def radial(place, others, variable, orientation):
    """Over the factor and λ."""
    (x, y, _), (xs, ys, _) = place, others
    first, by_input = np.eye(1, len(xs) + 1)[0], orientation == "input"
    rows = np.r_[np.c_[-x * by_input, xs.T], np.c_[y * (not by_input), -ys.T]]
    limits = np.r_[x * (not by_input), -y * by_input]
    least = _least(first if by_input else -first, rows, limits, [(1 - first) * variable], [variable])
    return least if by_input else -1 / least if least else np.nan


def directional(place, others, variable):
    """Over β and λ (Chung, Färe and Grosskopf 1997)."""
    (x, y, b), (xs, ys, bs) = place, others
    first = np.eye(1, len(xs) + 1)[0]
    rows, equal = np.r_[np.c_[0 * x, xs.T], np.c_[y, -ys.T]], np.r_[np.c_[b, bs.T], [(1 - first) * variable]]
    bounds = [(-1 + 1e-6, None)] + [(0, None)] * len(xs)
    return 1 / (1 - _least(-first, rows, np.r_[x, -y], equal, np.r_[b, variable], bounds))


def slacks_based(place, others, variable, beyond=False, orientation=None):
    """Over t, the slacks and λ (Tone 2001, 2003). `beyond` gives super-efficiency (Tone 2002)."""
    own, reference = np.concatenate(place), np.hstack(others)
    is_input, rest = np.arange(len(own)) < len(place[0]), np.zeros(len(reference))
    sign = np.repeat([1, -1, 1], [len(part) for part in place])
    turn, inverse = -1 if beyond else 1, 1 / np.where(own > 0, own, np.inf)
    inputs = is_input * inverse / is_input.sum() * (orientation != "output")
    outputs = ~is_input * inverse / (~is_input).sum() * (orientation != "input")
    rows = np.c_[-sign * own, turn * np.diag(inputs + outputs > 0), (sign * reference).T]
    equal = [np.r_[1, turn * outputs, rest], np.r_[-1, 0 * own, rest + 1] * variable]
    return _least(np.r_[1, -turn * inputs, rest], rows, 0 * own, equal, [1, 0])


def super_efficiency(place, others, variable, orientation=None):
    """Against `others`, which lack the place: one call inside their frontier, and two beyond it."""
    inside = slacks_based(place, others, variable, False, orientation)
    return slacks_based(place, others, variable, True, orientation) if np.isnan(inside) else inside
