"""The Malmquist index of productivity change (Färe, Grosskopf, Norris and Zhang 1994)."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Change:
    """Ratios between two periods. Above 1 is progress."""

    malmquist: np.ndarray
    efficiency_change: np.ndarray
    technical_change: np.ndarray


def malmquist(
    before: np.ndarray, after: np.ndarray, before_on_new: np.ndarray, after_on_old: np.ndarray
) -> Change:
    """From each place's efficiency in its own period, and against the other period's frontier.

    Efficiency change is the catching up, and technical change the geometric mean of the frontier's
    shift at the place's two positions. The index is their product.
    """
    catching_up = after / before
    shift = np.sqrt(after_on_old / after * before / before_on_new)
    return Change(catching_up * shift, catching_up, shift)
