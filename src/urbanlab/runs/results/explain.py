"""Which indicators drive a classifier's predictions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch

from urbanlab.data.base import PlacesDataModule
from urbanlab.models.base import Model
from urbanlab.runs.fitted import Fitted

_SAMPLE = 64


def can_explain(model: Model) -> bool:
    return model.output == "classes" and model.view == "table"


def effects(fitted: Fitted, data: PlacesDataModule, rows: np.ndarray) -> pd.DataFrame:
    """How far each indicator moves each row's outcome from the typical row's."""
    fitted.prepare(data)
    model = fitted.model.eval()
    typical = torch.tensor(fitted.typical, device=model.device)
    batches = (data.batch(rows[start : start + _SAMPLE]) for start in range(0, len(rows), _SAMPLE))
    by_feature = torch.cat([model.attribute(batch.to(model.device), typical).cpu() for batch in batches])
    return pd.DataFrame(by_feature.numpy().T).groupby(np.array(fitted.transform.sources), sort=False).sum().T


def importance(models: Sequence[Fitted], data: PlacesDataModule, rows: Sequence[np.ndarray]) -> pd.DataFrame:
    """Each indicator's mean absolute effect, on a sample of each model's rows."""
    rng, size = np.random.default_rng(0), max(_SAMPLE // len(models), 16)
    sampled = [
        effects(fitted, data, rng.permutation(own)[:size]) for fitted, own in zip(models, rows, strict=True)
    ]
    mean = pd.concat(sampled).fillna(0).abs().mean().sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"indicator": mean.index, "importance": mean.to_numpy()})


def drivers(models: Sequence[Fitted], data: PlacesDataModule, count: int) -> pd.DataFrame:
    """For each row, the `count` indicators of the largest effect, and those effects."""
    rows = np.arange(len(data.dataset))
    mean = pd.concat([effects(fitted, data, rows) for fitted in models]).fillna(0).groupby(level=0).mean()
    largest = np.argsort(-mean.abs().to_numpy(), axis=1, kind="stable")[:, :count]
    columns = {}
    for place, indicator in enumerate(largest.T, start=1):
        columns[f"driver_{place}"] = mean.columns.to_numpy()[indicator]
        columns[f"effect_{place}"] = mean.to_numpy()[rows, indicator]
    return pd.DataFrame(columns)
