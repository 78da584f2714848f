"""How a network is trained by gradient descent: the options of `conf/shared/recipe.yaml`."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler, OptimizerLRSchedulerConfig

from urbanlab.core.checks import check_number
from urbanlab.core.errors import unknown

# `steps` suits a table of this many rows. Ten times the rows get about three times the steps.
_USUAL_ROWS = 2000
_WARM_UP = 0.2
_CHOICES = {
    "schedule": ("one_cycle", "constant"),
    "head": ("ordinal", "softmax"),
    "class_weights": ("none", "balanced"),
    "keep": ("last", "best"),
}


@dataclass(frozen=True)
class Recipe:
    lr: float
    weight_decay: float
    decay_rows: int | None
    batch_size: int
    steps: int
    epochs: int | None
    schedule: str
    head: str
    class_weights: str
    calibrate: bool
    keep: str
    bf16: bool

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown(f"model.{name}", getattr(self, name), choices)
        check_number("model.batch_size", self.batch_size, 1, whole=True)
        check_number("model.steps", self.steps, 1, whole=True)
        check_number("model.epochs", 1 if self.epochs is None else self.epochs, 1, whole=True)
        check_number("model.lr", self.lr, 1e-12)

    def epochs_for(self, rows: int, steps_per_epoch: int) -> int:
        return self.epochs or math.ceil(self.steps * max(rows / _USUAL_ROWS, 1) ** 0.5 / steps_per_epoch)

    def optimise(self, groups: Iterable[dict[str, Any]], rows: int, steps: int) -> OptimizerLRScheduler:
        optimizer = torch.optim.AdamW(
            groups,
            lr=self.lr,
            weight_decay=self.weight_decay * min((self.decay_rows or rows) / rows, 1),
            fused=True,
        )
        return one_cycle(optimizer, steps) if self.schedule == "one_cycle" else {"optimizer": optimizer}


def one_cycle(optimizer: torch.optim.Optimizer, steps: int) -> OptimizerLRSchedulerConfig:
    """The learning rate climbs in a line, then falls in a line to zero."""

    def factor(step: int) -> float:
        done = min((step + 0.5) / steps, 1)
        return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))

    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, factor)
    return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}
