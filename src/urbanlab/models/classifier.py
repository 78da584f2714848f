"""The one training step that all gradient classifiers share."""

from typing import Any

import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.models.differentiable import DifferentiableClassifier
from urbanlab.models.recipe import Recipe
from urbanlab.nets.heads import OrdinalHead, SoftmaxHead

# A head has few parameters and far to go, so it learns faster than the network.
_HEAD_LR = 0.02


class GradientClassifier(DifferentiableClassifier):
    """A subclass sets `self.net`, with `self.head.inputs` outputs. It overrides `forward` to read images."""

    net: nn.Module
    class_weights: Tensor

    def __init__(self, spec: DataSpec, **recipe: Any) -> None:
        super().__init__(spec)
        self.recipe = Recipe(**recipe)
        self.batch_size, self.bf16, self.calibrate = (
            self.recipe.batch_size,
            self.recipe.bf16,
            self.recipe.calibrate,
        )
        self.keep_best = self.recipe.keep == "best"
        ordinal = self.recipe.head == "ordinal" and spec.ordered and len(spec.classes) * spec.sublevels > 2
        self.head = OrdinalHead(spec) if ordinal else SoftmaxHead(spec)
        counts = torch.tensor(spec.class_counts)
        balanced = counts.sum() / counts.count_nonzero() / counts.clamp_min(1)
        self.register_buffer("class_weights", balanced if self.recipe.class_weights == "balanced" else None)

    def forward(self, batch: Batch) -> Tensor:
        return self.net(batch.features)

    def training_step(self, batch: Batch) -> Tensor:
        target = batch.sublevel if self.head.sublevels > 1 else batch.target
        assert target is not None
        losses = -self.head.log_likelihood(self(batch), target)
        return (losses if self.class_weights is None else losses * self.class_weights[batch.target]).mean()

    def infer(self, batch: Batch) -> Tensor:
        logs = self.head(self(batch))
        if self.calibrate and self.class_weights is not None:
            logs = logs - self.class_weights.log()
        return logs.softmax(-1)

    def epochs(self, steps_per_epoch: int) -> int:
        return self.recipe.epochs_for(self.spec.rows, steps_per_epoch)

    def configure_optimizers(self) -> OptimizerLRScheduler:
        network = [parameter for name, parameter in self.named_parameters() if not name.startswith("head.")]
        groups: list[dict[str, Any]] = [{"params": network}]
        if head := list(self.head.parameters()):
            groups.append({"params": head, "lr": _HEAD_LR, "weight_decay": 0.0})
        return self.recipe.optimise(groups, self.spec.rows, int(self.trainer.estimated_stepping_batches))
