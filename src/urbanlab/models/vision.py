"""The baselines that read a row as a picture, from timm."""

from typing import Any

import torch
from torch import nn

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets.backbones import Enlarge, named_backbone, vgg_net, vit_net
from urbanlab.nets.grid import Grid

_VGG_SMALLEST = 32


class VGG(GradientClassifier):
    def __init__(
        self,
        spec: DataSpec,
        layers: str,
        width: float,
        batch_norm: bool,
        dense: bool,
        size: int,
        enlarge: str,
        **recipe: Any,
    ) -> None:
        super().__init__(spec, **recipe)
        grid = Grid(spec.features, spec.themes)
        net = vgg_net(layers, width, batch_norm, dense, self.head.inputs)
        self.net = _channels_last(grid, Enlarge(grid.side, max(size, _VGG_SMALLEST), enlarge), net)


class ViT(GradientClassifier):
    def __init__(
        self, spec: DataSpec, patch: int | None, width: int, depth: int, heads: int, **recipe: Any
    ) -> None:
        super().__init__(spec, **recipe)
        grid = Grid(spec.features, spec.themes)
        self.net = nn.Sequential(grid, vit_net(grid.side, patch, width, depth, heads, self.head.inputs))


class Timm(GradientClassifier):
    def __init__(
        self, spec: DataSpec, backbone: str, pretrained: bool, size: int, enlarge: str, **recipe: Any
    ) -> None:
        super().__init__(spec, **recipe)
        grid = Grid(spec.features, spec.themes)
        enlarged = Enlarge(grid.side, size, enlarge)
        self.pretrained, self._shape = pretrained, (backbone, enlarged.size, self.head.inputs)
        self.net = _channels_last(grid, enlarged, named_backbone(*self._shape, pretrained=False))

    def setup(self, stage: str) -> None:
        """Weights are fetched only to train, so prediction needs no network."""
        name, size, _ = self._shape
        if self.pretrained:
            self.net[-1].load_state_dict(named_backbone(*self._shape, pretrained=True).state_dict())  # type: ignore[index]
        try:
            with torch.no_grad():
                self.net.eval()(torch.zeros(2, self.spec.features))
        except (RuntimeError, AssertionError, ValueError) as error:
            raise UserError(
                f"'{name}' cannot read pictures of {size} x {size}: give a larger model.size."
            ) from error
        self.net.train()


def _channels_last(*layers: nn.Module) -> nn.Module:
    return nn.Sequential(*layers).to(memory_format=torch.channels_last)
