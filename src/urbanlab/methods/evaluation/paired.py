"""Differences between models that were scored on the same places."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from urbanlab.methods.evaluation.intervals import CONFIDENCE, TAIL, seed_variance, small_sample_factor


def over_seeds(runs: Sequence[np.ndarray], salt: int = 0) -> np.ndarray:
    """The mean of several seeds' draws, each draw also moved by the mean's error between seeds."""
    draws, error = np.mean(runs, axis=0), np.sqrt(seed_variance([run[0] for run in runs]))
    draws[1:] += error * np.random.default_rng([2, salt]).standard_normal(len(draws) - 1)
    return draws


def paired_differences(
    draws: Mapping[str, np.ndarray], places: float, seeds: Mapping[str, Sequence[float]] | None = None
) -> pd.DataFrame:
    """First minus second, for every pair, with intervals that hold for all the pairs together.

    Each pair's percentile interval is widened by one multiple: the one that, in 95% of the draws, holds the
    errors of all pairs (Westfall and Young's max-t). `seeds` holds the score of each model's seeds.
    """
    pairs = list(combinations(draws, 2))
    differences = np.array([draws[first] - draws[second] for first, second in pairs])
    observed, errors = differences[:, 0], np.nan_to_num(differences[:, 1:] - differences[:, :1])
    below, above = (np.quantile(sign * errors, TAIL, axis=1).clip(min=0) for sign in (-1, 1))
    # The same tail probability for each pair and side, read from the ranks, since the errors may be skewed.
    ranks = errors.argsort(axis=1).argsort(axis=1) + 0.5
    varying = below + above > 0
    extreme = (np.minimum(ranks, errors.shape[1] - ranks) / errors.shape[1])[varying].min(axis=0, initial=0.5)
    tail = min(np.quantile(extreme, 1 - CONFIDENCE), 1 - TAIL)
    multiple = special.ndtri(1 - tail) / special.ndtri(TAIL)
    factors = multiple * np.array(
        [
            small_sample_factor(places, margin, [seeds[name] for name in pair if seeds])
            for pair, margin in zip(pairs, (below + above) / 2, strict=True)
        ]
    )
    low, high = observed - factors * below, observed + factors * above
    return pd.DataFrame(pairs, columns=["first", "second"]).assign(
        difference=observed, low=low, high=high, distinct=(low > 0) | (high < 0)
    )
