"""The auxiliary classifier GAN of Odena, Olah and Shlens (2017)."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from urbanlab.core.checks import check_number
from urbanlab.core.errors import unknown
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.models.adversarial import AdversarialModel, Game
from urbanlab.models.differentiable import DifferentiableClassifier
from urbanlab.nets.cnn import HIDDEN, Trunk
from urbanlab.nets.gan import Generator
from urbanlab.nets.grid import Grid
from urbanlab.nets.heads import OrdinalHead, SoftmaxHead

_HEADS = ("ordinal", "softmax")


class ACGAN(AdversarialModel, DifferentiableClassifier):
    """DCGAN's generator with a class input, against CNNCustom's trunk with a real-or-fake and a class head.

    The class head learns from real and generated rows, and the generator is also rewarded for rows that it
    classifies as meant. That head is what predicts.
    """

    calibrate = True

    def __init__(
        self, spec: DataSpec, discriminator_width: int, dropout: float, head: str, **options: Any
    ) -> None:
        game = Game(**options)
        super().__init__(spec, game, Generator(spec, game.width, game.anchor))
        check_number("The generator's discriminator_width", discriminator_width, 1, whole=True)
        if head not in _HEADS:
            raise unknown("head", head, _HEADS)
        ordinal = head == "ordinal" and spec.ordered and len(spec.classes) > 2
        # Generated rows have a level, but no number behind it.
        classes = OrdinalHead(replace(spec, sublevels=1)) if ordinal else SoftmaxHead(spec)
        grid = Grid(spec.features, spec.themes)
        trunk = Trunk(grid.side, dropout, tuple(discriminator_width * 2**depth for depth in range(4)))
        net = nn.Sequential(grid, trunk, nn.Linear(HIDDEN, 1 + classes.inputs))
        self.discriminator = nn.ModuleList([net, classes])
        self._parts = net, classes

    def discriminate(self, seen: Tensor, classes: Tensor) -> tuple[Tensor, Tensor]:
        net, head = self._parts
        outputs = net(seen).float()
        return outputs[:, 0], -head.log_likelihood(outputs[:, 1:], classes)

    def infer(self, batch: Batch) -> Tensor:
        net, head = self._parts
        return torch.softmax(head(net(batch.features)[:, 1:]), dim=-1)
