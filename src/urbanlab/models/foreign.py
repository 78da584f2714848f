"""A LightningModule that knows nothing of urbanlab, as one of our models."""

import math
import sys
from functools import cached_property

import torch
from lightning import LightningModule
from lightning.pytorch.utilities.model_helpers import is_overridden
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
    # Its own schedule or callbacks may read a validation score in any epoch.
    checks = sys.maxsize

    def __init__(self, spec: DataSpec, module: LightningModule) -> None:
        for method in ("forward", "training_step", "configure_optimizers"):
            if not is_overridden(method, module, LightningModule):
                raise UserError(f"{type(module).__name__} needs a method {method}.")
        own = module.hparams
        super().__init__(spec, own.get("scaling", Feed.scaling), own.get("batch_size", Feed.batch_size))
        self.module = module

    @property
    def trained(self) -> LightningModule:
        return self.module

    def epochs(self, steps_per_epoch: int) -> int:
        return math.ceil(_STEPS / steps_per_epoch)

    def infer(self, batch: Batch) -> Tensor:
        outputs, classes = self._outputs(batch.features), len(self.spec.classes)
        if outputs.shape[1] == 1 and classes == 2:
            second = outputs if self._gives_probabilities else outputs.sigmoid()
            return torch.cat([1 - second, second], dim=1)
        if outputs.shape[1] != (classes or 1):
            raise UserError(
                f"{type(self.module).__name__} gives {outputs.shape[1]} numbers for a row, "
                f"and this target needs {classes or 1}."
            )
        if not classes:
            return outputs[:, 0]
        return outputs if self._gives_probabilities else outputs.softmax(1)

    def _outputs(self, features: Tensor) -> Tensor:
        return self.module(features).float().reshape(len(features), -1)

    @cached_property
    def _gives_probabilities(self) -> bool:
        """Judged once, on rows far from the data, so that no row's result depends on its batch."""
        far = 10 * torch.randn(256, self.spec.features, generator=torch.Generator().manual_seed(0))
        outputs = self._outputs(far.to(self.device))
        whole = outputs.shape[1] == 1 or (outputs.sum(1) - 1).abs().max() < 1e-3
        return bool(whole and outputs.min() >= 0 and outputs.max() <= 1)
