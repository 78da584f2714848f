"""The DataModule for any Dataset: it splits, fits the transform on training rows, and serves batches."""

import itertools
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from lightning import LightningDataModule

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Loader
from urbanlab.data.hyperparameters import save_plain_hyperparameters
from urbanlab.data.places import Places
from urbanlab.data.views import Share, TableView
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.plans import plan_of
from urbanlab.tables.splits import Split, SplitPlan


@dataclass(frozen=True)
class Feed:
    """How a model wants its rows. Ours carry one as `feed`, and any other gets these defaults."""

    view: str = "table"
    scaling: str = "log"
    batch_size: int = 128
    neighbours: bool = True
    stratify: bool = False


class PlacesDataModule(LightningDataModule):
    """Split places into training, validation and test rows, and serve them as batches.

    A place stays on one side, and every transform is fitted on training rows alone. Under
    cross-validation it serves the first fold, and `folds` gives a DataModule for each.

    Parameters
    ----------
    plan : str or SplitPlan, optional
        The split: a name such as `kfold`, or a plan from `urbanlab.tables.plans`. By default `holdout`.
    dataset : Dataset or Places
        The rows.

    Examples
    --------
    >>> from urbanlab.tables.examples.panels import simulate_panel
    >>> data = PlacesDataModule("kfold", simulate_panel("county", 5))
    >>> [fold.spec.features for fold in data.folds()]
    [45, 45, 45, 45, 45]
    """

    def __init__(self, plan: SplitPlan | str | None, dataset: Dataset | Places) -> None:
        super().__init__()
        save_plain_hyperparameters(self, logger=False)
        self.plan = plan_of(plan)
        self.places = (dataset if isinstance(dataset, Places) else Places(dataset)).under(self.plan)
        self.feed, self.seed = Feed(), torch.initial_seed()
        self._transforms: dict[tuple[str, bool], Transform] = {}

    @property
    def dataset(self) -> Dataset:
        return self.places.dataset

    @cached_property
    def splits(self) -> list[Split]:
        return self.places.splits(self.plan)

    @cached_property
    def split(self) -> Split:
        """The positions of the rows that it serves, as `train`, `val` and `test`."""
        return self.splits[0]

    def on(self, split: Split) -> Self:
        """The same data, served by another split."""
        other = copy(self)
        other.split, other._transforms, other.trainer = split, {}, None
        return other

    def under(self, plan: SplitPlan) -> Self:
        """The same data, split by another plan."""
        splits = self.places.splits(plan)
        other = self.on(splits[0])
        other.plan, other.splits = plan, splits
        return other

    def folds(self) -> list[Self]:
        """A DataModule for each split."""
        return [self.on(split) for split in self.splits]

    @property
    def spec(self) -> DataSpec:
        """What a model is built from."""
        return self.places.spec(self.split.train, self.transform)

    @property
    def transform(self) -> Transform:
        """From indicators to features, as the model that it feeds wants them."""
        scaling, train, fitted = self.feed.scaling, self.split.train, self._transforms
        if (scaling, False) not in fitted:
            fitted[scaling, False] = self.places.fit_transform(train, scaling)
        if (scaling, self.feed.neighbours) not in fitted:
            fitted[scaling, True] = self.places.with_neighbours(fitted[scaling, False], train)
        return fitted[scaling, self.feed.neighbours]

    def setup(self, stage: str | None = None) -> None:
        """Fit the transform that the Trainer's model asks for."""
        if self.trainer:
            self.feed = getattr(self.trainer.lightning_module, "feed", self.feed)
        if self.feed.view not in self.places.views:
            raise UserError(f"This model reads {self.feed.view} of buildings, so it needs data=buildings.")
        self.transform  # noqa: B018

    def steps_per_epoch(self, devices: int = 1) -> int:
        return self._view().steps_per_epoch(self.split.train, self.feed.batch_size, devices)

    def train_dataloader(self) -> Loader:
        if trainer := self.trainer:
            devices = trainer.global_rank, trainer.world_size
            share = Share(self.seed, lambda: trainer.current_epoch, self._device, *devices)
        else:
            share = Share(self.seed, itertools.count().__next__, self._device)
        return self._view().training(self.split.train, self.feed.batch_size, share, self.feed.stratify)

    def val_dataloader(self) -> Loader:
        return self._view().scoring(self.split.val, self._device)

    def test_dataloader(self) -> Loader:
        return self._view().scoring(self.split.test, self._device)

    def predict_dataloader(self) -> Loader:
        """Every row, in the table's order. A model of the map gets them square by square."""
        return self._view().scoring(np.arange(len(self.dataset)), self._device)

    @property
    def _device(self) -> torch.device:
        return self.trainer.strategy.root_device if self.trainer else torch.device("cpu")

    def _view(self) -> TableView:
        return self.places.view(self.feed.view, self.transform)
