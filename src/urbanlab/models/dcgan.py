"""The competitiveness study's generator."""

from functools import partial
from typing import Any

import numpy as np
from torch import Tensor

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch, Inputs
from urbanlab.methods.generation.fidelity import class_energy_distance
from urbanlab.models.adversarial import AdversarialModel
from urbanlab.models.base import Spec
from urbanlab.nets.gan import Discriminator, Generator, PerClass
from urbanlab.tasks import Task
from urbanlab.tasks.unsupervised import Generation


class DCGANModule(AdversarialModel):
    """Draw rows from a generator and a discriminator for each class, all trained in the same steps.

    Its `val_loss` is the energy distance between held-out and generated rows, and its `predict_step` draws
    a row for each row's class or number.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    shared : bool
        The classes share their convolutions, so that a class of five rows borrows its shape from the
        others. False gives each its own networks, as published.
    dropout : float
        Of the discriminator's channels. Above 0 it also has batch norm, as published.
    **options
        As for `AdversarialModel`.

    Examples
    --------
    >>> import torch
    >>> model = DCGANModule(DataSpec(features=45, rows=500, classes=("low", "high")))
    >>> model.sample(torch.tensor([0, 1, 1])).shape
    torch.Size([3, 45])
    """

    checks = 0
    predicts = False

    def __init__(self, spec: Spec, *, shared: bool = True, dropout: float = 0.0, **options: Any) -> None:
        super().__init__(spec, **options)
        check_number("The generator's dropout", dropout, 0, 0.99)
        if not (shared or self.spec.classes):
            raise UserError("shared=false gives each class its own networks, and the target is a number.")
        makers = (
            partial(Generator, self.spec, self.width, self.anchor.whiten),
            partial(Discriminator, self.spec, self.discriminator_width, dropout),
        )
        self.play(*(make() if shared else PerClass(make, len(self.spec.classes)) for make in makers))

    def task_for(self, spec: DataSpec) -> Task:
        return Generation(spec)

    def presented(self, rows: Tensor, target: Tensor) -> Tensor:
        return self.anchor.deviations(rows, target)

    def discriminate(self, seen: Tensor, target: Tensor) -> tuple[Tensor, None]:
        return self.discriminator(seen, target), None

    def infer(self, batch: Batch) -> Tensor:
        return batch.features[:, :0]

    def predict_step(self, inputs: Inputs, index: int = 0) -> Tensor:
        target = Batch.of(inputs, self.spec).target
        return self.sample(target.clamp_min(0) if self.spec.classes else target)

    def evaluate(self, batch: Batch, side: str) -> None:
        real, codes = batch.features.cpu().numpy(), self.strata.codes(batch.target.cpu().numpy())
        distance = class_energy_distance(real, codes, self.sample(batch.target).numpy(), codes)
        if not np.isnan(distance):
            self.log_means(side, {"loss": distance}, len(batch.row))
