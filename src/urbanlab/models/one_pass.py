"""Models that learn from all training rows at once, with no optimiser."""

import sys

import torch

from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.models.base import Model


class OnePassModel(Model):
    checks = 0

    def __init__(self, spec: DataSpec) -> None:
        super().__init__(spec)
        self.automatic_optimization = False
        self.batch_size = sys.maxsize

    def learn(self, batch: Batch, places: torch.Tensor) -> None:
        """`places` is equal for rows that must be held out together."""
        raise NotImplementedError

    def training_step(self, batch: Batch) -> None:
        if self.current_epoch == 0:
            self.learn(
                batch, torch.from_numpy(self.data.dataset.groups[batch.row.cpu().numpy()]).to(self.device)
            )

    def configure_optimizers(self) -> None:
        return None
