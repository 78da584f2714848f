"""Which indicators drive a model's predictions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from urbanlab.data.places import Places
from urbanlab.runs.fitted import Fitted

_SAMPLE = 64


def effects(fitted: Fitted, places: Places, rows: np.ndarray) -> pd.DataFrame:
    """How far each indicator moves each row's outcome from the typical row's."""
    parts = np.split(places.features(fitted.transform, rows), range(_SAMPLE, len(rows), _SAMPLE))
    by_feature = np.concatenate([fitted.predictor.effects(part, fitted.typical) for part in parts])
    return pd.DataFrame(by_feature.T).groupby(np.array(fitted.transform.sources), sort=False).sum().T


def importance(models: Sequence[Fitted], places: Places, rows: Sequence[np.ndarray]) -> pd.DataFrame:
    """Each indicator's mean absolute effect, on a sample of each model's rows."""
    rng, size = np.random.default_rng(0), max(_SAMPLE // len(models), 16)
    sampled = [
        effects(fitted, places, rng.permutation(own)[:size]) for fitted, own in zip(models, rows, strict=True)
    ]
    mean = pd.concat(sampled).fillna(0).abs().mean().sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"indicator": mean.index, "importance": mean.to_numpy()})


def drivers(models: Sequence[Fitted], places: Places, count: int) -> pd.DataFrame:
    """For each row, the `count` indicators of the largest effect, and those effects."""
    rows = np.arange(len(places.dataset))
    mean = pd.concat([effects(fitted, places, rows) for fitted in models]).fillna(0).groupby(level=0).mean()
    largest = np.argsort(-mean.abs().to_numpy(), axis=1, kind="stable")[:, :count]
    columns = {}
    for place, indicator in enumerate(largest.T, start=1):
        columns[f"driver_{place}"] = mean.columns.to_numpy()[indicator]
        columns[f"effect_{place}"] = mean.to_numpy()[rows, indicator]
    return pd.DataFrame(columns)
