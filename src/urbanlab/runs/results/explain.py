"""Which indicators drive a model's predictions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.data.places import Places
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.results.effects import Effects, held_out
from urbanlab.tables.splits import Split
from urbanlab.tables.writing import write_csv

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


def write_explanations(fits: Sequence[tuple[Split, Fitted]], places: Places, folder: Path) -> None:
    """How much each indicator matters, which way, and along what curve."""
    ranked = importance([fitted for _, fitted in fits], places, [held_out(split) for split, _ in fits])
    found = Effects(fits, places, list(ranked["indicator"]))
    directions = found.directions()
    # An indicator with several categories, or a target with several classes, is summed up by its largest.
    largest = directions.sort_values("effect", key=abs, ascending=False).drop_duplicates("indicator")
    tables = {
        "importance": ranked.merge(largest, how="left", on="indicator"),
        "effects": directions,
        "effect_curves": found.curves(),
    }
    for name, table in tables.items():
        table = table if len(found.task.response_names) > 1 else table.drop(columns="class")
        write_csv(places.dataset.marked(table), folder / f"{name}.csv")


def drivers(models: Sequence[Fitted], places: Places, count: int) -> pd.DataFrame:
    """For each row, the `count` indicators of the largest effect, and those effects."""
    rows = np.arange(len(places.dataset))
    if models[0].predictor.explains:
        found = [effects(fitted, places, rows) for fitted in models]
    elif models[0].predictor.view == "map":
        from urbanlab.runs.extras import field

        found = [field.effects(fitted, places, rows, count) for fitted in models]
    else:
        name = models[0].node["name"]
        raise UserError(f"explain= needs a model of a table's target, and this run holds {name}.")
    mean = pd.concat(found).fillna(0).groupby(level=0).mean()
    largest = np.argsort(-mean.abs().to_numpy(), axis=1, kind="stable")[:, :count]
    columns = {}
    for place, indicator in enumerate(largest.T, start=1):
        columns[f"driver_{place}"] = mean.columns.to_numpy()[indicator]
        columns[f"effect_{place}"] = mean.to_numpy()[rows, indicator]
    return pd.DataFrame(columns)
