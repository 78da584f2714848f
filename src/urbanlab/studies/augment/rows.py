"""Rows that are not in the user's table: made by SMOTE, and put beside the real ones for training."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from urbanlab.data.base import PlacesDataModule
from urbanlab.data.places import Places
from urbanlab.methods.generation.mixing import DROPPED
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.decoding import decode, domains_of
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.target import Target

_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Rows:
    indicators: pd.DataFrame
    codes: np.ndarray

    def __len__(self) -> int:
        return len(self.codes)

    def under(self, codes: np.ndarray) -> "Rows":
        """The same rows under those classes, less the dropped ones, class by class."""
        order = np.argsort(codes, kind="stable")[(codes == DROPPED).sum() :]
        return Rows(self.indicators.iloc[order].reset_index(drop=True), codes[order])

    def classified_by(self, fitted: Fitted) -> np.ndarray:
        if not len(self):
            return self.codes
        every = np.arange(len(self))
        places = Places(Dataset("the generated rows", self.indicators, every, "generated"))
        return fitted.outputs(places, every).argmax(axis=1)


def target_of(dataset: Dataset) -> Target:
    assert dataset.target
    return dataset.target


def smote(dataset: Dataset, train: np.ndarray, transform: Transform, counts: np.ndarray, seed: int) -> Rows:
    """Chawla et al. (2002), between scaled rows. A class of one row has nothing to interpolate."""
    from imblearn.over_sampling import SMOTE

    training = dataset.indicators.iloc[train][
        [name for name in dataset.indicators if name in transform.indicators]
    ]
    features, codes = transform(training), target_of(dataset).codes[train]
    sizes = np.bincount(codes, minlength=len(counts))
    counts = np.where(sizes > 1, counts, 0)
    made = [features[:0]]
    for code in np.flatnonzero(counts):
        strategy, neighbours = {code: sizes[code] + counts[code]}, min(_NEIGHBOURS, int(sizes[code]) - 1)
        sampler = SMOTE(sampling_strategy=strategy, k_neighbors=neighbours, random_state=seed % 2**32)
        made.append(sampler.fit_resample(features, codes)[0][len(features) :])
    return Rows(
        decode(np.concatenate(made), transform, domains_of(training)),
        np.repeat(np.arange(len(counts)), counts),
    )


def mixed(data: PlacesDataModule, rows: Rows, transform: Transform, real: bool) -> PlacesDataModule:
    """The table with `rows` after it, split so as to train on them, and on the training rows if `real`."""
    dataset, split = data.dataset, data.split
    target, added = target_of(dataset), len(dataset) + np.arange(len(rows))
    values = _values(dataset, split.train, rows, transform) if target.cuts else rows.codes
    longer = Dataset(
        dataset.name,
        pd.concat([dataset.indicators[rows.indicators.columns], rows.indicators], ignore_index=True),
        ids=np.concatenate([dataset.groups, added]),
        source=dataset.source,
        target=replace(
            target, codes=np.append(target.codes, rows.codes), values=np.append(target.values, values)
        ),
        themes=dataset.themes,
    )
    train = np.append(split.train, added) if real else added
    return PlacesDataModule(data.plan, Places(longer, data.places.rare_event)).on(replace(split, train=train))


def _values(dataset: Dataset, train: np.ndarray, rows: Rows, transform: Transform) -> np.ndarray:
    """Models also learn from the number behind a level, so each row gets one from its level's real rows.

    A ridge regression on the training rows says which rows get the higher ones.
    """
    from sklearn.linear_model import RidgeCV

    target = target_of(dataset)
    known, codes = target.values[train], target.codes[train]
    ridge = RidgeCV(np.logspace(-1, 4, 6)).fit(
        transform(dataset.indicators.iloc[train]), pd.Series(known).rank()
    )
    guess = pd.Series(ridge.predict(transform(rows.indicators))).groupby(rows.codes)
    place = ((guess.rank() - 0.5) / guess.transform("size")).to_numpy()
    values = np.empty(len(rows))
    for code in np.unique(rows.codes):
        values[rows.codes == code] = np.quantile(known[codes == code], place[rows.codes == code])
    return values
