"""Models that learn from all training rows at once, with no optimiser."""

import sys
from typing import Any

from urbanlab.data.batch import Batch, Inputs
from urbanlab.models.base import Model, Spec


class OnePassModel(Model):
    """A subclass gives `learn`. The Trainer stops after the one epoch in which that happens."""

    checks = 0
    resumes = False

    def __init__(self, spec: Spec, scaling: str = "log") -> None:
        super().__init__(spec, scaling, batch_size=sys.maxsize)
        self.automatic_optimization = False

    def learn(self, batch: Batch) -> None:
        """Fit on the training rows. Those with equal `batch.places` must be held out together."""
        raise NotImplementedError

    def on_train_epoch_start(self) -> None:
        if self.global_step == 0:
            self.learn(self.training_rows())

    def training_step(self, inputs: Inputs, index: int = 0) -> None:
        # An empty step, since ModelCheckpoint saves no model that has taken none.
        optimizer: Any = self.optimizers()
        optimizer.step()
        self.trainer.should_stop = True

    def validation_step(self, inputs: Inputs, index: int = 0) -> None:
        if not self.trainer.sanity_checking:
            super().validation_step(inputs, index)

    def configure_optimizers(self) -> None:
        return None
