"""Classifiers that are explained by their gradients."""

from dataclasses import replace

import torch
from torch import Tensor

from urbanlab.data.batch import Batch
from urbanlab.models.base import Model

_PATH_POINTS = 8


class DifferentiableClassifier(Model):
    shareable = True

    def attribute(self, batch: Batch, typical: Tensor) -> Tensor:
        """Integrated gradients (Sundararajan, Taly and Yan, 2017) along the line from the typical row."""
        with torch.no_grad():
            predicted = self.infer(batch).argmax(1)
        change, slopes = batch.features - typical, torch.zeros_like(batch.features)
        # cuDNN has no backward pass for a recurrent layer that is not training.
        with torch.enable_grad(), torch.backends.cudnn.flags(enabled=False):
            for point in range(_PATH_POINTS):
                features = (typical + (point + 0.5) / _PATH_POINTS * change).requires_grad_()
                outcome = self.outcome(self.infer(replace(batch, features=features)), predicted)
                slopes += torch.autograd.grad(outcome.sum(), features)[0]
        return change * slopes / _PATH_POINTS
