"""Rows of places as batches of tensors."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from urbanlab.core.errors import UserError
from urbanlab.data.batch import Batch, Loader
from urbanlab.data.places import Places
from urbanlab.methods.sampling import dealt
from urbanlab.tables.features.transform import Transform


@dataclass(frozen=True)
class Share:
    """One device's part in training. It takes its share of every batch, so the recipe suits any number."""

    seed: int
    epoch: Callable[[], int]
    device: torch.device
    rank: int = 0
    devices: int = 1


class TableView:
    """A row of features for each place."""

    def __init__(self, places: Places, transform: Transform) -> None:
        self.places, self.transform = places, transform

    def batch(self, rows: np.ndarray) -> Batch:
        """Return the given rows as one batch."""
        target = self.places.dataset.target
        if target is None:
            truth = np.full(len(rows), -1)
        else:
            truth = target.codes[rows] if target.classes else target.values[rows].astype(np.float32)
        arrays = (
            self.places.features(self.transform, rows),
            truth,
            np.array(rows),
            self.places.held_together[rows],
        )
        return Batch(*map(torch.from_numpy, arrays))

    def scoring(self, rows: np.ndarray, device: torch.device) -> Loader:
        """Batches to predict from, which together hold each of `rows` once."""
        whole, parts = self.batch(rows), torch.arange(len(rows)).split(self.rows_at_once(device))
        parts = parts if len(rows) else ()
        return Loader(len(parts), lambda: (self.completed(whole.take(part)) for part in parts), whole)

    def training(self, rows: np.ndarray, batch_size: int, share: Share, stratify: bool = False) -> Loader:
        """Shuffled batches, from rows that stay on the device."""
        steps, whole = self.steps_per_epoch(rows, batch_size, share.devices), self.batch(rows)
        if self.places.sublevels > 1:
            whole.sublevel = self._sublevels(rows)
        whole, strata = self.held(whole, share.device), self.strata(rows) if stratify else None

        def shuffled() -> Iterator[Batch]:
            rng = np.random.default_rng([share.seed, share.epoch()])
            order = rng.permutation(len(rows)) if strata is None else dealt(strata, steps, rng)
            own = [part[share.rank :: share.devices] for part in np.array_split(order, steps)]
            return map(self.completed, whole.take(np.concatenate(own)).split([len(part) for part in own]))

        return Loader(steps, shuffled, whole)

    def strata(self, rows: np.ndarray) -> np.ndarray:
        """The values whose range each stratified batch spans."""
        target = self.places.dataset.target
        assert target
        return target.values[rows]

    def steps_per_epoch(self, rows: np.ndarray, batch_size: int, devices: int) -> int:
        """Batches are of nearly equal size, so none is too small for batch norm on any device."""
        if len(rows) < 2 * devices:
            raise UserError(f"{len(rows)} training rows are too few to share among {devices} devices.")
        return min(math.ceil(len(rows) / batch_size), len(rows) // (2 * devices))

    def rows_at_once(self, device: torch.device) -> int:
        return 512 if device.type == "cpu" else 8192

    def held(self, whole: Batch, device: torch.device) -> Batch:
        """The training rows as they stay on the device."""
        return whole.to(device)

    def completed(self, batch: Batch) -> Batch:
        """The batch with whatever is too large to hold for all rows, such as pictures."""
        return batch

    def _sublevels(self, rows: np.ndarray) -> torch.Tensor:
        """Each level is cut into equally full steps, by the number behind it."""
        target, steps = self.places.dataset.target, self.places.sublevels
        assert target
        level = pd.Series(target.values[rows]).groupby(target.codes[rows])
        within = ((level.rank() - 0.5) / level.transform("size") * steps).to_numpy(dtype=np.int64)
        return torch.from_numpy(target.codes[rows] * steps + within)
