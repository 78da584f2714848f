"""Our own model for tables: small perceptrons of several kinds, weighed on rows that they did not see."""

import math
from typing import Any

import numpy as np
import torch
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.utilities.types import OptimizerLRSchedulerConfig
from torch import Tensor

from urbanlab.core.checks import check_number
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.models.base import Model, Spec
from urbanlab.models.folds import inner_folds
from urbanlab.models.optimising import can_fuse, one_cycle
from urbanlab.nets.ensemble import Ensemble, seen_by
from urbanlab.predictors.base import Predictor
from urbanlab.predictors.network import Network

_USUAL_ROWS, _SAMPLE, _WEIGHING_ROWS, _ROWS_FOR_TREES = 1500, 5000, 20_000, 50_000


class OrdinalEnsemble(Model):
    """Train several kinds of small perceptron at once, and weigh them on rows that they did not see.

    Each kind is trained `folds` times, each time without one fold of the training places. So every training
    row has a prediction of every kind that never saw it, and nothing is tuned by hand. For a number,
    two kinds of boosted trees join them when the training ends.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    scaling : str, optional
        Of the indicators. By default log for a number, and for classes minmax, from which it takes
        its own logarithms.
    folds : int
        Members of each kind.
    width : int
        Units in a hidden layer, for 1,500 training rows. It grows with the table.
    steps : int
        Updates, for 1,500 training rows. They grow with the table.
    batch_size : int
        Rows in a step, for 1,500 training rows. It grows with the table.
    lr : float
        The highest learning rate. For a number, it grows a little with the table.
    weight_decay : float
        Multiplies each kind's own.

    Examples
    --------
    >>> from urbanlab.data import DataSpec
    >>> model = OrdinalEnsemble(DataSpec(features=45, rows=500, classes=("low", "mid", "high"), ordered=True))
    >>> model(torch.zeros(2, 45)).shape
    torch.Size([2, 3])
    """

    supports_ddp = True

    def __init__(
        self,
        spec: Spec,
        *,
        scaling: str | None = None,
        folds: int = 4,
        width: int = 32,
        steps: int = 250,
        batch_size: int = 128,
        lr: float = 0.02,
        weight_decay: float = 1.0,
    ) -> None:
        super().__init__(spec, self.scaling_for(scaling, bool(DataSpec.of(spec).classes)), batch_size)
        for name, count, least in (
            ("folds", folds, 2),
            ("width", width, 1),
            ("steps", steps, 1),
            ("batch_size", batch_size, 2),
        ):
            check_number(f"model.{name}", count, least, whole=True)
        check_number("model.lr", lr, 1e-6)
        size = self.spec.rows / _USUAL_ROWS
        growth = max(size, 1)
        # Many rows of a number hold fine detail, which takes longer strides on larger batches.
        stride = 1 if self.spec.classes else min(growth**0.2, 1.5)
        self.steps = steps * growth ** (0.5 if self.spec.classes else 0.33) * stride**0.5
        self.folds, self.lr, self.batch_size = folds, lr * stride, round(batch_size * growth**0.2 * stride)
        self.width = max(8 * math.ceil(width * growth**0.2 / 8 - 0.5), 8)
        self.weight_decay = weight_decay / (size if size > 1 else size**0.4)
        self.net = Ensemble.of(self.spec, folds, self.width)
        self._seed = torch.initial_seed()

    @classmethod
    def scaling_for(cls, given: str | None, classes: bool) -> str:
        return given or ("minmax" if classes else "log")

    def on_train_start(self) -> None:
        """Deal the training places into folds, and fit the encodings."""
        rows = self.training_rows()
        self._places, order = rows.places.sort()
        self._fold_of_place = inner_folds(rows, self.folds, self._seed).to(self.device)[order]
        if self.global_step == 0:
            rows = _sample(rows, _SAMPLE)
            folds, rows = self._fold(rows).cpu(), rows.to("cpu")
            # On the CPU, since medians and eigenvectors are not on every device.
            self.net.prepare(rows.features, rows.target if rows.sublevel is None else rows.sublevel, folds)
            self.net.to(self.device)

    def loss(self, batch: Batch) -> Tensor:
        seen = seen_by(self._fold(batch), self.folds)
        # Each fold's members get only the rows that they learn from, and a few more to even the lengths.
        most = max(int(seen.sum(1).max()), 1)
        counts, own = (part[:, None, :most] for part in seen.byte().sort(descending=True, stable=True))
        sublevel = None if batch.sublevel is None else batch.sublevel[own]
        likelihood = self.net.log_likelihood(batch.features[own[:, 0]], batch.target[own], sublevel)
        return (likelihood * counts).sum() / ((1 - self.folds) * len(batch.row) * likelihood.shape[1])

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        for members in (self.net.smooth, self.net.sharp):
            members.decay(optimizer.param_groups[0]["lr"] * self.weight_decay)

    def on_train_batch_end(self, outputs: Any, batch: Any, index: int) -> None:
        """ModelCheckpoint saves before training ends, and what it saves must be weighed too."""
        saving = any(isinstance(each, ModelCheckpoint) for each in self.trainer.checkpoint_callbacks)
        if saving and index + 1 == self.trainer.num_training_batches:
            self._weigh()

    def on_train_end(self) -> None:
        self._weigh()

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["fold_seed"] = self._seed

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._seed = checkpoint.get("fold_seed", self._seed)

    @torch.no_grad()
    def _weigh(self) -> None:
        """Weigh the kinds, each row by the members that did not see it."""
        rows = _sample(self.training_rows(), _WEIGHING_ROWS if self.spec.classes else _ROWS_FOR_TREES)
        self.net.finish(rows.features, rows.target, self._fold(rows))

    def infer(self, batch: Batch) -> Tensor:
        return self.net(batch.features)

    def predictor(self) -> Predictor:
        arguments = {"folds": self.folds, "width": self.width}
        return Network(
            self.task, self.net, {"net": "ensemble", "arguments": arguments}, bool(self.spec.classes)
        )

    def epochs(self, steps_per_epoch: int) -> int:
        return math.ceil(self.steps / steps_per_epoch)

    def configure_optimizers(self) -> OptimizerLRSchedulerConfig:
        groups = [{"params": [*self.net.smooth.parameters(), *self.net.sharp.parameters()], "lr": self.lr}]
        if head := [parameter for name, parameter in self.net.named_parameters() if name.startswith("head.")]:
            groups.append({"params": head, "lr": 2 * self.lr})
        optimizer = torch.optim.Adam(groups, betas=(0.9, 0.95), eps=1e-10, fused=can_fuse(self.trainer))
        return one_cycle(optimizer, self.trainer)

    def _fold(self, batch: Batch) -> Tensor:
        """The fold whose members do not learn from each row."""
        return self._fold_of_place[torch.searchsorted(self._places, batch.places) % len(self._places)]


def _sample(rows: Batch, most: int) -> Batch:
    return rows.take(np.random.default_rng(0).permutation(len(rows.row))[:most])
