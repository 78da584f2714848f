"""The self-organising feature map as a model of any table, with no target."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from urbanlab.core.checks import check_choice, check_number
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch, Inputs
from urbanlab.methods.sampling import subsample
from urbanlab.methods.som.lattice import Lattice
from urbanlab.methods.som.schedule import Schedule
from urbanlab.models.base import Model, Spec
from urbanlab.nets.som import SelfOrganisingMaps
from urbanlab.tables.dataset import Dataset
from urbanlab.tasks import Task
from urbanlab.tasks.unsupervised import Mapping

_LONGEST_USUAL_SIDE = 30
_ROWS_AT_ONCE = _STARTING_ROWS = 2**15


class SOFMModule(Model):
    """Place rows on Kohonen's map, so that like rows lie near each other.

    It predicts each row's unit, and its distance from it. Its `val_loss` is the quantisation error.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    scaling : str
        Of the indicators: log, standard, minmax or none.
    size : str or list of int, optional
        Rows and columns, such as 25x15. By default a square of about 5 sqrt(rows) units, up to 30x30.
    grid : {"rectangular", "hexagonal"}
        The shape of the units.
    start : {"pca", "samples"}
        A flat sheet on two principal components, or random rows.
    rule : {"batch", "online"}
        One update an epoch or, as published, a row at a time with a hard radius.
    epochs : int
        Passes over the rows. A Trainer of your own has its `max_epochs` for this.
    radius : float, optional
        Of the first neighbourhood, in steps of the grid. By default a third of the longer side.
    final_radius : float
        0.3 fits the rows closely, and 1 gives a smoother, better ordered map.
    overshoot : float
        The length of a batch update until the map settles. 1 is the plain rule.
    rate : float
        The online rule's first learning rate.

    Examples
    --------
    >>> model = SOFMModule(DataSpec(features=4, rows=500), size="3x2")
    >>> model(torch.zeros(5, 4)).shape, model.lattice.units
    (torch.Size([5, 2]), 6)
    """

    report_section = "sofm"
    checks = 10
    predicts = False
    uses_neighbours = False

    def __init__(
        self,
        spec: Spec,
        *,
        scaling: str = "log",
        size: str | Sequence[int] | None = None,
        grid: Literal["rectangular", "hexagonal"] = "rectangular",
        start: Literal["pca", "samples"] = "pca",
        rule: Literal["batch", "online"] = "batch",
        epochs: int = 30,
        radius: float | None = None,
        final_radius: float = 0.3,
        overshoot: float = 1.9,
        rate: float = 0.9,
    ) -> None:
        side = int(np.clip(round(math.sqrt(5 * math.sqrt(DataSpec.of(spec).rows))), 2, _LONGEST_USUAL_SIDE))
        self.lattice = Lattice.of((side, side) if size is None else size, grid)
        super().__init__(spec, scaling, _ROWS_AT_ONCE)
        check_choice("model.start", start, ("pca", "samples"))
        check_number("model.epochs", epochs, 1, whole=True)
        check_number("model.overshoot", overshoot, 1, 2)
        usual = max(self.lattice.rows, self.lattice.columns) / 3
        self.schedule = Schedule.of(rule, radius, final_radius, rate, usual)
        self.map = SelfOrganisingMaps(self.lattice, self.spec.features)
        self.start, self.usual_epochs, self.overshoot = start, epochs, overshoot
        self.automatic_optimization = False

    @classmethod
    def check(cls, name: str, dataset: Dataset) -> None:
        """Any table will do."""

    def task_for(self, spec: DataSpec) -> Task:
        return Mapping(spec, self.lattice)

    def epochs(self, steps_per_epoch: int) -> int:
        return self.usual_epochs

    def configure_optimizers(self) -> None:
        return None

    def on_train_epoch_start(self) -> None:
        self._totals: Tensor | float = 0.0
        if self.current_epoch == 0:
            rows = self.training_rows().features
            rows = rows[subsample(np.arange(len(rows)), _STARTING_ROWS)]
            (self.map.start_from_pca if self.start == "pca" else self.map.start_from_samples)(rows)

    def training_step(self, inputs: Inputs, index: int = 0) -> None:
        # An empty step, since ModelCheckpoint saves no model that has taken none.
        optimizer: Any = self.optimizers()
        optimizer.step()
        rows, batches = Batch.of(inputs, self.spec).features, self.trainer.num_training_batches
        epochs = epochs if (epochs := self.trainer.max_epochs or 0) > 0 else self.usual_epochs
        if self.schedule.online:
            for done, row in enumerate(rows[:, None]):
                progress = min((self.current_epoch + (index + done / len(rows)) / batches) / epochs, 1)
                self.map.online_update(
                    row, self.schedule.rate_at(progress), self.schedule.radius_at(progress)
                )
            return
        self._totals = totals = self._totals + self.map.totals(rows)
        if index + 1 == batches:
            progress = (self.current_epoch + 1) / epochs
            step = 1 if self.current_epoch == 0 or self.schedule.settling(progress) else self.overshoot
            self.map.batch_update(totals, self.schedule.radius_at(progress), step)

    def evaluate(self, batch: Batch, side: str) -> None:
        errors = self.errors(batch.features)
        self.log_means(side, {"loss": errors["quantisation_error"], **errors}, len(batch.row))

    def infer(self, batch: Batch) -> Tensor:
        units = self.map(batch.features)[0]
        return torch.stack([units, (batch.features - self.map.codebook[0, units]).norm(dim=1)], dim=1)

    def errors(self, features: Tensor) -> dict[str, float]:
        """The mean distance to the nearest unit, and the share of rows whose two nearest do not touch."""
        distances, torn = self.map.errors(features)
        return {"quantisation_error": float(distances.mean()), "topographic_error": float(torn.mean())}
