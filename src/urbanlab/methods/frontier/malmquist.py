"""Indices of productivity change, from scores. With directional scores they are Malmquist–Luenberger's."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Change:
    """Ratios between two periods. Above 1 is progress, and the index is the product of its two parts."""

    malmquist: np.ndarray
    efficiency_change: np.ndarray
    technical_change: np.ndarray


def malmquist(
    before: np.ndarray, after: np.ndarray, before_on_new: np.ndarray, after_on_old: np.ndarray
) -> Change:
    """From each place's score in its own period, and against the other period's frontier.

    Efficiency change is the catching up, and technical change the geometric mean of the frontier's
    shift at the place's two positions (Färe, Grosskopf, Norris and Zhang 1994).
    """
    catching_up = after / before
    shift = np.sqrt(after_on_old / after * before / before_on_new)
    return Change(catching_up * shift, catching_up, shift)


def global_malmquist(
    before: np.ndarray, after: np.ndarray, before_on_all: np.ndarray, after_on_all: np.ndarray
) -> Change:
    """From each place's score in its own period, and against the frontier of all periods (Oh 2010)."""
    index, catching_up = after_on_all / before_on_all, after / before
    return Change(index, catching_up, index / catching_up)
