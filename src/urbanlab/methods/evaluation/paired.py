"""Differences between models that were scored on the same places."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice

import numpy as np
import pandas as pd

from urbanlab.methods.evaluation.intervals import seed_variance, small_sample_factor

# Drawn at 95%, intervals told equal models apart in 6 to 8% of simulations with few rows that differ.
_LEVEL = 0.97


def over_seeds(runs: Sequence[np.ndarray], salt: int = 0) -> np.ndarray:
    """The mean of several seeds' draws, each draw also moved by the mean's error between seeds."""
    draws, error = np.mean(runs, axis=0), np.sqrt(seed_variance([run[0] for run in runs]))
    draws[1:] += error * np.random.default_rng([2, salt]).standard_normal(len(draws) - 1)
    return draws


def paired_differences(
    draws: Mapping[str, np.ndarray],
    places: float,
    seeds: Mapping[str, Sequence[float]] | None = None,
    first_only: bool = False,
    roots: bool = False,
) -> pd.DataFrame:
    """First minus second, for every pair, with intervals that hold for all the pairs together.

    Each interval is a multiple of its own standard error. The multiple is a high percentile, over the draws,
    of the largest standardised error of any pair (Westfall and Young's max-t). `seeds` holds the score of
    each model's seeds. With `first_only`, the pairs are the first model with each of the others.
    Scores that are `roots`, such as RMSE, are compared by their squares, since a root hides how much one
    large error weighs.
    """
    pairs = list(islice(combinations(draws, 2), len(draws) - 1 if first_only else None))
    differences = np.array([draws[first] - draws[second] for first, second in pairs])
    if roots:
        sums = np.array([draws[first] + draws[second] for first, second in pairs])
        differences *= sums / np.where(sums[:, :1] > 0, sums[:, :1], 1)
    observed, errors = differences[:, 0], np.nan_to_num(differences[:, 1:] - differences[:, :1])
    spread = np.sqrt((errors**2).mean(axis=1))
    largest = (np.abs(errors) / np.where(spread > 0, spread, np.inf)[:, None]).max(axis=0)
    alone = np.quantile(np.abs(errors), _LEVEL, axis=1)
    factors = [
        small_sample_factor(places, margin, [seeds[name] for name in pair if seeds])
        for pair, margin in zip(pairs, alone, strict=True)
    ]
    margin = np.quantile(largest, _LEVEL) * spread * factors
    return pd.DataFrame(pairs, columns=["first", "second"]).assign(
        difference=observed, low=observed - margin, high=observed + margin, distinct=np.abs(observed) > margin
    )
