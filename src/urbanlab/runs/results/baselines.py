"""What a place's own past says of the test periods of `split=future`."""

from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.methods.forecasting.baselines import simple_forecasts
from urbanlab.runs.results.predictions import no_model
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.periods import period_ranks
from urbanlab.tables.splits import Split
from urbanlab.tables.timeline import Timeline
from urbanlab.tasks import Supervised


def future_baselines(task: Supervised, dataset: Dataset, split: Split) -> dict[str, Any]:
    """The entry `test_baselines`, from the periods before the test. Classes have only their last value.

    A place with no earlier target gets the mean or the commonest class, so that the same rows are scored.
    """
    assert dataset.target
    assert dataset.time is not None
    try:
        line = Timeline.of(dataset.time, dataset.name, even=False)
        steps, season = line.steps, line.season
    except UserError:
        steps, season = period_ranks(dataset.time), 1
    places = pd.factorize(dataset.ids if dataset.id_column else dataset.groups)[0]
    earlier, test, classes = np.r_[split.train, split.val], split.test, dataset.target.classes
    if not np.isin(places[test], places[earlier]).any():
        return {}
    known = pd.Series((dataset.target.codes if classes else dataset.target.values)[earlier], dtype=float)
    cells = known.groupby([places[earlier], steps[earlier]]).agg("last" if classes else "mean")
    origin = steps[earlier].max()
    values = cells.unstack().reindex(index=range(places.max() + 1), columns=range(origin + 1)).to_numpy()
    said: dict[str, np.ndarray] = {}
    for step in np.unique(steps[test]):
        own = steps[test] == step
        for name, grid in simple_forecasts(values, max(step - origin, 1), season).items():
            said.setdefault(name, np.empty(len(test)))[own] = grid[places[test][own], -1]
    rows = no_model(task, dataset, [split])
    if classes:
        last = pd.Series(said["last_value"]).map(dict(enumerate(classes))).fillna(rows["prediction"])
        chances = {f"p_{name}": (last == name) * 1.0 for name in classes}
        return {"test_baselines": {"last_value": task.point_scores(rows.assign(prediction=last, **chances))}}
    filled = {name: pd.Series(each).fillna(rows["prediction"]) for name, each in said.items()}
    return {
        "test_baselines": {name: task.point_scores(rows.assign(prediction=filled[name])) for name in said}
    }
