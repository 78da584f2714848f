"""A LightningModule that knows nothing of urbanlab, as one of our models."""

import math

import torch
from lightning import LightningModule
from torch import Tensor

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import Feed
from urbanlab.data.batch import Batch
from urbanlab.models.base import Model

_STEPS = 1000


class Foreign(Model):
    """The module trains itself on `x, y = batch`. Its `forward` gives logits, probabilities or a number."""

    supports_ddp = True
    skips_parameters = True
    calibrate = True

    def __init__(self, spec: DataSpec, module: LightningModule) -> None:
        own = module.hparams
        super().__init__(spec, own.get("scaling", Feed.scaling), own.get("batch_size", Feed.batch_size))
        self.module = module

    @property
    def trained(self) -> LightningModule:
        return self.module

    def epochs(self, steps_per_epoch: int) -> int:
        return math.ceil(_STEPS / steps_per_epoch)

    def infer(self, batch: Batch) -> Tensor:
        outputs, classes = (
            self.module(batch.features).float().reshape(len(batch.row), -1),
            len(self.spec.classes),
        )
        if outputs.shape[1] == 1 and classes in (0, 2):
            return torch.cat([-outputs, outputs], dim=1).sigmoid() if classes else outputs[:, 0]
        if outputs.shape[1] != classes:
            raise UserError(
                f"{type(self.module).__name__} gives {outputs.shape[1]} numbers for a row, "
                f"and this target needs {classes or 1}."
            )
        are_probabilities = outputs.min() >= 0 and (outputs.sum(1) - 1).abs().max() < 1e-4
        return outputs if are_probabilities else outputs.softmax(1)
