"""Made rows beside the real ones, as data to train on."""

from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from urbanlab.data.base import PlacesDataModule
from urbanlab.data.batch import Batch
from urbanlab.data.places import Places
from urbanlab.data.views import TableView
from urbanlab.studies.augment.rows import Rows
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform


class Mixed(Places):
    """Real rows, then made ones. `soft` holds a judge's probabilities, which are zeros for a real row."""

    def __init__(self, dataset: Dataset, rare_event: bool, soft: np.ndarray | None) -> None:
        super().__init__(dataset, rare_event)
        self.soft = soft

    def view(self, name: str, transform: Transform) -> TableView:
        return _SoftView(self, transform)


class _SoftView(TableView):
    places: Mixed

    def batch(self, rows: np.ndarray) -> Batch:
        soft = self.places.soft
        return replace(super().batch(rows), soft=None if soft is None else torch.from_numpy(soft[rows]))

    def strata(self, rows: np.ndarray) -> np.ndarray:
        """A judge's expected level tells apart the rows of one level."""
        target, soft = self.places.dataset.target, self.places.soft
        if soft is None or not (target and target.ordered):
            return super().strata(rows)
        return np.where(soft[rows].any(1), soft[rows] @ np.arange(soft.shape[1]), target.codes[rows])


def mixed(data: PlacesDataModule, rows: Rows, transform: Transform, real: bool) -> PlacesDataModule:
    """The table with `rows` after it, split so as to train on them, and on the training rows if `real`."""
    dataset, split, target = data.dataset, data.split, data.dataset.target
    assert target
    added = len(dataset) + np.arange(len(rows))
    codes = rows.target if target.classes else np.full(len(rows), -1)
    values = _values(dataset, split.train, rows, transform) if target.cuts else rows.target
    longer = Dataset(
        dataset.name,
        pd.concat([dataset.indicators[rows.indicators.columns], rows.indicators], ignore_index=True),
        ids=np.concatenate([dataset.groups, added]),
        source=dataset.source,
        target=replace(target, codes=np.append(target.codes, codes), values=np.append(target.values, values)),
        themes=dataset.themes,
    )
    soft = None if rows.soft is None else np.pad(rows.soft.astype(np.float32), ((len(dataset), 0), (0, 0)))
    train = np.append(split.train, added) if real else added
    places = Mixed(longer, data.places.rare_event, soft)
    return PlacesDataModule(data.plan, places).on(replace(split, train=train))


def _values(dataset: Dataset, train: np.ndarray, rows: Rows, transform: Transform) -> np.ndarray:
    """Models also learn from the number behind a level, so each row gets one from its level's real rows.

    The judge's expected level says which rows get the higher ones, or else a ridge regression does.
    """
    assert dataset.target
    known, codes = dataset.target.values[train], dataset.target.codes[train]
    if rows.soft is None:
        from sklearn.linear_model import RidgeCV

        ridge = RidgeCV(np.logspace(-1, 4, 6))
        ridge.fit(transform(dataset.indicators.iloc[train]), pd.Series(known).rank())
        expected = ridge.predict(transform(rows.indicators))
    else:
        expected = rows.soft @ np.arange(rows.soft.shape[1])
    guess = pd.Series(expected).groupby(rows.target)
    place = ((guess.rank() - 0.5) / guess.transform("size")).to_numpy()
    values = np.empty(len(rows))
    for code in np.unique(rows.target):
        values[rows.target == code] = np.quantile(known[codes == code], place[rows.target == code])
    return values
