"""The smoothed bootstrap of radial scores (Simar and Wilson 1998).

A sample's frontier lies inside the true one, so its scores are too high. Each draw treats the sample's
frontier as true, scatters the places behind it anew, and sees how much too high the scores then come out.
"""

import numpy as np
import pandas as pd

from urbanlab.core.progress import tracked
from urbanlab.methods.frontier.dea import Frontier
from urbanlab.methods.frontier.programs import INPUTS


def bootstrap(frontier: Frontier, draws: int, coverage: float, rng: np.random.Generator) -> pd.DataFrame:
    """Each place's score `corrected` for bias, and its interval. It works on distances, 1 / score."""
    amounts, model, distances = frontier.amounts, frontier.model, 1 / frontier.own.scores
    is_input = model.roles == INPUTS
    powers = is_input * 1.0 if model.orientation == "input" else is_input - 1.0
    reflected = np.r_[distances, 2 - distances]
    width = _bandwidth(distances)
    errors = np.empty((draws, len(distances)))
    for draw in tracked(range(draws), "Bootstrap"):
        picked = rng.choice(reflected, len(distances))
        smooth = picked + width * rng.standard_normal(len(picked))
        # The kernel's own variance is taken out again, and what falls below 1 is folded back.
        smooth = 1 + np.abs(smooth - 1) / np.sqrt(1 + width**2 / (reflected.var() or 1))
        sample = amounts * (smooth / distances)[:, None] ** powers
        errors[draw] = distances - 1 / Frontier(sample, model).scores(amounts)
    low, high = np.quantile(errors, [(1 - coverage) / 2, (1 + coverage) / 2], axis=0)
    ends = {"corrected": errors.mean(axis=0), "lower": high, "upper": low}
    return pd.DataFrame({name: 1 / (distances + error) for name, error in ends.items()})


def _bandwidth(distances: np.ndarray) -> float:
    """Silverman's rule on the reflected distances, without the heap at 1, rescaled to the sample's own."""
    if not len(inside := distances[distances > 1]):
        return 0
    reflected = np.r_[inside, 2 - inside]
    spread = min(reflected.std(), np.ptp(np.quantile(reflected, [0.25, 0.75])) / 1.349)
    return 1.06 * spread * len(distances) ** -0.2 * distances.std() / reflected.std()
