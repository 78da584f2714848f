"""Models' outputs as the rows of a predictions file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from urbanlab.data.base import PlacesDataModule
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.splits import Split


def identify(dataset: Dataset) -> pd.DataFrame:
    columns = {"id": dataset.ids, "time": dataset.time, "block": dataset.blocks}
    return pd.DataFrame({name: column for name, column in columns.items() if column is not None})


def predict_rows(models: Sequence[Fitted], data: PlacesDataModule, rows: np.ndarray) -> pd.DataFrame:
    """The models' mean, indexed by row. Units of different maps have no mean, so the first map serves."""
    models = models[:1] if models[0].model.output == "unit" else models
    outputs = [fitted.outputs(data, rows) for fitted in models]
    return (
        models[0].model.columns(outputs[0] if len(outputs) == 1 else np.mean(outputs, axis=0)).set_axis(rows)
    )


def with_truth(predicted: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    known = identify(dataset).assign(**{"target": dataset.target.labels} if dataset.target else {})
    return pd.concat(
        [known.loc[predicted.index].reset_index(drop=True), predicted.reset_index(drop=True)], axis=1
    )


def predict_splits(models: Sequence[Fitted], data: PlacesDataModule, splits: Sequence[Split]) -> pd.DataFrame:
    """A row for each of the Dataset's, with its side. A test row is predicted by its own fold's model."""
    size = len(data.dataset)
    side, fold = np.full(size, "unused", dtype=object), np.full(size, None, dtype=object)
    if len(splits) == 1:
        side[splits[0].train], side[splits[0].val], side[splits[0].test] = "train", "val", "test"
        parts = [predict_rows(models, data, np.arange(size))]
    else:
        parts = []
        for fitted, split in zip(models, splits, strict=True):
            side[split.test], fold[split.test] = "test", split.fold
            parts.append(predict_rows([fitted], data, split.test))
        if len(unused := np.flatnonzero(side == "unused")):
            parts.append(predict_rows(models, data, unused))
    frame = with_truth(pd.concat(parts).sort_index(), data.dataset)
    frame.insert(1, "split", side)
    return frame.assign(fold=fold) if len(splits) > 1 else frame


def at_threshold(predictions: pd.DataFrame, classes: Sequence[str], threshold: float | None) -> pd.DataFrame:
    if threshold is None:
        return predictions
    return predictions.assign(
        prediction=np.where(predictions[f"p_{classes[1]}"] >= threshold, classes[1], classes[0])
    )


def chances_of_truth(predictions: pd.DataFrame, classes: Sequence[str]) -> np.ndarray:
    probabilities = predictions[[f"p_{name}" for name in classes]].to_numpy()
    return probabilities[np.arange(len(predictions)), pd.Index(classes).get_indexer(predictions["target"])]


def majority_guess(dataset: Dataset, splits: Sequence[Split]) -> pd.DataFrame:
    """The test rows, predicted by the commonest training class or the mean."""
    target, parts = dataset.target, []
    assert target
    for split in splits:
        if target.classes:
            shares = np.array(target.counts(split.train)) / len(split.train)
            guess = {"prediction": target.classes[shares.argmax()], f"p_{target.classes[-1]}": shares[-1]}
        else:
            guess = {"prediction": target.values[split.train].mean()}
        parts.append(pd.DataFrame(guess | {"fold": split.fold}, index=split.test))
    return with_truth(pd.concat(parts), dataset)
