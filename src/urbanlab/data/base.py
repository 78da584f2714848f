"""The DataModule for any Dataset: it splits, fits the transform on training rows, and slices batches."""

import logging
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import torch
from lightning import LightningDataModule
from torch import Tensor

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch, Loader
from urbanlab.tables.columns.target_leakage import leaking_columns
from urbanlab.tables.columns.unseen import unseen_dataset
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.splits import Split, SplitPlan, make_splits

log = logging.getLogger(__name__)

SUBLEVELS = 40


class PlacesDataModule(LightningDataModule):
    """A subclass is named in `conf/data`, and built as `cls(plan, **options)`."""

    views: ClassVar[tuple[str, ...]] = ("table",)
    """What it can put in a batch. A model names the one that it reads."""
    detects: ClassVar[bool] = False
    """Class 1 is a rare event: runs are judged by ROC AUC, and the threshold comes from validation rows."""
    report_section: ClassVar[str | None] = None
    """A module of `reports.sections` with `add(page, folder)`."""
    rows_at_once = 512
    """The size of a batch for prediction."""

    def __init__(self, plan: SplitPlan | None, dataset: Dataset) -> None:
        super().__init__()
        self.plan = plan
        self.dataset = dataset
        self.batch_size = 256
        self.seed = 0
        self.transform: Transform | None = None

    def splits(self) -> list[Split]:
        assert self.plan
        return make_splits(self.dataset, self.plan)

    def fit_transform(self, split: Split, scaling: str) -> Transform:
        """Fit on the training rows, without any indicator that is the target in disguise."""
        dataset = self.dataset
        training = dataset.indicators.iloc[split.train].drop(columns=self.give_aways(split.train))
        transform = Transform.fit(training, scaling)
        if not transform.sources:
            raise UserError(f"{dataset.name}: the training rows have no indicator with a value.")
        return transform

    def give_aways(self, train: np.ndarray) -> list[str]:
        """The indicators that are the target in disguise, judged on those rows and named in a warning."""
        return leaking_columns(self.dataset, train)

    def use(self, transform: Transform, view: str) -> None:
        """Turn every row into tensors, once."""
        self.transform, self.view = transform, view
        target, rows = self.dataset.target, len(self.dataset)
        self.rows = Batch(
            features=torch.from_numpy(transform(self.dataset.indicators)),
            target=torch.tensor(target.codes) if target else torch.full((rows,), -1),
            row=torch.arange(rows),
            value=torch.tensor(target.values, dtype=torch.float32) if target else None,
        )

    def train_on(self, split: Split) -> DataSpec:
        assert self.transform
        self.split = split
        target, themes = self.dataset.target, self.dataset.themes
        sublevels = 1
        if target and target.cuts and target.ordered:
            sublevels = max(SUBLEVELS // len(target.classes), 1)
            codes = target.codes[split.train]
            level = pd.Series(target.values[split.train]).groupby(codes)
            within = ((level.rank() - 0.5) / level.transform("size") * sublevels).to_numpy(dtype=np.int64)
            self.rows.sublevel = torch.full_like(self.rows.target, -1)
            self.rows.sublevel[split.train] = torch.from_numpy(codes * sublevels + within)
        theme_names = [*dict.fromkeys(themes.values()), None]
        return DataSpec(
            features=self.rows.features.shape[1],
            rows=len(split.train),
            classes=target.classes if target else (),
            class_counts=target.counts(split.train) if target else (),
            ordered=bool(target and target.ordered),
            sublevels=sublevels,
            themes=tuple(theme_names.index(themes.get(name)) for name in self.transform.sources)
            if themes
            else (),
        )

    def batch(self, rows: Tensor | np.ndarray, training: bool = False) -> Batch:
        """Those rows. A subclass adds images here, turned and mirrored when `training`."""
        index = torch.as_tensor(rows, device=self.rows.row.device)
        fields = {name: field for name, field in vars(self.rows).items() if field is not None}
        return Batch(**{name: field.index_select(0, index) for name, field in fields.items()})

    def batches(self, rows: np.ndarray) -> Loader:
        """Batches to predict from, which together hold each of `rows` once, in any order."""
        size = self.rows_at_once
        starts = range(0, len(rows), size)
        return Loader(len(starts), lambda: (self.batch(rows[start : start + size]) for start in starts))

    def steps_per_epoch(self, devices: int = 1) -> int:
        """Batches are of nearly equal size, so none is too small for batch norm on any device."""
        rows = len(self.split.train)
        if rows < 2 * devices:
            raise UserError(f"{rows} training rows are too few to share among {devices} devices.")
        return min(math.ceil(rows / self.batch_size), rows // (2 * devices))

    def train_dataloader(self) -> Loader:
        """Each device takes its share of every batch, so the recipe is the same on any number of them."""
        trainer = self.trainer
        assert trainer
        self.rows = self.rows.to(trainer.strategy.root_device)
        steps = self.steps_per_epoch(trainer.world_size)

        def shuffled() -> Iterator[Batch]:
            order = np.random.default_rng([self.seed, trainer.current_epoch]).permutation(self.split.train)
            for rows in torch.from_numpy(order).to(self.rows.row.device).tensor_split(steps):
                yield self.batch(rows[trainer.global_rank :: trainer.world_size], training=True)

        return Loader(steps, shuffled)

    def val_dataloader(self) -> Loader:
        return self.batches(self.split.val)

    def describe(self) -> dict[str, Any]:
        """Plain values that are saved with the run, and given back to `unseen`."""
        return {}

    def write_extras(self, predictions: pd.DataFrame, path: Path) -> None:
        """Write the files that go beside the predictions at `path`, which are in the Dataset's order."""

    @classmethod
    def unseen(
        cls, request: dict[str, Any], about: dict[str, Any], transforms: list[Transform]
    ) -> "PlacesDataModule":
        """New places. `request` holds the options of `predict`, and `about` the run's `data.json`."""
        source, reading = request["input"], ReadOptions.of(request)
        keys = request["id"], about["id_column"], about["time_column"]
        return PlacesDataModule(
            None, unseen_dataset(source, reading, *keys, transforms, request["check_units"])
        )
