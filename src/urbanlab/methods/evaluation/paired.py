"""Differences between models that were scored on the same places."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from urbanlab.methods.evaluation.resampling import CONFIDENCE, small_sample_factor

_TOO_OFTEN_EQUAL = 0.004


def over_seeds(runs: Sequence[np.ndarray], salt: int = 0) -> np.ndarray:
    """The mean of several seeds' draws, each draw also moved by the mean's error between seeds."""
    draws = np.mean(runs, axis=0)
    if len(runs) > 1:
        error = np.std([run[0] for run in runs], ddof=1) / np.sqrt(len(runs))
        draws[1:] += error * np.random.default_rng(salt).standard_normal(len(draws) - 1)
    return draws


def paired_differences(draws: Mapping[str, np.ndarray], places: int) -> pd.DataFrame:
    """First minus second, for every pair, with intervals that hold for all the pairs together.

    Each interval is a multiple of its own standard error. The multiple is the 95th percentile, over the
    draws, of the largest standardised error of any pair (Westfall and Young's max-t).
    """
    pairs = list(combinations(draws, 2))
    differences = np.array([draws[first] - draws[second] for first, second in pairs])
    observed, errors = differences[:, 0], np.nan_to_num(differences[:, 1:] - differences[:, :1])
    spread = np.sqrt((errors**2).mean(axis=1))
    largest = (np.abs(errors) / np.maximum(spread, 1e-12)[:, None]).max(axis=0)
    margin = np.quantile(largest, CONFIDENCE) * small_sample_factor(places) * spread
    # Where the models differ on under six places, many draws miss them all, and a sign test finds nothing.
    too_few = (differences[:, 1:] == 0).mean(axis=1) > _TOO_OFTEN_EQUAL
    margin = np.where(too_few, np.maximum(margin, np.abs(observed)), margin)
    return pd.DataFrame(pairs, columns=["first", "second"]).assign(
        difference=observed, low=observed - margin, high=observed + margin, distinct=np.abs(observed) > margin
    )
