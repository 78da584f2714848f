"""The auxiliary classifier GAN of Odena, Olah and Shlens (2017)."""

from dataclasses import replace
from typing import Any, Literal

from torch import Tensor, nn

from urbanlab.core.checks import check_choice
from urbanlab.data.batch import Batch
from urbanlab.models.adversarial import AdversarialModel
from urbanlab.models.base import Spec
from urbanlab.nets.cnn import HIDDEN, Trunk
from urbanlab.nets.gan import Generator
from urbanlab.nets.grid import Grid
from urbanlab.tasks import task_of


class ACGAN(AdversarialModel):
    """Classify and draw rows: DCGAN's generator with a class input, against CNNCustom's trunk with two heads.

    The class head learns from real and generated rows, and the generator is also rewarded for rows that it
    classifies as meant. That head is what predicts. For a number it is a regression.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    dropout : float
        The share of the discriminator's units that a step leaves out.
    head : {"ordinal", "softmax"}
        For ordered levels. Classes with no order always get softmax.
    **options
        As for `AdversarialModel`. The signature shows the defaults that differ.

    Examples
    --------
    >>> import torch
    >>> from urbanlab.data import DataSpec
    >>> model = ACGAN(DataSpec(features=45, rows=500, classes=("low", "mid", "high")))
    >>> model(torch.zeros(2, 45)).shape, model.sample(torch.tensor([0, 2])).shape
    (torch.Size([2, 3]), torch.Size([2, 45]))
    """

    differentiable = True
    calibrate = True

    def __init__(
        self,
        spec: Spec,
        *,
        dropout: float = 0.1,
        head: Literal["ordinal", "softmax"] = "ordinal",
        discriminator_lr: float = 0.0005,
        decay: bool = True,
        steps: int = 400,
        bf16: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(
            spec, discriminator_lr=discriminator_lr, decay=decay, steps=steps, bf16=bf16, **options
        )
        check_choice("head", head, ("ordinal", "softmax"))
        generator = Generator(self.spec, self.width, self.anchor.whiten)
        # Generated rows have a level, but no number behind it.
        predicting = task_of(replace(self.spec, sublevels=1)).head(head == "ordinal")
        grid = Grid(self.spec.features, self.spec.themes)
        trunk = Trunk(grid.side, dropout, tuple(self.discriminator_width * 2**depth for depth in range(4)))
        net = nn.Sequential(grid, trunk, nn.Linear(HIDDEN, 1 + predicting.inputs))
        self.play(generator, nn.ModuleList([net, predicting]))
        self._parts = net, predicting

    def discriminate(self, seen: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        net, head = self._parts
        outputs = net(seen).float()
        return outputs[:, 0], -head.log_likelihood(outputs[:, 1:], target)

    def infer(self, batch: Batch) -> Tensor:
        net, head = self._parts
        return head.predict(net(batch.features)[:, 1:])
