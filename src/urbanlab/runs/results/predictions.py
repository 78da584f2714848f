"""Models' outputs as the rows of a predictions file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from urbanlab.data.places import Places
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.splits import Split
from urbanlab.tasks import Supervised


def identify(dataset: Dataset) -> pd.DataFrame:
    blocks = dataset.regions if dataset.regional else dataset.blocks
    columns = {"id": dataset.ids, "time": dataset.time, "block": blocks}
    return pd.DataFrame({name: column for name, column in columns.items() if column is not None})


def threshold_of(models: Sequence[Fitted]) -> float | None:
    """For a rare event: the mean of the thresholds that the models took from their own validation rows."""
    thresholds = [
        fitted.calibration.threshold for fitted in models if fitted.calibration.threshold is not None
    ]
    return float(np.mean(thresholds)) if thresholds else None


def predict_rows(models: Sequence[Fitted], places: Places, rows: np.ndarray) -> pd.DataFrame:
    """What the models say together, indexed by row."""
    task = models[0].task
    outputs = task.combined([fitted.outputs(places, rows) for fitted in models])
    return task.columns(outputs, threshold_of(models)).set_axis(rows)


def with_truth(predicted: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    known = identify(dataset).assign(**{"target": dataset.target.labels} if dataset.target else {})
    return pd.concat(
        [known.loc[predicted.index].reset_index(drop=True), predicted.reset_index(drop=True)], axis=1
    )


def predict_splits(models: Sequence[Fitted], places: Places, splits: Sequence[Split]) -> pd.DataFrame:
    """A row for each of the Dataset's, with its side. A test row is predicted by its own fold's model."""
    size = len(places.dataset)
    side, fold = np.full(size, "unused", dtype=object), np.full(size, None, dtype=object)
    if len(splits) == 1:
        side[splits[0].train], side[splits[0].val], side[splits[0].test] = "train", "val", "test"
        parts = [predict_rows(models, places, np.arange(size))]
    else:
        parts = []
        for fitted, split in zip(models, splits, strict=True):
            side[split.test], fold[split.test] = "test", split.fold
            parts.append(predict_rows([fitted], places, split.test))
        if len(unused := np.flatnonzero(side == "unused")):
            parts.append(predict_rows(models, places, unused))
    frame = with_truth(pd.concat(parts).sort_index(), places.dataset)
    frame.insert(1, "split", side)
    return frame.assign(fold=fold) if len(splits) > 1 else frame


def predict_side(pairs: Sequence[tuple[Split, Fitted]], places: Places, side: str) -> pd.DataFrame:
    """Each split's `val` or `test` rows, predicted by that split's model."""
    parts = [
        predict_rows([fitted], places, getattr(split, side)).assign(
            **{"fold": split.fold} if len(pairs) > 1 else {}
        )
        for split, fitted in pairs
    ]
    return with_truth(pd.concat(parts), places.dataset)


def no_model(task: Supervised, dataset: Dataset, splits: Sequence[Split]) -> pd.DataFrame:
    """The test rows, predicted by the commonest training class or the mean."""
    assert dataset.target
    parts = [
        pd.DataFrame(
            task.guess(pd.Series(dataset.target.labels[split.train])) | {"fold": split.fold}, index=split.test
        )
        for split in splits
    ]
    return with_truth(pd.concat(parts), dataset)
