"""Optimisers and schedules that the models share."""

import math

import torch
from lightning import Trainer
from lightning.pytorch.utilities.types import OptimizerLRSchedulerConfig

# A head has few parameters and far to go, so it learns faster than the network.
HEAD_LR = 0.02
_WARM_UP = 0.2


def can_fuse(trainer: Trainer) -> bool:
    """A fused optimiser is faster, but Lightning cannot clip its gradients in mixed precision."""
    return not trainer.gradient_clip_val


def one_cycle(optimizer: torch.optim.Optimizer, trainer: Trainer) -> OptimizerLRSchedulerConfig:
    """The learning rate climbs in a line, then falls in a line to zero. With no end in sight, it stays."""
    steps = trainer.estimated_stepping_batches

    def factor(step: int) -> float:
        done = min((step + 0.5) / steps, 1)
        return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)) if 0 < steps < math.inf else 1

    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, factor)
    return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}
